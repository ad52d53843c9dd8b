"""One request while it runs: its deadline, the servers it uses, and what it has to say beside its payload."""

import asyncio
import os
import time
from collections.abc import AsyncIterator, Container, Iterable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from lspdeck.client.questions import Questions
from lspdeck.client.server import Server
from lspdeck.config.settings import Settings
from lspdeck.engine.parts.callers import Caller
from lspdeck.engine.parts.slot import Slot
from lspdeck.engine.parts.whole import Parts
from lspdeck.install.needs import missing_warning
from lspdeck.model.answer import Answer
from lspdeck.model.errors import DeckError, Failed, Invalid, Unavailable
from lspdeck.model.events import Progress, ServerMissing
from lspdeck.model.request import OnProgress, Request
from lspdeck.model.server import ServerSpec
from lspdeck.routing.choice import Choice, choose
from lspdeck.routing.plan import Assignment
from lspdeck.workspace.paths import resolve_path, shown_path
from lspdeck.workspace.text import Source, read_source

_PROGRESS_SECS = 0.5


class Outdated(Failed):
    """A file changed under the question, so it is asked again from the start."""


class Job:
    """Paths are absolute throughout; the answer's are shortened last."""

    def __init__(
        self,
        parts: Parts,
        request: Request,
        settings: Settings,
        deadline: float,
        on_progress: OnProgress | None,
    ) -> None:
        self.parts, self.disk, self.workspace = parts, parts.disk, parts.workspace
        self.request, self.arguments = request, request.arguments
        self.settings = settings
        self.deadline = deadline
        """By `time.monotonic`."""
        self.environment = os.environ if request.environment is None else request.environment
        self.facts = parts.pool.facts(settings, self.environment)
        self.answer = Answer()
        self.files: set[str] = set()
        """The files that were asked about, for the transcript."""
        self.renamed: tuple[str, str] | None = None
        """The old and the new name, which old problems' messages will now show."""
        self.slots: dict[tuple[str, str], Slot] = {}
        self._missing: set[str] = set()
        self._on_progress = on_progress

    @property
    def seconds_left(self) -> float:
        return max(self.deadline - time.monotonic(), 0)

    @property
    def caller(self) -> Caller:
        return self.parts.callers.get(self.request.caller)

    def shown(self, path: str) -> str:
        return shown_path(path, self.workspace)

    def path(self, written: str) -> str:
        if not written or "\0" in written:
            raise Invalid(f"{written!r} is not a file name")
        return resolve_path(written, self.workspace, self.request.cwd)

    def source(self, path: str) -> Source:
        """The text of a file that the caller named. Raises the reason when it has none."""
        source = self.disk.read(path) or read_source(path, self.shown(path))
        self.files.add(path)
        return source

    def report(self, message: str, done: int | None = None, total: int | None = None) -> None:
        if self._on_progress:
            self._on_progress(Progress(message, done, total))

    def questions(self, server: Server) -> Questions:
        return Questions(server, self.disk.read)

    async def choice(self, path: str) -> Choice:
        """The file's route, after installing its server where the user has asked for that."""
        choice = choose(self.facts, path)
        if (missing := choice.missing) and missing.install and self.settings.auto_install:
            await self._install(missing)
            self.facts = self.parts.pool.facts(self.settings, self.environment)
            choice = choose(self.facts, path)
        if missing := choice.missing:
            self._warn_missing(missing, path)
        for yielded in choice.broken if choice.main else ():
            self.answer.note(
                f"{yielded.spec.id} is broken and was passed over; see `lspdeck logs {yielded.spec.id}`"
            )
        return choice

    def refusal(self, choice: Choice) -> DeckError:
        """Why a file has no main server."""
        for spec, root, _ in choice.broken:
            try:
                self.parts.pool.slots[spec.id, root].raise_if_resting()
            except Failed as failed:
                return failed
        return Unavailable(choice.refusal())

    async def server_for(self, path: str) -> Server:
        choice = await self.choice(path)
        if choice.main is None:
            raise self.refusal(choice)
        self.parts.problems.seen.add(path)
        return await self.server(choice.main)

    def begin(self, assignment: Assignment) -> Slot:
        """Have the server running or starting, without waiting for it."""
        key = assignment.spec.id, assignment.root
        if key not in self.slots or not self.slots[key].is_live:
            notes: list[str] = []
            self.slots[key] = self.parts.pool.provide(self.facts, assignment, notes)
            for note in (*notes, *self.slots[key].launch.notes):
                self.answer.note(note)
        return self.slots[key]

    async def server(self, assignment: Assignment) -> Server:
        slot = self.begin(assignment)
        if slot.state == "starting":
            self.report(f"starting {assignment.spec.id}")
        return await slot.ready()

    @asynccontextmanager
    async def using(
        self, server: Server, paths: Iterable[str], whole_project: bool = False
    ) -> AsyncIterator[dict[str, Source]]:
        """The server, up to date and ready, with these files open. Gives the texts that it has.

        One that is still indexing near the deadline is asked all the same, and the answer is weakened.
        """
        paths = list(paths)
        async with AsyncExitStack() as stack:
            for part in server.parts:
                await stack.enter_async_context(part.fresh())
                sources = stack.enter_context(part.documents.holding(paths))
            await self.until_ready(server, whole_project)
            yield sources
        for part in server.parts:
            if part.readiness.doubt:
                self.answer.weaken(f"{part.id} reports: {part.readiness.doubt}")

    @asynccontextmanager
    async def replaying(
        self, server: Server, paths: Iterable[str], earlier: Mapping[str, Source]
    ) -> AsyncIterator[dict[str, Source]]:
        """As `using`, but the job has the server alone, and it sees these texts in place of the disk's."""
        async with AsyncExitStack() as stack:
            for part in server.parts:
                its_own = {path: source for path, source in earlier.items() if part.spec.file_type(path)}
                await stack.enter_async_context(part.replaying(its_own))
                sources = stack.enter_context(part.documents.holding(paths))
            await self.until_ready(server, whole_project=False)
            yield sources

    async def until_ready(self, server: Server, whole_project: bool) -> None:
        reserve = min(self.request.timeout / 5, 2.0) if whole_project else 0.0
        for part in server.parts:
            is_ready = False
            while not is_ready and (self.seconds_left > reserve or not whole_project):
                with suppress(TimeoutError):
                    async with asyncio.timeout(min(_PROGRESS_SECS, max(self.seconds_left - reserve, 0.01))):
                        await part.readiness.wait(whole_project)
                        is_ready = True
                if not is_ready:
                    self.report(_activity(part))
            if not is_ready:
                self.answer.weaken(_activity(part))

    def what_is_open(self, answered: Container[str] = ()) -> str:
        """What the job was waiting for when its time ran out, apart from the servers that have answered."""
        waits = [
            f"{name} is still starting" if slot.state == "starting" else _activity(slot.server)
            for (name, _), slot in self.slots.items()
            if slot.server and slot.is_live and name not in answered
        ]
        waits += [
            f"{name} is being installed" for name, task in self.parts.installs.items() if not task.done()
        ]
        return "; ".join(waits) or "the workspace is still being read"

    async def _install(self, spec: ServerSpec) -> None:
        async def install() -> str | None:
            from lspdeck.install.managed import install

            try:
                check = await install(self.facts, spec, lambda _: None)
            except DeckError as error:
                return str(error)
            return check.failure.cause if check.failure else None

        if spec.id not in self.parts.installs:
            self.parts.installs[spec.id] = self.parts.run_in_background(install())
        self.report(f"installing {spec.id}")
        if failure := await asyncio.shield(self.parts.installs[spec.id]):
            self.answer.note(f"the automatic install of {spec.id} failed: {failure}")

    def _warn_missing(self, spec: ServerSpec, path: str) -> None:
        if spec.id not in self._missing:
            self._missing.add(spec.id)
            self.parts.bus.publish(ServerMissing(spec.id, self.shown(path)))
        if self.caller.is_first_warning(spec.id):
            warning = missing_warning(spec, path)
            self.answer.warnings = [*(self.answer.warnings or ()), warning]


def _activity(server: Server) -> str:
    progress = server.work.describe()
    return f"{server.id} is still working: {progress}" if progress else f"{server.id} has not finished"
