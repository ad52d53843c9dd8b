"""How every edit ends: with a diff, or on disk and with the report of what it broke."""

from collections.abc import Awaitable, Callable
from functools import wraps

from lspdeck.engine.changes import history
from lspdeck.engine.changes.report import report_on
from lspdeck.engine.job import Job, Outdated
from lspdeck.model.errors import Refused, Unfinished
from lspdeck.workspace import journal
from lspdeck.workspace.diff import unified_diff
from lspdeck.workspace.draft import Draft
from lspdeck.workspace.entries import Change, Entry, summarise
from lspdeck.workspace.records import Edit
from lspdeck.workspace.text import Source

Plan = Callable[[Job], Awaitable[Edit]]


def writes(plan: Plan) -> Callable[[Job], Awaitable[None]]:
    """Make an operation of a function that only plans its edit."""

    @wraps(plan)
    async def operation(job: Job) -> None:
        answer, workspace, edit_id = job.answer, job.workspace, job.request.edit_id
        edit = journal.already_made(workspace, edit_id)
        if edit is None:
            edit = await plan(job)
            answer.applied = False
            if job.arguments.get("dry_run") or not edit.changes:
                answer.files = summarise(edit.changes, workspace)
                answer.diff = unified_diff(edit.changes, workspace)
                answer.text = None if edit.changes else "nothing to change"
                return
            # Nothing is awaited here, so no deadline and no other request can come between two files.
            answer.notes += journal.commit(workspace, edit, journal.Author(job.request.caller, edit_id))
        answer.applied, answer.text = True, f"applied: {edit.title}"
        answer.files = summarise(edit.changes, workspace)
        if job.settings.enabled:
            answer.report = await report_on(
                job, [_for_report(each) for each in edit.changes if not each.is_folder]
            )

    return operation


def from_servers(ask: Callable[[Job, Draft], Awaitable[str]]) -> Plan:
    """Make a plan of a function that has servers fill a draft, and returns the edit's title."""

    @wraps(ask)
    async def plan(job: Job) -> Edit:
        draft, clock = Draft(job.workspace), job.disk.clock
        try:
            title = await ask(job, draft)
        except Outdated as error:
            # Asking again would not do: the same line and column may now mean something else.
            raise Refused(f"{error}; nothing was written") from None
        require_whole(job)
        changes = draft.changes()
        _require_as_read(job, changes, clock)
        return Edit(title, changes)

    return plan


def require_whole(job: Job) -> None:
    if job.answer.outcome != "complete":
        raise Unfinished("nothing was written, because the edit might have been incomplete")


def _require_as_read(job: Job, changes: list[Change], clock: int) -> None:
    """The draft read the files after the servers did, which is right only if none changed in between."""
    job.disk.drain()
    changed = job.disk.changed_since(clock)
    for change in changes:
        shown = job.shown(change.path)
        if changed is None or change.path in changed:
            raise Refused(f"{shown} changed since the server read it; nothing was written")
        if change.before and change.after and not job.disk.feed.covers(change.path):
            raise Refused(f"the edit reaches {shown}, which is an installed package's, built or not followed")


def _for_report(change: Change) -> history.Edit:
    def source(entry: Entry | None) -> Source | None:
        return Source(change.path, entry.data) if entry and entry.kind == "file" else None

    return history.Edit(change.path, source(change.before), source(change.after))
