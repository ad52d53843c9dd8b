"""What a path holds, and a change from one such thing to another."""

import os
import stat
from dataclasses import dataclass, field
from typing import Literal

from lspdeck.model.answer import FileChange
from lspdeck.model.errors import Refused
from lspdeck.workspace.paths import shown_path
from lspdeck.workspace.text import read_bytes


@dataclass(frozen=True, slots=True)
class Entry:
    kind: Literal["file", "link", "folder"]
    data: bytes = b""
    """A file's content, or a link's target."""
    mode: int | None = field(default=None, compare=False)
    """Permissions. None leaves those of something new to the umask."""
    owner: tuple[int, int] | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Change:
    """`path` is absolute, and None stands for nothing being there."""

    path: str
    before: Entry | None
    after: Entry | None
    origin: str | None = None
    """The path that it was moved from, which is the subject of a change of its own."""

    @property
    def is_folder(self) -> bool:
        return any(entry and entry.kind == "folder" for entry in (self.before, self.after))


def read_entry(path: str, shown: str) -> Entry | None:
    """Follows no link, not even among the folders above: an edit must land where it was checked."""
    try:
        folder = os.path.dirname(path)
        if os.path.realpath(folder) != folder:
            raise Refused(f"{shown} now lies behind a symbolic link")
        status = os.lstat(path)
        mode, owner = stat.S_IMODE(status.st_mode), (status.st_uid, status.st_gid)
        if stat.S_ISLNK(status.st_mode):
            return Entry("link", os.fsencode(os.readlink(path)), None, owner)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise Refused(f"cannot read {shown}: {error.strerror}") from None
    if stat.S_ISDIR(status.st_mode):
        return Entry("folder", b"", mode, owner)
    return Entry("file", read_bytes(path, shown), mode, owner)


def inverse(changes: list[Change]) -> list[Change]:
    moved_to = {change.origin: change.path for change in changes}
    return [Change(change.path, change.after, change.before, moved_to.get(change.path)) for change in changes]


def file_changes(changes: list[Change]) -> list[Change]:
    """Without folders, and with each move as one change, whose `before` is what its origin held."""
    held = {change.path: change.before for change in changes}
    origins = {change.origin for change in changes}
    return [
        Change(change.path, held[change.origin or change.path], change.after, change.origin)
        for change in changes
        if not change.is_folder and change.path not in origins
    ]


def summarise(changes: list[Change], workspace: str) -> list[FileChange]:
    summary = []
    for change in file_changes(changes):
        path = shown_path(change.path, workspace)
        if change.origin:
            summary.append(FileChange(path, "renamed", shown_path(change.origin, workspace)))
        elif change.before and change.after:
            summary.append(FileChange(path, "modified"))
        else:
            summary.append(FileChange(path, "created" if change.after else "deleted"))
    return summary
