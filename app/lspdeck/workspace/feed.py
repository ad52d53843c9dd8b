"""Every change to the workspace's files, whoever made it, at a cost that follows the changes."""

import os
import threading
from bisect import bisect_left
from dataclasses import dataclass, field, replace

from lspdeck.workspace import git
from lspdeck.workspace.ignore import NEVER_ENTERED
from lspdeck.workspace.packages import Packages
from lspdeck.workspace.paths import is_inside
from lspdeck.workspace.tree import ChangeKind, Tree
from lspdeck.workspace.watches import Watcher


@dataclass(slots=True)
class Batch:
    changes: dict[str, ChangeKind] = field(default_factory=dict)
    """Files only, against what was known: an atomic save is `modified`, a moved folder is each of its files.

    Ignored files are among them, and so are symbolic links and files reached through one.
    """
    packages: set[str] = field(default_factory=set)
    """Package folders, such as a `node_modules`, in which packages came, went or were replaced."""

    def __bool__(self) -> bool:
        return bool(self.changes or self.packages)


class Feed:
    """Any thread may call it. While `start` runs, calls that need the whole tree wait."""

    def __init__(self, workspace: str) -> None:
        self._lock = threading.Lock()
        self._watcher = Watcher()
        self._packages = Packages(self._watcher)
        self._tree = Tree(workspace, self._watcher, self._packages)

    def start(self) -> None:
        """Walk the workspace. What is there now is not news."""
        with self._lock:
            if not self._tree.stopped:
                root = self._tree.root
                root.inherited = replace(root.inherited, tracked=git.tracked_though_ignored(root.path))
                self._watcher.open()
                self._tree.update()
                self._packages.drain()

    def fileno(self) -> int | None:
        """Readable when there may be news. None where the system gives no hints, and `drain` must look."""
        return self._watcher.fileno()

    def drain(self) -> Batch:
        """Everything that changed between the last call and this one."""
        with self._lock:
            if self._tree.stopped:
                return Batch()
            if not self._watcher.dispatch():
                self._tree.distrust()
                self._packages.distrust()
            return Batch(self._tree.update(), self._packages.drain())

    def files(self) -> list[str]:
        """The regular files that are not ignored, sorted, as of the last `drain`. Do not change the list."""
        with self._lock:
            if self._tree.files is None:
                self._tree.files = sorted(self._tree.root.own_files())
            return self._tree.files

    def files_below(self, folder: str) -> list[str]:
        files, start = self.files(), os.path.join(folder, "")
        # In sorted order, `0` is the character after `/`.
        return files[bisect_left(files, start) : bisect_left(files, start[:-1] + "0")]

    def is_ignored(self, path: str) -> bool:
        """Whether a file or folder is left out of `files`, or would be if it existed."""
        if not is_inside(path, self._tree.root.path):
            return True
        nearest, below = path, list[str]()
        while (folder := self._tree.folders.get(nearest)) is None:
            below.append(nearest)
            nearest = os.path.dirname(nearest)
        if folder.zone or folder.foreign:
            return True
        for step in below:
            name = os.path.basename(step)
            is_folder = step != path or (name not in folder.files and os.path.isdir(path))
            if name in NEVER_ENTERED or folder.rules.ignores(step, is_folder):
                return True
        return bool(below) and os.path.basename(below[-1]) in folder.links

    def covers(self, path: str) -> bool:
        """Whether a change to this file is sure to be reported."""
        parent, name = os.path.split(path)
        folder = self._tree.folders.get(parent)
        return folder is not None and self._tree.follows(folder, name)

    def watch_packages(self, folder: str) -> None:
        """Also report this package folder, inside the workspace or not."""
        with self._lock:
            if not self._tree.stopped:
                self._packages.pin(folder)

    @property
    def truncated(self) -> str | None:
        """Why some of the project's own files are not followed."""
        return self._tree.truncated

    def close(self) -> None:
        self._tree.stopped = True
        with self._lock:
            self._watcher.close()
