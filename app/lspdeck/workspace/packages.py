"""Noticing that packages were installed or removed, without following the files inside them."""

import glob
import os
from contextlib import suppress
from dataclasses import dataclass, field

from lspdeck.workspace.stamps import summary
from lspdeck.workspace.watches import Watch, Watcher

# Other hidden entries are caches. These are written last, when npm, pnpm or Yarn has finished.
_RECEIPTS = frozenset({".package-lock.json", ".modules.yaml", ".yarn-integrity", ".yarn-state.yml"})

ENVIRONMENT_MARKERS = frozenset({"pyvenv.cfg", "conda-meta"})

_Installed = dict[str, int]


@dataclass(slots=True, eq=False)
class _Store:
    installed: dict[str, _Installed] = field(default_factory=dict)
    """By package folder."""
    watches: list[Watch | None] = field(default_factory=list)


class Packages:
    """Stores of packages. A store is a package folder, or a virtualenv, which stands for its own."""

    def __init__(self, watcher: Watcher) -> None:
        self._watcher = watcher
        self._stores: dict[str, _Store] = {}
        self._pinned: set[str] = set()
        self._due: set[str] = set()

    def add(self, store: str) -> None:
        """Follow a store that the tree has found. What it holds counts as news."""
        self._stores.setdefault(store, _Store())
        self._due.add(store)

    def pin(self, store: str) -> None:
        """Follow a store from now on, wherever it lies and whether or not it exists."""
        self._pinned.add(store)
        if store not in self._stores:
            self._stores[store] = _Store()
            self._survey(store)

    def drain(self) -> set[str]:
        """The package folders that changed."""
        due, self._due = self._due, set()
        return {folder for store in due for folder in self._survey(store)}

    def doubt_below(self, folder: str) -> None:
        """The folder may have moved, taking a store and its watch along without an event."""
        self._due.update(self._stores.keys() & {folder, os.path.join(folder, "node_modules")})

    def distrust(self) -> None:
        self._due.update(self._stores)

    def _survey(self, path: str) -> set[str]:
        store = self._stores[path]
        before, stale_watches, store.watches = store.installed, store.watches, []
        store.installed = {folder: self._list(path, folder) for folder in _package_folders(path)}
        for watch in stale_watches:
            self._watcher.release(watch)
        if not store.watches or None in store.watches:
            if path in self._pinned or os.path.isdir(path):
                self._due.add(path)
            else:
                del self._stores[path]
        after = store.installed
        return {folder for folder in {*before, *after} if before.get(folder, {}) != after.get(folder, {})}

    def _list(self, store: str, folder: str) -> _Installed:
        def on_news(name: str) -> None:
            if _is_package(name):
                self._due.add(store)

        self._stores[store].watches.append(self._watcher.watch(folder, on_news))
        installed: _Installed = {}
        with suppress(OSError), os.scandir(folder) as entries:
            for entry in entries:
                if entry.name.startswith("@") and entry.is_dir(follow_symlinks=False):
                    installed |= self._list(store, entry.path)
                elif _is_package(entry.name):
                    installed[entry.path] = _version(entry)
        return installed


def _package_folders(store: str) -> list[str]:
    if _is_environment(store):
        found = glob.glob(os.path.join(glob.escape(store), "lib", "*", "site-packages"))
        return [os.path.realpath(folder) for folder in found]
    return [store]


def _is_environment(folder: str) -> bool:
    return any(os.path.lexists(os.path.join(folder, marker)) for marker in ENVIRONMENT_MARKERS)


def _is_package(name: str) -> bool:
    return name in _RECEIPTS or not (name.startswith(".") or name == "__pycache__")


def _version(entry: os.DirEntry[str]) -> int:
    """Changes on a reinstall. A folder's own times would also change when a cache appears in it."""
    manifest = "RECORD" if entry.name.endswith(".dist-info") else "package.json"
    try:
        return summary(os.stat(os.path.join(entry.path, manifest) if entry.is_dir() else entry.path))
    except OSError:
        return 0
