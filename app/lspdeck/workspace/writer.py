"""Putting changes on disk. New content is first written beside its place, so a full disk stops it early."""

import errno
import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from lspdeck.model.errors import DeckError, Refused
from lspdeck.workspace.entries import Change, Entry, inverse, read_entry
from lspdeck.workspace.paths import shown_path


def check(changes: list[Change], workspace: str) -> None:
    """Refuse unless every file still holds what the changes start from, and may be written."""
    for change in changes:
        shown = shown_path(change.path, workspace)
        if not holds(change, change.before):
            raise Refused(f"{shown} changed while the edit was being prepared")
        # Replacing a file needs only its folder's permission, which would override the file's own.
        if change.before and change.after and change.before.kind == "file" and not _is_writable(change):
            raise Refused(f"{shown} is read-only")


def holds(change: Change, expected: Entry | None) -> bool:
    """Folders are made and removed as needed, so one may be there or not."""
    try:
        found = read_entry(change.path, change.path)
    except DeckError:
        return False
    return found in (None, Entry("folder")) if change.is_folder else found == expected


def write(changes: list[Change], workspace: str) -> None:
    """Raises OSError, naming the file, or Refused. `revert` then takes back however much was done."""
    for change in changes:
        if change.after:
            with _blaming(change.path):
                _stage(change.after, change.path)
    # Staging takes long enough for an editor to have saved meanwhile.
    check(changes, workspace)
    for change in changes:
        if change.after and not change.is_folder:
            with _blaming(change.path):
                os.replace(_staged(change.path), change.path)
    for change in reversed(changes):
        if not change.after:
            _remove(change)


def revert(changes: list[Change], workspace: str) -> list[Change]:
    """Take back a `write` that stopped anywhere, and return the changes whose files others have changed."""
    for change in changes:
        if os.path.lexists(staged := _staged(change.path)):
            os.unlink(staged)
    untouched = {change.path for change in changes if not change.is_folder and holds(change, change.before)}
    written = {change.path for change in changes if holds(change, change.after)} - untouched
    write([change for change in inverse(changes) if change.path in written], workspace)
    return [change for change in changes if change.path not in written and change.path not in untouched]


def _stage(entry: Entry, path: str) -> None:
    staged = _staged(path)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    if entry.kind == "folder":
        if not os.path.isdir(path):
            os.mkdir(path, 0o777 if entry.mode is None else entry.mode)
            _restore_access(entry, path)
    elif entry.kind == "link":
        os.symlink(os.fsdecode(entry.data), staged)
        _restore_access(entry, staged)
    else:
        mode = 0o666 if entry.mode is None else 0o600
        with open(staged, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(entry.data)
            file.flush()
            _restore_access(entry, staged)
            if os.path.isfile(path) and not os.path.islink(path):
                shutil.copystat(path, staged)  # For its present permissions and its extended attributes.
                os.utime(staged)
            os.fsync(file.fileno())


def _restore_access(entry: Entry, path: str) -> None:
    if entry.owner:
        with suppress(PermissionError):  # Only the superuser may give a file away.
            os.chown(path, *entry.owner, follow_symlinks=False)
    if entry.mode is not None:
        os.chmod(path, entry.mode)


def _remove(change: Change) -> None:
    if not change.is_folder:
        os.unlink(change.path)
        return
    try:
        os.rmdir(change.path)
    except OSError as error:
        # Whatever has appeared in the folder is not ours to remove.
        if error.errno not in (errno.ENOTEMPTY, errno.ENOENT):
            raise


def _staged(path: str) -> str:
    """Depends on nothing that a crash could lose, and is short whatever the length of the file's name."""
    digest = hashlib.sha256(os.fsencode(path)).hexdigest()[:16]
    return os.path.join(os.path.dirname(path), f".lspdeck-{digest}.tmp")


def _is_writable(change: Change) -> bool:
    return os.access(change.path, os.W_OK) and bool(os.stat(change.path).st_mode & 0o222)


@contextmanager
def _blaming(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from None
