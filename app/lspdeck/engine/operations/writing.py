"""How every edit ends: with a diff, or on disk and with the report of what it broke."""

import os
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import wraps

from lspdeck.engine.changes.history import Revision
from lspdeck.engine.changes.report import report_on
from lspdeck.engine.job import Job, Outdated
from lspdeck.model.errors import Refused, Unfinished
from lspdeck.workspace import journal
from lspdeck.workspace.diff import unified_diff
from lspdeck.workspace.draft import Draft
from lspdeck.workspace.entries import Change, Entry, summarise
from lspdeck.workspace.feed import Batch
from lspdeck.workspace.records import Edit
from lspdeck.workspace.text import Source

Planner = Callable[[Job], Awaitable[Edit]]


def writes(plan: Planner) -> Callable[[Job], Awaitable[None]]:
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


def from_servers(ask: Callable[[Job, Draft], Awaitable[str]]) -> Planner:
    """Make a plan of a function that has servers fill a draft, and returns the edit's title."""

    @wraps(ask)
    async def plan(job: Job) -> Edit:
        draft = Draft(job.workspace)
        try:
            with _hearing(job) as news:
                title = await ask(job, draft)
        except Outdated as error:
            # Asking again would not do: the same line and column may now mean something else.
            raise Refused(f"{error}; nothing was written") from None
        changes = [_as_read_by_server(job, change, news.get(change.path)) for change in draft.changes()]
        require_whole(job)
        return Edit(title, changes)

    return plan


def require_whole(job: Job) -> None:
    if job.answer.outcome != "complete":
        raise Unfinished("nothing was written, because the edit might have been incomplete")


@contextmanager
def _hearing(job: Job) -> Iterator[dict[str, str]]:
    """Gives the first thing that happened to each file from here to the end of the block."""
    news: dict[str, str] = {}

    def hear(batch: Batch) -> None:
        for path, change in batch.changes.items():
            news.setdefault(path, change)

    job.disk.listeners.append(hear)
    try:
        yield news
        job.disk.drain()
    finally:
        job.disk.listeners.remove(hear)


def _as_read_by_server(job: Job, change: Change, news: str | None) -> Change:
    """The draft read the file after the server did, which is right only if nothing happened in between."""
    shown = job.shown(change.path)
    if news == "created" and change.before == Entry("file"):
        # typescript-language-server itself makes an empty file to edit, which a dry run must not leave.
        with suppress(OSError):
            os.unlink(change.path)
        return replace(change, before=None)
    if news:
        raise Refused(f"{shown} changed since the server read it; nothing was written")
    if change.before and change.after and not job.disk.feed.covers(change.path):
        raise Refused(f"the edit reaches {shown}, which is not one of the project's own files")
    return change


def _for_report(change: Change) -> Revision:
    def source(entry: Entry | None) -> Source | None:
        return Source(change.path, entry.data) if entry and entry.kind == "file" else None

    return Revision(change.path, source(change.before), source(change.after))
