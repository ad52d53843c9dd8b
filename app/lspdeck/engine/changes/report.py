"""The `changed` report: the problems that a caller's edits brought in, wherever they show."""

import asyncio
import os
from collections.abc import Iterable
from contextlib import suppress

from lspdeck.engine.asking.checking import FileCheck, describe_gaps, plan_checks, run_checks
from lspdeck.engine.changes.history import History, Revision
from lspdeck.engine.changes.impact import affected_files
from lspdeck.engine.changes.inference import Doubt, Unchanged, compare_inferred
from lspdeck.engine.changes.verdict import Verdict
from lspdeck.engine.job import Job
from lspdeck.engine.languages.dialects import dialect_of
from lspdeck.engine.parts.callers import Caller
from lspdeck.model.answer import Answer
from lspdeck.model.errors import DeckError, Invalid, LeftOut, Unfinished
from lspdeck.present.words import name_some
from lspdeck.routing.choice import choose
from lspdeck.workspace.paths import is_inside
from lspdeck.workspace.text import Source

# The share of the time that is left which goes to the present state; the rest is for the earlier one.
_PRESENT_SHARE = 0.75
# A clean file's earlier state only adds to the count of fixes, which is not worth a second large check.
_MOST_CLEAN_FILES_TO_REPLAY = 25


async def changed(job: Job) -> None:
    named = [job.path(written) for written in job.arguments.get("paths") or ()]
    await _report(job, named or None, must_serve=named)


async def baseline(job: Job) -> None:
    caller = job.caller
    async with caller.reporting:
        if not caller.has_baseline:
            await History(job, caller).take_baseline()


async def report_on(job: Job, edits: Iterable[Revision]) -> Answer:
    """The report that ends an edit of ours. Its `before` texts stand in where no earlier state is known."""
    caller, own = job.caller, job.answer
    job.answer = report = Answer()
    try:
        async with asyncio.timeout(job.seconds_left + 0.1):
            await job.disk.catch_up()
            await _report(job, [edit.path for edit in edits], must_serve=[], fallback=list(edits))
    except (DeckError, TimeoutError) as error:
        report.weaken(f"the edit was not checked: {str(error) or job.what_is_open()}")
    finally:
        job.answer = own
        caller.changed()
    own.warnings = report.warnings or own.warnings
    report.notes = [note for note in report.notes if note not in own.notes]
    return report


async def _report(
    job: Job, named: list[str] | None, must_serve: list[str], fallback: Iterable[Revision] = ()
) -> None:
    caller = job.caller
    async with caller.reporting:
        history = History(job, caller)
        await history.begin()
        for edit in fallback:
            history.glimpse(edit.path, edit.before)
        await _Report(job, caller, history, must_serve).run(named)


