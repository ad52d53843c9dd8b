"""How far an edit reaches.

A changed statement taints the names that it declares. A file that imports the edited one, however
indirectly, is affected when it uses a tainted name, and each of its own statements that shows one is
tainted in turn. That follows a type through wrappers and re-exports, and stops where a signature hides it.
"""

import re
from collections import Counter
from collections.abc import Iterable

from lspdeck.engine.changes.history import Edit
from lspdeck.engine.changes.importers import Importers, imports_of
from lspdeck.engine.changes.surface import Statement, surface
from lspdeck.engine.dialects import dialect_of
from lspdeck.engine.disk import Disk
from lspdeck.engine.turns import in_turns
from lspdeck.workspace.text import WORD, Source, find_word

_RENAMED = re.compile(r"([\w$]+)(?:\s+as\s+|\s*:\s*)([\w$]+)")
_FEW_NAMES = 20


async def affected_files(disk: Disk, importers: Importers, edits: Iterable[Edit]) -> list[str]:
    """The files whose diagnostics these edits may have changed, the nearest first."""
    spread = _Spread(disk, importers)
    sources = []
    async for edit in in_turns(edits):
        if not dialect_of(edit.path).is_data and spread.begin(edit):
            sources.append(edit.path)
            await spread.follow_whole_modules(edit.path)
    if sources:
        await spread.run({*sources, *await importers.closure(sources)})
    return list(spread.affected)


class _Spread:
    def __init__(self, disk: Disk, importers: Importers) -> None:
        self.affected: dict[str, None] = {}
        self._disk = disk
        self._importers = importers
        self._names: set[str] = set()
        self._wholly_changed: set[str] = set()
        """Files that reach every importer, whatever names it uses."""

    def begin(self, edit: Edit) -> bool:
        """Taint what the edit changed, and say whether that is anything."""
        before, now = (surface(source) if source else () for source in (edit.before, edit.now))
        if edit.before and edit.now and before == now:
            return False
        removed, added = Counter(before) - Counter(now), Counter(now) - Counter(before)
        # With nothing removed or added, the order has changed, which decides between two of one name.
        for statement in [*removed, *added] or [
            old for old, new in zip(before, now, strict=False) if old != new
        ]:
            self._taint(edit.path, statement, statement.declared)
        if edit.before is None or edit.now is None:
            self._wholly_changed.add(edit.path)
        return True

    async def run(self, paths: set[str]) -> None:
        searched: set[str] = set()
        followed: set[str] = set()
        ordered = sorted(paths)
        while self._names - searched or self._wholly_changed - followed:
            for path in self._wholly_changed - followed:
                followed.add(path)
                await self._follow_importers(path)
            names = self._names - searched
            searched |= names
            async for path in in_turns(ordered if names else ()):
                if (source := self._disk.read(path)) and _mentions(source, names):
                    self.affected[path] = None
                    self._pass_on(source, names)

    async def follow_whole_modules(self, path: str) -> None:
        """An importer that passes the module around depends on all its names without showing any."""
        module_names = self._importers.names_of(path)
        async for importer in in_turns(await self._importers.direct(path)):
            source = self._disk.read(importer)
            for use in dialect_of(importer).module_as_value.finditer(source.text) if source else ():
                if not module_names.isdisjoint(WORD.findall(use[0].lower())):
                    self._names.add(use[1])

    async def _follow_importers(self, path: str) -> None:
        module_names = self._importers.names_of(path)
        async for importer in in_turns(sorted(await self._importers.direct(path))):
            if (source := self._disk.read(importer)) is None:
                continue
            self.affected[importer] = None
            dialect = dialect_of(importer)
            if dialect.nameless.match(""):
                self._wholly_changed.add(importer)
                continue
            for names, statement in imports_of(source):
                if names & module_names:
                    bound = re.sub(r"""(['"]).*\1|^from\s+\S+""", "", statement)
                    self._names |= set(WORD.findall(bound)) - dialect.keywords or module_names
                    if dialect.nameless.search(statement):
                        self._wholly_changed.add(importer)
                    # A dynamic import or a `require` binds its names elsewhere in its statement.
                    for enclosing in surface(source):
                        if not enclosing.is_import and statement in enclosing.text:
                            self._taint(importer, enclosing, enclosing.declared)

    def _pass_on(self, source: Source, names: set[str]) -> None:
        for statement in surface(source):
            if not statement.words.isdisjoint(names):
                renamed = (new for old, new in _RENAMED.findall(statement.text) if old in names)
                self._taint(source.path, statement, renamed if statement.is_import else statement.declared)

    def _taint(self, path: str, statement: Statement, names: Iterable[str]) -> None:
        self._names.update(names)
        if statement.is_nameless:
            self._wholly_changed.add(path)


def _mentions(source: Source, names: set[str]) -> bool:
    if len(names) > _FEW_NAMES:
        return not names.isdisjoint(WORD.findall(source.text))
    return any(find_word(source.text, name) is not None for name in names)
