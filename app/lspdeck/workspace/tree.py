"""The workspace's files as last seen, and the looks at the disk that bring them up to date.

A watch only says where to look. What changed is always found by comparing the disk with the tree,
so the tree is as right without watches, or after losing events, as it is with them.
"""

import os
import stat
import time
from collections import Counter, defaultdict, deque
from functools import partial
from itertools import islice
from typing import Literal

from lspdeck.config.workspace import home_folder
from lspdeck.model import limits
from lspdeck.workspace.folder import MARKERS, Folder
from lspdeck.workspace.ignore import inherited_rules
from lspdeck.workspace.packages import ENVIRONMENT_MARKERS, Packages
from lspdeck.workspace.paths import is_inside
from lspdeck.workspace.stamps import restamp
from lspdeck.workspace.watches import Watcher

ChangeKind = Literal["created", "modified", "deleted"]

HOME_ENTRIES = 10_000
IGNORED_FOLDER_ENTRIES = 5_000


class Tree:
    def __init__(self, workspace: str, watcher: Watcher, packages: Packages) -> None:
        self.root = Folder(workspace, inherited=inherited_rules(workspace))
        self.folders = {workspace: self.root}
        self.files: list[str] | None = None
        """Kept for whoever lists the files, and forgotten when the list would change."""
        self.truncated: str | None = None
        self.stopped = False
        self._watcher = watcher
        self._packages = packages
        self._holds_home = is_inside(home_folder(), workspace)
        self._limit = HOME_ENTRIES if self._holds_home else limits.WORKSPACE_FILES
        self._entries: Counter[str] = Counter()
        self._changes: dict[str, ChangeKind] = {}
        self._hints: defaultdict[Folder, set[str]] = defaultdict(set)
        self._queue: deque[tuple[Folder, bool]] = deque()
        self._unwatched: set[Folder] = set()
        self._outward_links: set[tuple[Folder, str]] = set()
        self._inward_links: set[tuple[Folder, str]] = set()

    def distrust(self) -> None:
        self._hints[self.root].add("")

    def follows(self, folder: Folder, name: str) -> bool:
        """Whether a file of this name is known, or would be noticed."""
        has_room = folder.whole and self._entries[folder.zone] < self._room(folder)
        return name in folder.files or (has_room and not folder.foreign and not self._passes_over(name))

    def update(self) -> dict[str, ChangeKind]:
        """Look wherever something may have changed, and return what did."""
        # No event tells of a renamed parent, nor of a deleted folder that some process still stands in.
        status = _status(self.root.path)
        if (status and status.st_ino) != self.root.inode:
            self.distrust()
        eventful = bool(self._hints or self._unwatched)
        self._queue.extend((folder, False) for folder in self._unwatched)
        hints, self._hints = self._hints, defaultdict(set)
        for folder, names in hints.items():
            self._follow(folder, names)
        self._work()
        # A link's folder hears nothing of its target.
        for folder, name in [*self._outward_links, *(self._inward_links if eventful else ())]:
            if name in folder.links:
                self._look(folder, name, deep=False)
        self._work()
        changes, self._changes = self._changes, {}
        return changes

    def _follow(self, folder: Folder, names: set[str]) -> None:
        if self.folders.get(folder.path) is not folder:
            return
        if "" in names or not MARKERS.isdisjoint(names):
            self._scan(folder, deep="" in names)
        if not folder.foreign:
            for name in names - {""}:
                self._look(folder, name, deep=True, touched=True)

    def _work(self) -> None:
        """Breadth first, so that a limit leaves out the deepest folders."""
        while self._queue and not self.stopped:
            folder, deep = self._queue.popleft()
            if self.folders.get(folder.path) is folder:
                self._scan(folder, deep)

    def _scan(self, folder: Folder, deep: bool) -> None:
        """Look at every entry; when `deep`, or when the folder is another than before, below them too."""
        status = _status(folder.path)
        inode = status and status.st_ino
        deep, folder.inode = deep or inode != folder.inode, inode
        if deep:
            self._packages.doubt_below(folder.path)
        if deep or folder.watch is None:
            self._watch(folder)
        names = _names(folder.path, self._room(folder) + 1)
        rules = folder.rules_given(names)
        if rules != folder.rules:
            deep, folder.rules, folder.listed, self.files = True, rules, None, None
        folder.foreign = folder is not self.root and folder.is_foreign_given(names)
        if folder.foreign and not ENVIRONMENT_MARKERS.isdisjoint(names):
            self._packages.add(folder.path)
        names = set() if folder.foreign else names
        for name in {*folder.files, *folder.children, *folder.links} - names:
            self._forget(folder, name)
        folder.whole = True
        for name in names:
            self._look(folder, name, deep)

    def _watch(self, folder: Folder) -> None:
        earlier, folder.watch = folder.watch, self._watcher.watch(folder.path, partial(self._hint, folder))
        self._watcher.release(earlier)
        if folder.watch is None:
            self._unwatched.add(folder)
        else:
            self._unwatched.discard(folder)

    def _hint(self, folder: Folder, name: str) -> None:
        self._hints[folder].add(name)

    def _look(self, folder: Folder, name: str, deep: bool, touched: bool = False) -> None:
        if self._passes_over(name):
            return
        path, asked_at = folder.path_of(name), time.time_ns()
        status = _status(path, follow=False)
        if name == "node_modules":
            self._packages.add(path)
        if status is None:
            self._forget(folder, name)
            return
        if not folder.knows(name) and self._entries[folder.zone] >= self._room(folder):
            self._leave_out(folder)
            return
        is_link = stat.S_ISLNK(status.st_mode)
        if is_link or name in folder.links:
            self._set_link(folder, name, is_link)
            status = _status(path) or status
        if stat.S_ISREG(status.st_mode):
            self._forget_child(folder, name)
            old = folder.files.get(name)
            folder.files[name], changed = restamp(path, status, asked_at, old)
            if old is None:
                self._count(folder, name, "created")
            elif changed or touched:
                self._changes.setdefault(path, "modified")
            return
        self._forget_file(folder, name)
        zone = folder.zone_of(name, is_link) if stat.S_ISDIR(status.st_mode) else None
        # Each zone has a limit of its own, and a home folder can hold any number of them.
        if zone is None or (zone and self._holds_home):
            self._forget_child(folder, name)
        else:
            self._enter(folder, name, zone, is_link, deep, status.st_ino)

    def _enter(self, folder: Folder, name: str, zone: str, is_link: bool, deep: bool, inode: int) -> None:
        child, linked = folder.children.get(name), folder.linked or is_link
        if child is None:
            child = folder.children[name] = Folder(folder.path_of(name), zone)
            self.folders[child.path] = child
            self._entries[folder.zone] += 1
        elif child.zone != zone:
            self._entries[child.zone] -= len(child.files) + len(child.children)
            self._entries[zone] += len(child.files) + len(child.children)
            deep, child.zone, self.files = True, zone, None
        if deep or (inode, linked) != (child.inode, child.linked):
            child.inherited, child.linked = folder.rules, linked
            self._queue.append((child, True))

    def _set_link(self, folder: Folder, name: str, is_link: bool) -> None:
        if is_link != (name in folder.links):
            folder.links ^= {name}
            folder.listed = self.files = None
        self._outward_links.discard((folder, name))
        self._inward_links.discard((folder, name))
        if is_link:
            home = self.folders.get(os.path.dirname(folder.target_of(name)))
            inward = home is not None and not home.foreign
            (self._inward_links if inward else self._outward_links).add((folder, name))

    def _forget(self, folder: Folder, name: str) -> None:
        self._forget_file(folder, name)
        self._forget_child(folder, name)
        self._set_link(folder, name, False)

    def _forget_file(self, folder: Folder, name: str) -> None:
        if folder.files.pop(name, None) is not None:
            self._count(folder, name, "deleted")

    def _forget_child(self, parent: Folder, name: str) -> None:
        if name not in parent.children:
            return
        self._entries[parent.zone] -= 1
        pending = [parent.children.pop(name)]
        while pending:
            folder = pending.pop()
            del self.folders[folder.path]
            self._unwatched.discard(folder)
            self._watcher.release(folder.watch)
            self._packages.doubt_below(folder.path)
            self._entries[folder.zone] -= len(folder.children)
            pending.extend(folder.children.values())
            folder.children.clear()
            for entry in [*folder.files, *folder.links]:
                self._forget(folder, entry)

    def _count(self, folder: Folder, name: str, change: Literal["created", "deleted"]) -> None:
        self._entries[folder.zone] += 1 if change == "created" else -1
        folder.listed = None
        if not folder.zone:
            self.files = None
        path = folder.path_of(name)
        match self._changes.pop(path, None), change:
            case "deleted", "created":
                self._changes[path] = "modified"
            case "created", "deleted":
                pass
            case _:
                self._changes[path] = change

    def _passes_over(self, name: str) -> bool:
        """A home folder keeps the state of programs, ours among them, in `Library` and hidden folders."""
        return name == ".git" or (self._holds_home and (name.startswith(".") or name == "Library"))

    def _room(self, folder: Folder) -> int:
        return IGNORED_FOLDER_ENTRIES if folder.zone else self._limit

    def _leave_out(self, folder: Folder) -> None:
        folder.whole = False
        if not folder.zone:
            what = "holds the home folder" if self._holds_home else "is very large"
            self.truncated = (
                f"the workspace {what}, so only {self._limit:,} of its files and folders are followed;"
                " open a project's own folder instead"
            )


def _status(path: str, follow: bool = True) -> os.stat_result | None:
    try:
        return os.stat(path, follow_symlinks=follow)
    except OSError:
        return None


def _names(folder: str, limit: int) -> set[str]:
    try:
        with os.scandir(folder) as entries:
            return {entry.name for entry in islice(entries, limit)}
    except OSError:
        return set()
