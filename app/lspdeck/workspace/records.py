"""The journal's folder: the edit being written, those that were, and earlier texts that could not go back."""

import base64
import hashlib
import os
import re
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any

from lspdeck.model.errors import Failed, Invalid
from lspdeck.model.limits import MEGABYTE
from lspdeck.state.folders import state_folder
from lspdeck.state.locks import locked
from lspdeck.state.stored import load_record, save_record, write_private
from lspdeck.workspace.entries import Change, Entry
from lspdeck.workspace.paths import shown_path

KEPT_EDITS = 200
KEPT_BYTES = 256 * MEGABYTE
_LOCK_SECS = 10

# The names are the index, so that finishing an edit is one rename, which needs no free space.
_FINISHED = re.compile(r"(\d+)\.(\w+)\.(\w+)\.(\d+)\.json")


@dataclass(frozen=True, slots=True)
class Edit:
    title: str
    changes: list[Change]
    undoes: int = 0
    """The number of the edit that this one reverts, or 0."""


@dataclass(frozen=True, slots=True, order=True)
class Heading:
    """A finished edit, without its content. The caller and the id are digests."""

    number: int
    caller: str
    edit_id: str
    undoes: int


def digest(name: str | None) -> str:
    return "none" if name is None else hashlib.sha256(name.encode(errors="surrogatepass")).hexdigest()[:24]


class Records:
    """Methods raise OSError, and Invalid for a record that cannot be read."""

    def __init__(self, workspace: str) -> None:
        self.workspace = workspace
        self.folder = os.path.join(state_folder(workspace), "edits")
        self.pending = os.path.join(self.folder, "pending.json")

    def locked(self) -> AbstractContextManager[None]:
        """Keeps a second engine from taking a running edit for an interrupted one."""
        busy = Failed("another lspdeck process is still writing an edit")
        return locked(os.path.join(self.folder, "lock"), _LOCK_SECS, busy)

    def headings(self) -> list[Heading]:
        """The newest first."""
        names = os.listdir(self.folder) if os.path.isdir(self.folder) else []
        found = filter(None, map(_FINISHED.fullmatch, names))
        return sorted((Heading(int(name[1]), name[2], name[3], int(name[4])) for name in found), reverse=True)

    def path_of(self, heading: Heading) -> str:
        name = f"{heading.number}.{heading.caller}.{heading.edit_id}.{heading.undoes}.json"
        return os.path.join(self.folder, name)

    def begin(self, edit: Edit) -> None:
        changes = [
            {
                "path": change.path,
                "origin": change.origin,
                "before": _packed(change.before),
                "after": _packed(change.after),
            }
            for change in edit.changes
        ]
        save_record(self.pending, {"title": edit.title, "changes": changes})
        # After a power cut the record must be there if any of its changes is.
        for path in (self.pending, self.folder):
            descriptor = os.open(path, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)

    def finish(self, caller: str, edit_id: str | None, undoes: int) -> None:
        number = max((heading.number for heading in self.headings()), default=0) + 1
        os.rename(self.pending, self.path_of(Heading(number, digest(caller), digest(edit_id), undoes)))

    def load(self, path: str) -> Edit:
        record = load_record(path)
        try:
            changes = [
                Change(item["path"], _unpacked(item["before"]), _unpacked(item["after"]), item["origin"])
                for item in record["changes"]
            ]
            return Edit(record["title"], changes)
        except (LookupError, TypeError, ValueError):
            raise Invalid(f"{path} is not a record of an edit") from None

    def prune(self) -> None:
        size = 0
        for count, heading in enumerate(self.headings()):
            size += os.path.getsize(self.path_of(heading))
            if count >= KEPT_EDITS or (count and size > KEPT_BYTES):
                os.unlink(self.path_of(heading))

    def keep(self, path: str, data: bytes) -> str:
        """Save a version of a file where its user can fetch it, and say where."""
        version = hashlib.sha256(data).hexdigest()[:12]
        copy = os.path.join(self.folder, "kept", version, shown_path(path, self.workspace))
        write_private(copy, data)
        return copy


def _packed(entry: Entry | None) -> list[Any] | None:
    return (
        None
        if entry is None
        else [entry.kind, base64.b64encode(entry.data).decode(), entry.mode, entry.owner]
    )


def _unpacked(packed: list[Any] | None) -> Entry | None:
    if packed is None:
        return None
    kind, data, mode, owner = packed
    return Entry(kind, base64.b64decode(data), mode, owner and tuple(owner))
