"""An edit as a patch in git's format."""

import base64
import hashlib
import os
import re
import string
import zlib

from lspdeck.config.checkouts import repository_top
from lspdeck.workspace.alignment import Alignment
from lspdeck.workspace.entries import Change, Entry, file_changes
from lspdeck.workspace.paths import shown_path

# Bytes that are not UTF-8, and control characters that a terminal would act on.
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\udc80-\udcff]")
_LINE = re.compile(r".*\n|.+")
_LENGTH_LETTERS = " " + string.ascii_uppercase + string.ascii_lowercase


def unified_diff(changes: list[Change], workspace: str) -> str:
    # Run in a subfolder, `git apply` still counts from the repository's top, and skips the rest in silence.
    top = repository_top(workspace) or workspace
    return "".join(_patch(part, top) for change in file_changes(changes) for part in _of_one_kind(change))


def _of_one_kind(change: Change) -> list[Change]:
    """Git writes a file that turns into a link, or the reverse, as a deletion and a creation."""
    if change.before and change.after and change.before.kind != change.after.kind:
        return [
            Change(change.origin or change.path, change.before, None),
            Change(change.path, None, change.after),
        ]
    return [change]


def _patch(change: Change, top: str) -> str:
    before, after = change.before, change.after
    old, new = shown_path(change.origin or change.path, top), shown_path(change.path, top)
    header = f"diff --git {_quoted('a/' + old)} {_quoted('b/' + new)}\n"
    if change.origin:
        header += f"rename from {_quoted(old)}\nrename to {_quoted(new)}\n"
    elif after and not before:
        header += f"new file mode {_mode(after)}\n"
    elif before and not after:
        header += f"deleted file mode {_mode(before)}\n"
    hunks = _hunks(before.data if before else b"", after.data if after else b"")
    if not hunks:
        return header
    if _UNPRINTABLE.search(hunks):
        return header + _binary(before, after)
    return f"{header}--- {_label(before, 'a/' + old)}\n+++ {_label(after, 'b/' + new)}\n{hunks}"


def _hunks(old: bytes, new: bytes) -> str:
    """To git, only a line feed ends a line."""
    before, after = (_LINE.findall(data.decode("utf-8", "surrogateescape")) for data in (old, new))
    lines = []
    for hunk in Alignment(before, after).get_grouped_opcodes():
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = hunk[0], hunk[-1]
        lines.append(f"@@ -{_extent(old_start, old_end)} +{_extent(new_start, new_end)} @@\n")
        for tag, a, b, c, d in hunk:
            lines += [(" " if tag == "equal" else "-") + line for line in before[a:b]]
            lines += ["+" + line for line in after[c:d] if tag != "equal"]
    return "".join(line if line[-1] == "\n" else line + "\n\\ No newline at end of file\n" for line in lines)


def _extent(start: int, end: int) -> str:
    return str(end) if end - start == 1 else f"{start + (end > start)},{end - start}"


def _binary(before: Entry | None, after: Entry | None) -> str:
    data = after.data if after else b""
    packed = zlib.compress(data)
    chunks = (packed[start : start + 52] for start in range(0, len(packed), 52))
    body = "".join(
        f"{_LENGTH_LETTERS[len(chunk)]}{base64.b85encode(chunk, pad=True).decode()}\n" for chunk in chunks
    )
    return f"index {_blob_id(before)}..{_blob_id(after)}\nGIT binary patch\nliteral {len(data)}\n{body}\n"


def _blob_id(entry: Entry | None) -> str:
    if entry is None:
        return "0" * 40
    return hashlib.sha1(b"blob %d\0" % len(entry.data) + entry.data, usedforsecurity=False).hexdigest()


def _mode(entry: Entry) -> str:
    return "120000" if entry.kind == "link" else "100755" if (entry.mode or 0) & 0o100 else "100644"


def _label(entry: Entry | None, name: str) -> str:
    return _quoted(name) if entry else "/dev/null"


def _quoted(name: str) -> str:
    if name.isprintable() and not re.search(r'[ "\\]', name):
        return name
    escaped = re.sub(rb'[^ -~]|["\\]', lambda found: b"\\%03o" % found[0][0], os.fsencode(name))
    return f'"{escaped.decode()}"'
