"""The one writer: edits that are written whole or not at all, and can be undone. Every function blocks.

An edit is recorded before its first byte is written, and counts as made once its record is renamed.
A record that was never renamed is taken back, at once or by whoever comes next.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from lspdeck.model.errors import DeckError, Failed, Invalid, Refused
from lspdeck.workspace import writer
from lspdeck.workspace.entries import Change, inverse
from lspdeck.workspace.paths import shown_path
from lspdeck.workspace.records import Edit, Records, digest


@dataclass(frozen=True, slots=True)
class Author:
    caller: str
    edit_id: str | None = None


def commit(workspace: str, edit: Edit, author: Author) -> list[str]:
    """Write the edit, or raise and leave the workspace as it was. Returns the notes of `recover`."""
    records = Records(workspace)
    with _explained(workspace), records.locked():
        notes = _take_back_interrupted(records)
        if already_made(workspace, author.edit_id):
            return notes
        writer.check(edit.changes, workspace)
        try:
            records.begin(edit)
            writer.write(edit.changes, workspace)
            records.finish(author.caller, author.edit_id, edit.undoes)
        except (OSError, DeckError) as error:
            raise _after_failure(records, edit, error) from None
        with suppress(OSError):
            records.prune()
        return notes


def recover(workspace: str) -> list[str]:
    """Take back an edit that a crash interrupted. Never raises: the notes say what happened."""
    records = Records(workspace)
    if not os.path.exists(records.pending):
        return []
    try:
        with records.locked():
            return _take_back_interrupted(records)
    except (OSError, DeckError) as error:
        return [f"an interrupted edit could not be taken back yet: {_cause(error, workspace)}"]


def already_made(workspace: str, edit_id: str | None) -> Edit | None:
    """The edit that was written under this id, when a caller sends it again."""
    if edit_id is None:
        return None
    records, wanted = Records(workspace), digest(edit_id)
    with _explained(workspace):
        made = [heading for heading in records.headings() if heading.edit_id == wanted]
    return records.load(records.path_of(made[0])) if made else None


def plan_undo(workspace: str, caller: str | None) -> Edit:
    """What reverts the caller's last edit still in force (anyone's, for None)."""
    records = Records(workspace)
    with _explained(workspace):
        headings = records.headings()
    undone = {heading.undoes for heading in headings}
    for heading in headings:
        if heading.undoes or heading.number in undone or (caller and heading.caller != digest(caller)):
            continue
        edit = records.load(records.path_of(heading))
        if changed := [change for change in edit.changes if not writer.holds(change, change.after)]:
            with _explained(workspace):
                raise Refused(f"cannot undo {edit.title}: " + "; ".join(_keep_both(records, changed)))
        return Edit(f"undo {edit.title}", inverse(edit.changes), heading.number)
    raise Refused("there is no edit to undo")


def _take_back_interrupted(records: Records) -> list[str]:
    if not os.path.exists(records.pending):
        return []
    try:
        edit = records.load(records.pending)
    except Invalid as error:
        aside = os.path.join(records.folder, f"unreadable-{os.urandom(4).hex()}.json")
        os.rename(records.pending, aside)
        return [f"an edit was interrupted and cannot be taken back: {error}. Its record is now {aside}"]
    return [f"an interrupted edit has been taken back: {edit.title}", *_take_back(records, edit)]


def _take_back(records: Records, edit: Edit) -> list[str]:
    notes = _keep_both(records, writer.revert(edit.changes, records.workspace))
    os.unlink(records.pending)
    return notes


def _after_failure(records: Records, edit: Edit, error: OSError | DeckError) -> DeckError:
    cause = _cause(error, records.workspace)
    try:
        notes = _take_back(records, edit) if os.path.exists(records.pending) else []
    except (OSError, DeckError):
        return Failed(f"{cause}; what was written is taken back at the next edit or start")
    kind = Refused if isinstance(error, Refused) else Failed
    return kind("; ".join([cause, "nothing was changed", *notes]))


def _keep_both(records: Records, changes: list[Change]) -> list[str]:
    notes = []
    for change in changes:
        note = f"{shown_path(change.path, records.workspace)} has changed since, and stays as it is"
        if change.before and change.before.kind == "file":
            note += f" (its text before the edit is in {records.keep(change.path, change.before.data)})"
        notes.append(note)
    return notes


@contextmanager
def _explained(workspace: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Failed(f"{_cause(error, workspace)}; nothing was changed") from None


def _cause(error: OSError | DeckError, workspace: str) -> str:
    if isinstance(error, DeckError):
        return str(error)
    name = shown_path(error.filename, workspace) if error.filename else "the journal"
    return f"cannot write {name}: {error.strerror}"
