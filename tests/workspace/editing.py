"""A small project with every kind of entry, random edits to it, and faults at chosen system calls."""

import os
from contextlib import ExitStack, contextmanager, suppress
from unittest import mock

from lspdeck.model.errors import DeckError
from lspdeck.workspace.draft import Draft
from tests.support.files import write

FILES = {
    "a.py": b"\xef\xbb\xbfone\r\ntwo\nthree",
    "run.sh": b"one\n",
    "pkg/latin.py": b"# caf\xe9\none\n",
    'pkg/deep/é "q".py': b"one\x0c\n",
    "empty": b"",
}
NAMES = [*FILES, "pkg", "link", "new.py", "new/er/x y.py", "pkg/new.py"]
EVERY_KIND = [
    ("substitute", "a.py", "two"),
    ("substitute", "link", "one"),
    ("move", "pkg", "lib"),
    ("write", "new/er/x.py", "x\n"),
    ("delete", "empty", None),
]
_CALLS = (
    "open",
    "mkdir",
    "chmod",
    "chown",
    "utime",
    "fsync",
    "symlink",
    "replace",
    "rename",
    "unlink",
    "rmdir",
)


def make_project(root):
    write(root, FILES)
    (root / "run.sh").chmod(0o750)
    (root / "pkg/deep").chmod(0o700)
    (root / "link").symlink_to("run.sh")
    return root


def snapshot(root):
    """Every entry, with its permissions and its content or target."""
    return {
        str(path.relative_to(root)): (
            path.lstat().st_mode,
            os.readlink(path) if path.is_symlink() else None if path.is_dir() else path.read_bytes(),
        )
        for path in root.rglob("*")
    }


def changes_of(root, steps):
    """The changes of those steps that can be taken."""
    taken = []
    for step in steps:
        with suppress(DeckError):
            _drafted(root, [*taken, step])
            taken.append(step)
    return _drafted(root, taken)


def _drafted(root, steps):
    draft = Draft(str(root))
    for step, name, argument in steps:
        path = f"{root}/{name}"
        if step == "substitute":
            draft.substitute(path, argument, "new\nlines", everywhere=True)
        elif step == "write":
            draft.write(path, argument)
        elif step == "move":
            draft.move(path, f"{root}/{argument}")
        else:
            draft.delete(path, recursive=True)
    return draft.changes()


@contextmanager
def faults(at, strike, lasting=False):
    """Call `strike` in place of the system call of that number. Yields the calls that were struck."""
    calls, struck = [], []

    def guarded(name, real):
        def call(*arguments, **options):
            calls.append(name)
            if len(calls) == at or (lasting and struck):
                struck.append(name)
                strike()
            return real(*arguments, **options)

        return call

    with ExitStack() as stack:
        for name in _CALLS:
            stack.enter_context(mock.patch.object(os, name, guarded(name, getattr(os, name))))
        yield struck
