"""Who may import whom, by the last name in each import. It finds too many importers rather than too few."""

import asyncio
import os
import re
from collections import defaultdict
from collections.abc import Iterable

from lspdeck.engine.languages.dialects import dialect_of, language_of
from lspdeck.engine.languages.imports import imports_of, last_name
from lspdeck.engine.parts.disk import Disk
from lspdeck.engine.turns import in_turns
from lspdeck.workspace.feed import Batch
from lspdeck.workspace.text import Source

_KEPT_CLOSURES = 16
_MANIFEST = re.compile(r"(package|[tj]sconfig.*)\.json|go\.mod")
_ALIAS = re.compile(r'"(?P<alias>[^"]+)"\s*:\s*\[?\s*"(?P<target>[^"]+)"')
_OWN_NAME = re.compile(r'"name"\s*:\s*"([^"]+)"|^module\s+(\S+)', re.MULTILINE)


class _Index:
    """The imports of one language's files."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.unread = set(paths)
        self.imported: dict[str, set[str]] = {}
        self.importers: dict[str, set[str]] = defaultdict(set)
        self.globals: set[str] = set()
        self.closures: dict[str, set[str]] = {}
        """For the files asked about since an import last changed."""
        self.by_folder: dict[str, set[str]] = defaultdict(set)

    def update(self, path: str, source: Source | None) -> None:
        imported = {name for names, _ in imports_of(source) for name in names} if source else None
        is_global = bool(source and dialect_of(path).is_global.match(source.text))
        if (imported, is_global) == (self.imported.get(path), path in self.globals):
            return
        self.closures.clear()
        for name in self.imported.pop(path, ()):
            self.importers[name].discard(path)
        for group in (self.globals, self.by_folder[os.path.dirname(path)]):
            group.discard(path)
        if imported is not None:
            self.imported[path] = imported
            self.by_folder[os.path.dirname(path)].add(path)
            self.globals.update([path] if is_global else [])
            for name in imported:
                self.importers[name].add(path)


class Importers:
    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._indexes: dict[str, _Index] = {}
        self._manifests: set[str] | None = None
        self._aliases: dict[str, set[str]] | None = None
        self._reading = asyncio.Lock()
        disk.listeners.append(self._note)

    async def closure(self, paths: Iterable[str]) -> set[str]:
        """The files that import these, or import those that do."""
        found: set[str] = set()
        for path in paths:
            if path not in found and not dialect_of(path).is_data:
                found |= await self._closure(await self._index(language_of(path)), path)
        return found

    async def direct(self, path: str) -> set[str]:
        return set() if dialect_of(path).is_data else self._direct(await self._index(language_of(path)), path)

    async def take_as_global(self, path: str) -> None:
        """Until it next changes, count every file as an importer of this one."""
        index = await self._index(language_of(path))
        index.globals.add(path)
        index.closures.clear()

    async def _closure(self, index: _Index, start: str) -> set[str]:
        if start in index.closures:
            return index.closures[start]
        found, waiting, clock = set[str](), {start}, self._disk.clock
        while waiting and len(found) < len(index.imported):
            importers: set[str] = set()
            async for path in in_turns(waiting):
                importers |= self._direct(index, path)
            waiting = importers - found
            found |= importers
        if clock == self._disk.clock:
            if len(index.closures) >= _KEPT_CLOSURES:
                index.closures.clear()
            index.closures[start] = found
        return found

    def _direct(self, index: _Index, path: str) -> set[str]:
        dialect = dialect_of(path)
        if dialect.imports is None or path in index.globals:
            return index.imported.keys() - {path}
        found = {importer for name in self.names_of(path) for importer in index.importers.get(name, ())}
        neighbours = index.by_folder[os.path.dirname(path)] if dialect.shares_folder else set()
        return (found | neighbours) - {path}

    def names_of(self, path: str) -> set[str]:
        """The last names under which a file can be imported."""
        dialect = dialect_of(path)
        stem, folder = last_name(path), os.path.dirname(path)
        names = {last_name(folder)} if dialect.shares_folder else {stem}
        if stem in dialect.index_names:
            names.add(last_name(folder))
        if dialect.name != "python":
            aliases = self._read_aliases()
            names |= {alias for name in names for alias in aliases.get(name, ())}
        return names

    async def _index(self, language: str) -> _Index:
        if language not in self._indexes:
            self._indexes[language] = _Index(
                path for path in self._disk.feed.files() if language_of(path) == language
            )
        index = self._indexes[language]
        if index.unread:
            async with self._reading:
                async for path in in_turns(list(index.unread)):
                    index.unread.discard(path)
                    index.update(path, self._disk.read(path))
        return index

    def _read_aliases(self) -> dict[str, set[str]]:
        """Other names that manifests give to files and folders: packages, modules and path aliases."""
        if self._manifests is None:
            self._manifests = {path for path in self._disk.feed.files() if _is_manifest(path)}
        if self._aliases is None:
            self._aliases = defaultdict(set)
            for source in filter(None, map(self._disk.read, self._manifests)):
                own = _OWN_NAME.search(source.text)
                package = {last_name(own[1] or own[2])} if own else set()
                for name in (last_name(os.path.dirname(source.path)), "index"):
                    self._aliases[name] |= package
                for entry in _ALIAS.finditer(source.text):
                    if "/" in entry["target"] and " " not in entry["target"]:
                        self._aliases[last_name(entry["target"])] |= {last_name(entry["alias"]), *package}
        return self._aliases

    def _note(self, batch: Batch) -> None:
        for path in batch.changes if self._indexes else ():
            if self._disk.feed.is_ignored(path):
                continue
            if index := self._indexes.get(language_of(path)):
                index.unread.add(path)
            if self._manifests is not None and _is_manifest(path):
                self._manifests.add(path)
                self._aliases = None
                for index in self._indexes.values():
                    index.closures.clear()


def _is_manifest(path: str) -> bool:
    return _MANIFEST.fullmatch(os.path.basename(path)) is not None
