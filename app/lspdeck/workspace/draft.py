"""An edit in the making: the workspace as it would be, held in memory."""

import codecs
import os
import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace

from lspdeck.model.errors import Invalid, Refused
from lspdeck.model.limits import MEGABYTE, SOURCE_FILE_BYTES
from lspdeck.workspace.entries import Change, Entry, read_entry
from lspdeck.workspace.paths import is_inside, shown_path
from lspdeck.workspace.splice import Replacement, splice
from lspdeck.workspace.text import LINE_BREAK, Source

EDIT_BYTES = 128 * MEGABYTE


class Draft:
    """Each step sees the result of those before it. Paths are absolute. After an error, drop the draft."""

    def __init__(self, workspace: str) -> None:
        self.workspace = workspace
        self._before: dict[str, Entry | None] = {}
        self._after: dict[str, Entry | None] = {}
        self._origins: dict[str, str] = {}
        self._bytes_read = 0

    def changes(self) -> list[Change]:
        """What differs from the disk as it was read, a folder ahead of its content."""
        found = []
        for path, after in sorted(self._after.items()):
            before, origin = self._before[path], self._origins.get(path)
            if before and after and (before.kind == "folder") != (after.kind == "folder"):
                raise Refused(f"the edit would exchange a file and a folder at {self._shown(path)}")
            if before != after:
                is_move = origin and after and not before and self._before[origin] and not self._after[origin]
                found.append(Change(path, before, after, origin if is_move else None))
        return found

    def exists(self, path: str) -> bool:
        return self._get(self._place(path)) is not None

    def source(self, path: str) -> Source:
        """A file's present text. This, and the methods that write text, follow a symbolic link."""
        path = self._inside(os.path.realpath(path), path)
        entry = self._get(path)
        if entry is None:
            raise Invalid(f"no such file: {self._shown(path)}")
        if entry.kind != "file":
            raise Invalid(f"{self._shown(path)} is a {entry.kind}, not a file")
        return Source(path, entry.data)

    def edit(self, path: str, replacements: Iterable[Replacement]) -> None:
        source = self._text(path)
        self._store(source.path, splice(source, replacements, self._shown(path)))

    def write(self, path: str, text: str) -> None:
        """Create a file, or replace its text. Its line endings stay, unless the text has a CR of its own."""
        if not self.exists(path):
            self._store(self._place(path), b"")
        source = self._text(path)
        if "\r" in text:
            self._store(source.path, codecs.BOM_UTF8 if source.has_byte_order_mark else b"")
        lines = self.source(path).lines
        self.edit(path, [Replacement((0, 0), (len(lines) - 1, len(lines[-1])), text)])

    def substitute(self, path: str, old: str, new: str, everywhere: bool) -> None:
        """Replace text, whichever line endings it is written with."""
        if not old:
            raise Invalid("the text to replace is empty")
        text = "\n".join(self._text(path).lines)
        spans = [found.span() for found in re.finditer(re.escape(LINE_BREAK.sub("\n", old)), text)]
        if not spans:
            raise Invalid(f"the text to replace is not in {self._shown(path)}")
        if len(spans) > 1 and not everywhere:
            raise Invalid(
                f"the text to replace occurs {len(spans)} times in {self._shown(path)};"
                " give more of its surroundings, or set replace_all"
            )
        starts = [0, *(found.end() for found in re.finditer("\n", text))]

        def position(offset: int) -> tuple[int, int]:
            line = bisect_right(starts, offset) - 1
            return line, offset - starts[line]

        self.edit(path, [Replacement(position(start), position(end), new) for start, end in spans])

    def move(self, old: str, new: str) -> None:
        """Move a file, a link, or a folder with all that it holds."""
        old, new = self._place(old), self._place(new)
        if self._get(new):
            raise Refused(f"{self._shown(new)} already exists")
        if is_inside(new, old):
            raise Invalid(f"cannot move {self._shown(old)} to {self._shown(new)}")
        for path in self._with_content(old):
            target = self._inside(new + path[len(old) :], path)
            self._put(target, self._after[path])
            self._after[path] = None
            self._origins[target] = self._origins.pop(path, path)

    def delete(self, path: str, recursive: bool) -> None:
        doomed = self._with_content(self._place(path))
        if len(doomed) > 1 and not recursive:
            raise Refused(f"the folder {self._shown(path)} is not empty")
        for each in doomed:
            self._after[each] = None
            self._origins.pop(each, None)

    def _text(self, path: str) -> Source:
        source = self.source(path)
        if source.is_binary:
            raise Refused(f"{self._shown(path)} is a binary file, or text saved as UTF-16")
        return source

    def _store(self, path: str, data: bytes) -> None:
        if len(data) > SOURCE_FILE_BYTES:
            raise Refused(
                f"{self._shown(path)} would be over the limit of {SOURCE_FILE_BYTES // MEGABYTE} MB"
            )
        self._put(path, replace(self._get(path) or Entry("file"), data=data))

    def _put(self, path: str, entry: Entry | None) -> None:
        self._get(path)
        self._after[path] = entry
        folder = os.path.dirname(path)
        while folder != self.workspace and (parent := self._get(folder)) != Entry("folder"):
            if parent:
                raise Refused(f"{self._shown(folder)} is not a folder")
            self._after[folder] = Entry("folder")
            folder = os.path.dirname(folder)

    def _get(self, path: str) -> Entry | None:
        if path not in self._after:
            entry = self._before[path] = self._after[path] = read_entry(path, self._shown(path))
            self._bytes_read += len(entry.data) if entry else 0
            if self._bytes_read > EDIT_BYTES:
                raise Refused(f"the edit touches more than {EDIT_BYTES // MEGABYTE} MB of files")
        return self._after[path]

    def _with_content(self, path: str) -> list[str]:
        entry = self._get(path)
        if entry is None:
            raise Invalid(f"no such file: {self._shown(path)}")
        if entry.kind != "folder":
            return [path]
        for folder, subfolders, files in os.walk(path):
            for name in subfolders + files:
                self._get(self._inside(os.path.join(folder, name), path))
        return sorted(other for other, entry in self._after.items() if entry and is_inside(other, path))

    def _place(self, path: str) -> str:
        """The entry itself, even when it is a link."""
        folder, name = os.path.split(os.path.normpath(path))
        return self._inside(os.path.join(os.path.realpath(folder), name), path)

    def _inside(self, real: str, written: str) -> str:
        if not is_inside(real, self.workspace):
            how = " through a symbolic link" if real != os.path.normpath(written) else ""
            raise Refused(f"the edit would leave the workspace{how}: {self._shown(written)}")
        if real == self.workspace:
            raise Invalid("the workspace itself is a folder, not a file")
        if ".git" in self._shown(real).lower().split("/"):
            raise Refused(f"{self._shown(real)} belongs to git, and lspdeck does not write there")
        return real

    def _shown(self, path: str) -> str:
        return shown_path(path, self.workspace)
