"""The workspace's source files, sorted by who serves them, and kept so at a cost that follows the changes."""

import asyncio
import os
from collections import defaultdict
from collections.abc import Callable
from fnmatch import fnmatch
from typing import NamedTuple

from lspdeck.config.settings import Settings
from lspdeck.engine.languages.dialects import dialect_of, language_of
from lspdeck.engine.languages.scopes import project_of
from lspdeck.engine.parts.disk import Disk
from lspdeck.engine.turns import in_turns
from lspdeck.routing.choice import choose, matching_ranks
from lspdeck.routing.facts import Facts
from lspdeck.workspace.feed import Batch


class Territory(NamedTuple):
    language: str
    """The name of the files' dialect, or their extension."""
    server: str | None
    """None for files of a known type that have no server."""
    root: str | None
    project: str | None
    """None for files that the server searches only while they are open."""


def territory_of(facts: Facts, path: str) -> Territory | None:
    """None for a file of a type that no server takes."""
    if not matching_ranks(facts, os.path.basename(path)):
        return None
    if (main := choose(facts, path).main) is None:
        return Territory(language_of(path), None, None, None)
    return Territory(language_of(path), main.spec.id, main.root, project_of(facts, main, path))


class Territories:
    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._files: dict[Territory, set[str]] = defaultdict(set)
        self._territory: dict[str, Territory] = {}
        self._settings: Settings | None = None
        self._shaping: set[str] = set()
        self._unsorted: set[str] = set()
        self._sorting = asyncio.Lock()
        disk.listeners.append(self._note)

    async def of(self, facts: Facts, wanted: Callable[[Territory], bool]) -> dict[Territory, set[str]]:
        """The wanted territories with their files. Do not change the sets."""
        async with self._sorting:
            if facts.settings is not self._settings:
                self._start_over(facts.settings)
            await self._sort(facts)
            # Installs, failures and each caller's PATH change routes with no sign on the disk.
            samples = ((key, next(iter(paths))) for key, paths in self._files.items() if wanted(key))
            if any(_server_and_root(facts, path) != (key.server, key.root) for key, path in samples):
                self._start_over(facts.settings)
                await self._sort(facts)
        return {key: paths for key, paths in self._files.items() if wanted(key)}

    def get(self, path: str) -> Territory | None:
        """As of the last call of `of`."""
        return self._territory.get(path)

    def _start_over(self, settings: Settings) -> None:
        self._settings = settings
        self._files, self._territory = defaultdict(set), {}
        self._unsorted = set(self._disk.feed.files())
        specs = settings.servers.values()
        self._shaping = {
            os.path.basename(name) for spec in specs for name in (*spec.root_markers, *spec.restart_on)
        }
        self._shaping.add(".gitignore")

    async def _sort(self, facts: Facts) -> None:
        async for path in in_turns(list(self._unsorted)):
            territory = territory_of(facts, path) if path in self._unsorted else None
            if territory and territory.project and self._is_passed_over(path):
                territory = territory._replace(project=None)
            if territory != self._territory.get(path):
                self._remove(path)
            self._unsorted.discard(path)
            if territory:
                self._territory[path] = territory
                self._files[territory].add(path)

    def _is_passed_over(self, path: str) -> bool:
        """Servers that list a project skip, without a word, `A.PY` and files that are not UTF-8."""
        if dialect_of(path).is_data:
            return False
        extension, source = os.path.splitext(path)[1], self._disk.read(path)
        return extension != extension.lower() or (source is not None and not source.is_utf_8)

    def _note(self, batch: Batch) -> None:
        if self._settings is None:
            return
        names = {os.path.basename(path) for path in batch.changes}
        globs = [pattern for pattern in self._shaping if "*" in pattern]
        if (
            batch.packages
            or names & self._shaping
            or any(fnmatch(name, glob) for glob in globs for name in names)
        ):
            self._settings = None
            return
        for path, change in batch.changes.items():
            if change == "deleted":
                self._remove(path)
            elif not self._disk.feed.is_ignored(path):
                self._unsorted.add(path)

    def _remove(self, path: str) -> None:
        self._unsorted.discard(path)
        if territory := self._territory.pop(path, None):
            self._files[territory].discard(path)
            if not self._files[territory]:
                del self._files[territory]


def _server_and_root(facts: Facts, path: str) -> tuple[str | None, str | None]:
    main = choose(facts, path).main
    return (main.spec.id, main.root) if main else (None, None)