class _Report:
    def __init__(self, job: Job, caller: Caller, history: History, must_serve: list[str]) -> None:
        self._job = job
        self._caller = caller
        self._history = history
        self._must_serve = must_serve
        self._edits: dict[str, Revision] = {}
        self._checks: dict[str, FileCheck] = {}
        self._unfollowed = False

    async def run(self, named: list[str] | None) -> None:
        job, caller, history = self._job, self._caller, self._history
        suspects = await history.suspects()
        asked = sorted(suspects) if named is None else self._expand(named, suspects)
        self._edits = await history.edits(asked)
        for path in self._must_serve:
            if path not in self._edits and not os.path.isdir(path):
                job.source(path)
        for reason in history.unreadable:
            job.answer.weaken(f"not checked: {reason}")
        first = [*self._edits, *(path for path in self._must_serve if not os.path.isdir(path))]

        # The edited files are with their servers while we work out who else is affected.
        checking = asyncio.create_task(self._check(first, with_linters=True))
        try:
            dependents = await self._dependents(suspects)
            await checking
        finally:
            checking.cancel()
        # A file with an edit of its own waits for the report that covers that edit.
        waiting = caller.unreported.intersection(caller.pending) - self._edits.keys()
        overdue = [path for path in caller.pending if path not in waiting]
        edited_earlier = [path for path in overdue if path in caller.older_texts]
        await self._check([*self._edits, *edited_earlier], with_linters=True)
        await self._check([*overdue, *dependents, *await self._troubled()], with_linters=False)

        verdict = Verdict(job, caller, self._edits)
        checks = self._due_checks()
        await self._learn_earlier_state(verdict, checks)
        self._conclude(verdict, checks, waiting)
        if named is None and not caller.has_baseline:
            caller.has_baseline = True
            caller.changed()

    def _expand(self, named: list[str], suspects: set[str]) -> list[str]:
        folders = [path for path in named if os.path.isdir(path)]
        inside = [path for path in sorted(suspects) if any(is_inside(path, folder) for folder in folders)]
        return [*(path for path in named if path not in folders), *inside]

    async def _dependents(self, suspects: set[str]) -> list[str]:
        """An affected file that was edited too joins the edits, with all that it affects."""
        job, found = self._job, dict[str, None]()
        fresh = list(self._edits.values())
        while fresh:
            by_import = [edit for edit in fresh if not self._is_checked_as_a_whole(edit.path)]
            self._history.remember(fresh)
            found |= dict.fromkeys(
                await affected_files(job.disk, job.parts.importers, by_import, self._infer)
            )
            more = await self._history.edits(found.keys() & suspects - self._edits.keys())
            self._edits |= more
            fresh = list(more.values())
        return [*found, *await self._under_changed_settings()]

    async def _infer(self, doubts: list[Doubt]) -> list[Unchanged]:
        # Against the last report's texts, since that is what the edits are measured from.
        earlier = {path: edit.before or Source(path, b"") for path, edit in self._edits.items()}
        is_known = all(edit.is_before_known for edit in self._edits.values())
        return await compare_inferred(self._job, earlier, doubts) if is_known else [{} for _ in doubts]

    def _is_checked_as_a_whole(self, path: str) -> bool:
        main = choose(self._job.facts, path).main
        return main is None or main.spec.diagnostics_strategy == "cargo-check"

    async def _under_changed_settings(self) -> list[str]:
        """A project's settings reach every file, and no server can be shown their earlier text."""
        job, known = self._job, []
        for path, edit in self._edits.items():
            names = {spec.id for spec in job.settings.ranked if not spec.disabled and spec.restarts_on(path)}
            is_change = edit.before is not None and bool(names)
            if is_change and names & {key.server for key in await job.parts.territories.of(job.facts, bool)}:
                known += [file for file, by_server in self._caller.known.items() if names & by_server.keys()]
                job.answer.weaken(
                    f"{job.shown(path)} changed, and only the files of earlier reports were checked again; "
                    "`lspdeck diagnostics .` checks all"
                )
        return known

    async def _troubled(self) -> list[str]:
        """The files that a server which checks whole projects faults now, or did before."""
        job, found = self._job, list[str]()
        mains = (choose(job.facts, path).main for path in self._edits if self._is_checked_as_a_whole(path))
        for main in {(main.spec.id, main.root): main for main in mains if main}.values():
            try:
                async with asyncio.timeout(job.seconds_left * _PRESENT_SHARE):
                    server = await job.server(main)
                    async with job.using(server, []):
                        found += await server.checker.troubled_files() or ()
            except (DeckError, TimeoutError) as error:
                job.answer.weaken(
                    f"the rest of {job.shown(main.root)} was not checked: {str(error) or job.what_is_open()}"
                )
                self._unfollowed = True
            found += [path for path, known in self._caller.known.items() if known.get(main.spec.id)]
        return [path for path in found if not job.disk.feed.is_ignored(path)]

    async def _check(self, paths: Iterable[str], with_linters: bool) -> None:
        job = self._job
        waiting = [path for path in dict.fromkeys(paths) if path not in self._checks and job.disk.read(path)]
        checks = await plan_checks(job, waiting, self._must_serve, with_linters)
        self._checks |= {check.path: check for check in checks}
        await run_checks(job, checks, job.seconds_left * (1 if with_linters else _PRESENT_SHARE))

    def _due_checks(self) -> list[FileCheck]:
        """Without the files that nobody expects to be checked."""
        checks = [check for check in self._checks.values() if check.is_served or self._is_expected(check)]
        for check in checks:
            edit = self._edits.get(check.path)
            if check.source and check.source != (edit.now if edit else self._job.disk.read(check.path)):
                check.error = Unfinished("it changed while it was being checked")
        return checks

    def _is_expected(self, check: FileCheck) -> bool:
        lacks_a_server = isinstance(check.error, LeftOut) or choose(self._job.facts, check.path).missing
        is_edited_code = check.path in self._edits and not dialect_of(check.path).is_data
        # A server that is reloading can disown a file for a moment.
        was_in_the_build = check.is_hopeless and check.path in self._caller.known
        return check.path in self._must_serve or was_in_the_build or bool(is_edited_code and lacks_a_server)

    async def _learn_earlier_state(self, verdict: Verdict, checks: list[FileCheck]) -> None:
        """Show the servers the earlier texts, for the files whose earlier diagnostics are not known."""
        job = self._job
        unknown = [
            (check, replay) for check in checks if check.is_whole and (replay := verdict.replay_for(check))
        ]
        needed = [(check, replay) for check, replay in unknown if check.diagnostics]
        optional = [replay for check, replay in unknown if not check.diagnostics]
        replays = [replay for _, replay in needed] + optional[:_MOST_CLEAN_FILES_TO_REPLAY]
        if replays:
            await run_checks(job, replays, job.seconds_left, self._history.earlier_texts())
        for replay in replays:
            verdict.learn(replay)
        for check, replay in needed:
            if not replay.is_whole and replay.error is None:
                check.error = Unfinished("its problems could not be compared with the earlier ones in time")

    def _conclude(self, verdict: Verdict, checks: list[FileCheck], waiting: set[str]) -> None:
        job, caller, answer = self._job, self._caller, self._job.answer
        verdict.fill(answer, [check for check in checks if check.is_whole])
        job.files.update(self._edits)
        caller.pending = [
            check.path for check in checks if check.is_served and not (check.is_whole or check.is_hopeless)
        ] + sorted(waiting)
        for path, edit in self._edits.items():
            if path in caller.pending or edit.now is None:
                verdict.forget(edit)
            if not (self._unfollowed and self._is_checked_as_a_whole(path)):
                self._history.settle(edit)
        self._history.note_loose_ends(check.path for check in checks if check.is_whole)
        # These will not be checked later, so what was known of them would pass for their state from now on.
        hopeless = [check for check in self._checks.values() if check.is_hopeless]
        for check in hopeless:
            caller.known.pop(check.path, None)
        if not caller.pending:
            caller.older_texts.clear()
        if checks or self._edits:
            caller.changed()
        if checks and all(check.error and not check.found for check in checks):
            with suppress(Unfinished, Invalid):
                raise next(check.error for check in checks if check.error)
        for gap in describe_gaps(job, checks):
            answer.weaken(gap)
        for gap in describe_gaps(job, [check for check in hopeless if check not in checks]):
            answer.note(gap)
        if verdict.unknown:
            names = name_some([job.shown(path) for path in verdict.unknown])
            answer.note(f"no earlier state is known, so all problems are listed for {names}")
        if job.disk.feed.truncated:
            answer.weaken(job.disk.feed.truncated)
