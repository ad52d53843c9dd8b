"""How far an edit reaches.

A changed statement taints the names that it declares. A file that imports the edited one, however
indirectly, is affected when it uses a tainted name, and each of its own statements that shows one is
tainted in turn. That follows a type through wrappers and re-exports, and stops where a signature hides it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

from lspdeck.engine.changes.history import Edit
from lspdeck.engine.changes.importers import Importers, imports_of
from lspdeck.engine.changes.surface import Statement, surface
from lspdeck.engine.dialects import dialect_of
from lspdeck.engine.disk import Disk
from lspdeck.engine.turns import in_turns
from lspdeck.workspace.text import WORD, Source

_RENAMED = re.compile(r"([\w$]+)(?:\s+as\s+|\s*:\s*)([\w$]+)")
_PARAMETER = re.compile(r"[^,\s][^,]*")
_TYPE_VARIABLE = re.compile(r"\b_?[A-Z]\w*")
_FEW_NAMES = 20


class _Taint(NamedTuple):
    name: str
    home: str
    """The file that binds the name."""
    kind: Literal["name", "member"]
    breaks_only_calls: bool = False
    """A function with new parameters and the same result: a call may break, but passes nothing on."""


async def affected_files(disk: Disk, importers: Importers, edits: Iterable[Edit]) -> list[str]:
    """The files whose diagnostics these edits may have changed, the nearest first."""
    spread = _Spread(disk, importers)
    sources = [
        edit.path
        async for edit in in_turns(edits)
        if not dialect_of(edit.path).is_data and await spread.begin(edit)
    ]
    if sources:
        await spread.run(sorted({*sources, *await importers.closure(sources)}))
    return list(spread.affected)


class _Spread:
    def __init__(self, disk: Disk, importers: Importers) -> None:
        self.affected: dict[str, None] = {}
        self._disk = disk
        self._importers = importers
        self._taints: set[_Taint] = set()
        self._wholly_changed: set[str] = set()
        """Files that reach every importer, whatever names it uses."""

    async def begin(self, edit: Edit) -> bool:
        """Taint what the edit changed, and say whether that is anything."""
        before, now = (surface(source) if source else () for source in (edit.before, edit.now))
        if edit.before and edit.now and before == now:
            return False
        versions = defaultdict(list)
        removed, added = Counter(before) - Counter(now), Counter(now) - Counter(before)
        # With nothing removed or added, the order has changed, which decides between two of one name.
        for statement in [*removed, *added] or {*before} - {
            a for a, b in zip(before, now, strict=False) if a == b
        }:
            versions[statement.names, statement.owner].append(statement)
        for (_, owner), statements in versions.items():
            for statement in statements:
                self._taint(edit.path, statement, _only_parameters_differ(statements))
            if owner:
                # The type may no longer fit an interface, in a file that never names the member.
                self._taints.add(_Taint(owner, edit.path, "name"))
        if edit.before is None or edit.now is None:
            self._wholly_changed.add(edit.path)
        await self._follow_modules_as_values(edit.path)
        return True

    async def run(self, paths: list[str]) -> None:
        searched: set[_Taint] = set()
        followed: set[str] = set()
        while self._taints - searched or self._wholly_changed - followed:
            for path in self._wholly_changed - followed:
                followed.add(path)
                await self._follow_importers(path)
            by_name = defaultdict(list)
            for taint in self._taints - searched:
                by_name[taint.name].append(taint)
            searched |= self._taints
            async for path in in_turns(paths if by_name else ()):
                if source := self._disk.read(path):
                    mentioned = _mentioned(source, by_name.keys())
                    self._use(source, [taint for name in mentioned for taint in by_name[name]])

    def _use(self, source: Source, mentioned: list[_Taint]) -> None:
        taints = [taint for taint in mentioned if self._can_see(source, taint)]
        if not taints:
            return
        self.affected[source.path] = None
        for statement in surface(source):
            shown = {
                taint.name for taint in taints if taint.name in statement.words and _shows(statement, taint)
            }
            if shown and statement.is_import:
                renamed = (new for old, new in _RENAMED.findall(statement.text) if old in shown)
                statement = statement._replace(names=frozenset(renamed))
            if shown:
                self._taint(source.path, statement)

    def _can_see(self, source: Source, taint: _Taint) -> bool:
        """Whether the word in this file can mean the tainted thing, rather than a local of the same name."""
        dialect, home = dialect_of(source.path), self._disk.read(taint.home)
        if (
            taint.kind == "member"
            or source.path == taint.home
            or dialect.imports is None
            or dialect.shares_folder
        ):
            return True
        if home is None or dialect.is_global.match(home.text) or f".{taint.name}" in source.text:
            return True
        return any(
            statement.is_nameless or (taint.name in statement.words and _binds(statement))
            for statement in surface(source)
        ) or any(taint.name in text or "*" in text for _, text in imports_of(source))

    async def _follow_modules_as_values(self, path: str) -> None:
        """An importer that passes the module around depends on all its names without showing any."""
        if not dialect_of(path).module_as_value:
            return
        module_names = self._importers.names_of(path)
        async for importer in in_turns(await self._importers.direct(path)):
            source, pattern = self._disk.read(importer), dialect_of(importer).module_as_value
            for use in pattern.finditer(source.text) if source and pattern else ():
                if not module_names.isdisjoint(WORD.findall(use[0].lower())):
                    self._taints.add(_Taint(use[1], importer, "name"))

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
            for names, text in imports_of(source):
                if names & module_names:
                    bound = set(WORD.findall(re.sub(r"""(['"]).*\1|^from\s+\S+""", "", text)))
                    for name in {
                        word for word in bound if not dialect.keyword.fullmatch(word)
                    } or module_names:
                        self._taints.add(_Taint(name, importer, "name"))
                    if dialect.nameless.search(text):
                        self._wholly_changed.add(importer)
                    # A dynamic import or a `require` binds its names elsewhere in its statement.
                    for statement in surface(source):
                        if not statement.is_import and text in statement.text:
                            self._taint(importer, statement)

    def _taint(self, path: str, statement: Statement, breaks_only_calls: bool = False) -> None:
        for name in statement.names:
            is_member = statement.owner not in (None, name)
            self._taints.add(_Taint(name, path, "member" if is_member else "name", breaks_only_calls))
        if statement.is_nameless:
            self._wholly_changed.add(path)


def _binds(statement: Statement) -> bool:
    return statement.is_import or "require" in statement.text or "import" in statement.text


def _shows(statement: Statement, taint: _Taint) -> bool:
    """Whether a statement that has the word uses it in a way that its own type can depend on."""
    name = re.escape(taint.name)
    use = (
        rf"\.{name}|[{{,]\s*{name}(?=\s*[,:}}].*=)|['\"]{name}"
        if taint.kind == "member"
        else rf"(?<![\w$]){name}"
    )
    unless = r"[\w$(<\[]" if taint.breaks_only_calls else r"[\w$]"
    return re.search(rf"(?:{use})(?!{unless})", statement.text) is not None


def _only_parameters_differ(versions: list[Statement]) -> bool:
    match [version.signature for version in versions]:
        case [(start, old, result), (new_start, new, new_result)] if (start, result) == (
            new_start,
            new_result,
        ):
            # A type variable in the result takes its meaning from the parameters.
            changed = " ".join(set(_PARAMETER.findall(old)) ^ set(_PARAMETER.findall(new)))
            return set(WORD.findall(result)).isdisjoint(_TYPE_VARIABLE.findall(changed))
    return False


def _mentioned(source: Source, names: Iterable[str]) -> set[str]:
    wanted = set(names)
    if len(wanted) <= _FEW_NAMES:
        wanted = {name for name in wanted if name in source.text}
    return wanted and wanted.intersection(WORD.findall(source.text))
