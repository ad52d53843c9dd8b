"""Getting the diagnostics of many files from all their servers at once, and knowing what is missing."""

import asyncio
import shutil
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from lspdeck.client.server import Server
from lspdeck.client.session import ServerGone
from lspdeck.engine.job import Job
from lspdeck.engine.languages.dialects import dialect_of
from lspdeck.engine.languages.scopes import is_left_unchecked
from lspdeck.engine.turns import in_turns, together
from lspdeck.model.answer import Diagnostic
from lspdeck.model.errors import DeckError, LeftOut, Unfinished, Unsupported
from lspdeck.present.words import name_some
from lspdeck.routing.choice import choose
from lspdeck.routing.launch import plan_launch
from lspdeck.routing.plan import Assignment
from lspdeck.workspace.text import Source, read_source

_BATCH = 32
_ATTEMPTS = 3


@dataclass(slots=True)
class FileCheck:
    """What became of one file. It is whole when every server that should answer for it has."""

    path: str
    servers: list[Assignment] = field(default_factory=list)
    found: dict[str, list[Diagnostic]] = field(default_factory=dict)
    """By server id."""
    source: Source | None = None
    """The text that was checked."""
    error: DeckError | None = None
    is_served: bool = True
    is_hopeless: bool = False
    """A running server could not check it, so asking again later is no use."""
    gave_up: set[str] = field(default_factory=set)
    """The servers that it is no use asking again."""

    def awaits(self, server: str) -> bool:
        return server not in self.found and server not in self.gave_up

    def fail(self, server: str, error: DeckError) -> None:
        self.error = self.error or error
        self.gave_up.add(server)

    @property
    def is_whole(self) -> bool:
        return self.error is None and all(server.spec.id in self.found for server in self.servers)

    @property
    def diagnostics(self) -> list[Diagnostic]:
        """In order, and once where two servers say the same."""
        merged = {(one.line, one.column, one.message): one for found in self.found.values() for one in found}
        return [merged[key] for key in sorted(merged)]


async def plan_checks(
    job: Job, paths: Iterable[str], named: Container[str] = (), with_linters: bool = True
) -> list[FileCheck]:
    checks = []
    async for path in in_turns(paths):
        # Nobody wants to be told to install a server for each data file that happens to lie about.
        is_incidental = dialect_of(path).is_data and path not in named
        choice, check = choose(job.facts, path) if is_incidental else await job.choice(path), FileCheck(path)
        if choice.main is None:
            check.error, check.is_served = job.refusal(choice), bool(choice.broken)
        elif reason := _why_left_out(job, choice.main, path):
            check.error, check.is_served = LeftOut(reason), False
        elif choice.main.spec.diagnostics:
            check.servers.append(choice.main)
        check.servers += choice.linters if with_linters else ()
        if not check.servers and not check.error and choice.main:
            check.error = Unsupported(f"diagnostics are switched off for {choice.main.spec.id}")
            check.is_served = False
        checks.append(check)
    return checks


def _why_left_out(job: Job, main: Assignment, path: str) -> str | None:
    program = main.spec.diagnostics_program
    if program and not shutil.which(program, path=plan_launch(job.facts, main).env.get("PATH", "")):
        return f"{main.spec.id} checks files with {program}, which is not on PATH"
    if is_left_unchecked(job.facts, main, path):
        return f"the project's settings tell {main.spec.id} not to check it"
    return None


async def run_checks(
    job: Job, checks: list[FileCheck], seconds: float, earlier: Mapping[str, Source] | None = None
) -> None:
    """Fill in the checks for as long as there is time; with `earlier`, as the files were with those texts."""
    by_server: dict[tuple[str, str], list[FileCheck]] = defaultdict(list)
    assignments = {}
    for check in checks:
        for assignment in check.servers:
            assignments[assignment.spec.id, assignment.root] = assignment
            by_server[assignment.spec.id, assignment.root].append(check)
    progress = _Progress(job, checks)
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await together(
                _ask_server(job, assignments[key], its, earlier, progress) for key, its in by_server.items()
            )
    for check in checks:
        if check.is_whole and earlier is None:
            job.parts.problems.update(check.path, check.diagnostics)


class _Progress:
    def __init__(self, job: Job, checks: list[FileCheck]) -> None:
        self._job = job
        self._total = sum(bool(check.servers) for check in checks)
        self._done = 0

    def add(self, batch: list[FileCheck]) -> None:
        self._done += sum(check.is_whole for check in batch)
        if self._total > _BATCH:
            self._job.report("checking files", min(self._done, self._total), self._total)


async def _ask_server(
    job: Job,
    assignment: Assignment,
    checks: list[FileCheck],
    earlier: Mapping[str, Source] | None,
    progress: _Progress,
) -> None:
    name = assignment.spec.id
    for attempts_left in reversed(range(_ATTEMPTS)):
        waiting = [check for check in checks if check.awaits(name)]
        server = None
        try:
            server = await job.server(assignment)
            for start in range(0, len(waiting), _BATCH):
                await _ask_batch(job, server, waiting[start : start + _BATCH], earlier)
                progress.add(waiting[start : start + _BATCH])
        except DeckError as error:
            if isinstance(error, ServerGone) and error.is_worth_retrying and attempts_left:
                continue
            if server is None and assignment.spec.diagnostics_only:
                job.answer.note(f"{name} was left out: {error}")
                for check in waiting:
                    check.servers.remove(assignment)
                return
            for check in waiting:
                if check.awaits(name):
                    check.fail(name, error)
        if not any(check.awaits(name) for check in waiting):
            return
    for check in checks:
        if check.awaits(name):
            check.fail(name, Unfinished("it keeps changing"))


async def _ask_batch(
    job: Job, server: Server, batch: list[FileCheck], earlier: Mapping[str, Source] | None
) -> None:
    paths = [check.path for check in batch]
    async with (
        job.using(server, paths) if earlier is None else job.replaying(server, paths, earlier) as sources
    ):
        await together(_ask_file(job, server, check, sources.get(check.path)) for check in batch)


async def _ask_file(job: Job, server: Server, check: FileCheck, source: Source | None) -> None:
    generation = server.documents.generation
    try:
        if source is None:
            read_source(check.path, job.shown(check.path))
            return
        results = await together(job.questions(part).diagnostics(source) for part in server.parts)
    except ServerGone:
        raise
    except DeckError as error:
        if source and server.documents.has_moved_on(check.path, generation):
            # The error may be about a state that has passed, so the file waits for the next attempt.
            return
        check.is_served &= not isinstance(error, LeftOut)
        check.fail(server.id, error)
        check.is_hopeless = True
        return
    # When another request has moved the document on meanwhile, the file waits for the next attempt.
    if (document := server.documents.get(check.path)) and document.source == source:
        if check.source and check.source != source:
            check.error = Unfinished(f"{job.shown(check.path)} changed while it was being checked")
        check.source = source
        check.found[server.id] = [found for result in results for found in result]


def describe_gaps(job: Job, checks: list[FileCheck]) -> list[str]:
    """A note for each reason that some files were not wholly checked, naming the first few."""
    by_reason: dict[str, list[str]] = defaultdict(list)
    for check in checks:
        if not check.is_whole:
            owing = {server.spec.id for server in check.servers} - check.found.keys()
            others = {name for name, _ in job.slots} - owing
            by_reason[str(check.error or job.what_is_open(others))].append(job.shown(check.path))
    return [f"not checked: {name_some(paths)}: {reason}" for reason, paths in by_reason.items()]
