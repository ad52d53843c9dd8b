"""How far an edit reaches.

A changed statement taints the names that it declares. A file that imports the edited one, however
indirectly, is affected when it uses a tainted name, and each of its own statements that shows one is
tainted in turn. That follows a type through wrappers and re-exports, and stops where a signature hides it,
or where the server infers the same type as before.
"""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

from lspdeck.engine.changes.history import Revision
from lspdeck.engine.changes.inference import Doubt, Infer
from lspdeck.engine.languages.dialects import dialect_of
from lspdeck.engine.languages.imports import imports_of
from lspdeck.engine.languages.surface import Statement, surface
from lspdeck.engine.parts.disk import Disk
from lspdeck.engine.parts.importers import Importers
from lspdeck.engine.turns import in_turns
from lspdeck.workspace.text import WORD, Source, find_word

_RENAMED = re.compile(r"([\w$]+)(?:\s+as\s+|\s*:\s*)([\w$]+)")
_PARAMETER = re.compile(r"[^,\s][^,]*")
_TYPE_VARIABLE = re.compile(r"\b_?[A-Z]\w*")
_RETURN = re.compile(r"\breturn\b.*")
# Past this many affected files, working out which importers follow costs more than it saves.
_MOST_TO_TRACE = 150
_FEW_NAMES = 20


class _Taint(NamedTuple):
    name: str
    home: str
    """The file that binds the name."""
    kind: Literal["name", "member"]
    breaks_only_calls: bool = False
    """A function with new parameters and the same result: a call may break, but passes nothing on."""


async def affected_files(
    disk: Disk, importers: Importers, edits: Iterable[Revision], infer: Infer
) -> list[str]:
    """The files whose diagnostics these edits may have changed, the nearest first."""
    spread = _Spread(disk, importers, infer)
    code = [edit for edit in edits if not dialect_of(edit.path).is_data]
    async for edit in in_turns(code):
        spread.begin(edit)
        if _is_global(edit.before) and not _is_global(edit.now):
            await importers.take_as_global(edit.path)
            spread.wholly_changed.add(edit.path)
    await spread.run([edit.path for edit in code])
    return list(spread.affected)


class _Spread:
    def __init__(self, disk: Disk, importers: Importers, infer: Infer) -> None:
        self.affected: dict[str, None] = {}
        self._disk = disk
        self._importers = importers
        self._infer = infer
        self._taints: set[_Taint] = set()
        self.wholly_changed: set[str] = set()
        """Files that reach every importer, whatever names it uses."""
        self._words: dict[str, set[str]] = {}
        self._doubts: list[Doubt] = []
        self._doubted: set[Doubt] = set()
        self._spared: list[tuple[frozenset[str], _Taint]] = []
        """Inferred types that read as before, with their words, any of which may yet turn out tainted."""

    def begin(self, edit: Revision) -> None:
        """Taint what the edit changed."""
        before, now = (surface(source) if source else () for source in (edit.before, edit.now))
        removed, added = Counter(before) - Counter(now), Counter(now) - Counter(before)
        # With nothing removed or added, the order may have changed, which decides between two of one name.
        moved = (old for old, new in zip(before, now, strict=False) if old != new)
        versions = defaultdict(list)
        for statement in [*removed, *added] or moved:
            versions[(statement.signature or [statement.names])[0]].append(statement)
        for statements in versions.values():
            old, new = statements[0], statements[-1]
            if len(statements) == 2 and old in removed and new in added and _keeps_its_result(old, new):
                self._begin_function(edit.path, old, new)
            else:
                for statement in statements:
                    self._taint(edit.path, statement)
                    self._taint_owner(edit.path, statement)
        if edit.before is None or edit.now is None:
            self.wholly_changed.add(edit.path)

    async def run(self, edited: list[str]) -> None:
        await self._settle_doubts()
        origins = {taint.home for taint in self._taints} | self.wholly_changed
        for path in origins:
            await self._follow_modules_as_values(path)
        paths = sorted({*edited, *await self._importers.closure(origins)}) if origins else []
        searched: set[_Taint] = set()
        followed: set[str] = set()
        first_round = set(self._taints)
        while self._taints - searched or self.wholly_changed - followed:
            for path in self.wholly_changed - followed:
                followed.add(path)
                await self._follow_importers(path)
            by_name = defaultdict(list)
            for taint in self._taints - searched:
                by_name[taint.name].append(taint)
            searched |= self._taints
            async for path in in_turns(paths if by_name else ()):
                if source := self._disk.read(path):
                    mentioned = self._mentioned(source, by_name.keys())
                    self._use(source, [taint for name in mentioned for taint in by_name[name]])
                if len(self.affected) > _MOST_TO_TRACE and searched != first_round:
                    self.affected |= dict.fromkeys(paths)
                    return
            await self._settle_doubts()

    def _begin_function(self, path: str, old: Statement, new: Statement) -> None:
        if old.signature != new.signature:
            for name in new.names - {probe.name for probe in new.probes if probe.is_attribute}:
                self._taints.add(_Taint(name, path, _kind(new, name), breaks_only_calls=True))
            self._taint_owner(path, new)
        if old.probes or new.probes:
            self._doubts.append(Doubt(path, old, new))

    async def _settle_doubts(self) -> None:
        """Ask the servers whether the types that they infer from these bodies are what they were."""
        doubts = [doubt for doubt in dict.fromkeys(self._doubts) if doubt not in self._doubted]
        self._doubts = []
        self._doubted.update(doubts)
        for (path, old, new), types in zip(doubts, await self._infer(doubts), strict=True):
            for probe in (*old.probes, *new.probes):
                # A special method is reached through its type.
                name = probe.name if probe.name in old.names | new.names else new.owner or ""
                taint = _Taint(name, path, _kind(new, name))
                if probe.name not in types:
                    self._taints.add(taint)
                    self.wholly_changed.update([path] if new.is_nameless else [])
                    continue
                self._spared.append((types[probe.name], taint))
                # pyright infers an unknown result again at each call, from the arguments.
                if "Unknown" in types[probe.name] and _RETURN.findall(old.text) != _RETURN.findall(new.text):
                    self._taints.add(taint._replace(breaks_only_calls=True))
        changed = {taint.name for taint in self._taints if not taint.breaks_only_calls}
        self._taints.update(taint for words, taint in self._spared if words & changed)

    def _mentioned(self, source: Source, names: Collection[str]) -> set[str]:
        if len(names) <= _FEW_NAMES:
            return {name for name in names if find_word(source.text, name) is not None}
        if source.path not in self._words:
            self._words[source.path] = set(WORD.findall(source.text))
        return self._words[source.path].intersection(names)

    def _use(self, source: Source, mentioned: list[_Taint]) -> None:
        seen = (_as_written_in(source, taint) for taint in mentioned if self._can_see(source, taint))
        taints = [taint for taint in seen if taint]
        if not taints:
            return
        self.affected[source.path] = None
        for statement in surface(source):
            shown = [
                taint for taint in taints if taint.name in statement.words and _shows(statement.text, taint)
            ]
            # A list of exports shows a name without depending on it.
            if not shown or "__all__" in statement.names:
                continue
            header = "".join(statement.signature or ())
            if statement.is_import:
                names = {taint.name for taint in shown}
                renamed = (new for old, new in _RENAMED.findall(statement.text) if old in names)
                self._taint(source.path, statement._replace(names=frozenset(renamed)))
            elif statement.probes and not (
                statement.is_nameless or any(_shows(header, one) for one in shown)
            ):
                self._doubts.append(Doubt(source.path, statement, statement))
            else:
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
        if home is None or _is_global(home) or f".{taint.name}" in source.text:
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
                self.wholly_changed.add(importer)
                continue
            for names, text in imports_of(source):
                if names & module_names:
                    bound = set(WORD.findall(re.sub(r"""(['"]).*\1|^from\s+\S+""", "", text)))
                    for name in {
                        word for word in bound if not dialect.keyword.fullmatch(word)
                    } or module_names:
                        self._taints.add(_Taint(name, importer, "name"))
                    if dialect.nameless.search(text):
                        self.wholly_changed.add(importer)
                    # A dynamic import or a `require` binds its names elsewhere in its statement.
                    for statement in surface(source):
                        if not statement.is_import and text in statement.text:
                            self._taint(importer, statement)

    def _taint(self, path: str, statement: Statement) -> None:
        self._taints.update(_Taint(name, path, _kind(statement, name)) for name in statement.names)
        if statement.is_nameless:
            self.wholly_changed.add(path)

    def _taint_owner(self, path: str, statement: Statement) -> None:
        """A changed member's type may no longer fit an interface, in a file that never names the member."""
        if statement.owner and statement.owner not in statement.names:
            is_shallow = statement.signature is not None and dialect_of(path).is_nominal
            self._taints.add(_Taint(statement.owner, path, "name", is_shallow))


def _as_written_in(source: Source, taint: _Taint) -> _Taint | None:
    """Another folder's name stands only after a dot, as a member does. None when it stands nowhere so."""
    unqualified = dialect_of(source.path).unqualified_import
    is_neighbour = os.path.dirname(source.path) == os.path.dirname(taint.home)
    if not unqualified or taint.kind == "member" or is_neighbour or unqualified.search(source.text):
        return taint
    return (
        taint._replace(kind="member") if re.search(rf"\.\s*{re.escape(taint.name)}\b", source.text) else None
    )


def _is_global(source: Source | None) -> bool:
    return source is not None and dialect_of(source.path).is_global.match(source.text) is not None


def _kind(statement: Statement, name: str) -> Literal["name", "member"]:
    return "name" if statement.owner in (None, name) else "member"


def _binds(statement: Statement) -> bool:
    return statement.is_import or "require" in statement.text or "import" in statement.text


def _shows(text: str, taint: _Taint) -> bool:
    """Whether a statement uses the name in a way that its own type can depend on."""
    name = re.escape(taint.name)
    use = (
        rf"\.\s*{name}|[{{,]\s*{name}(?=\s*[,:}}].*=)|['\"]{name}"
        if taint.kind == "member"
        else rf"(?<![\w$]){name}"
    )
    unless = r"[\w$(<\[]" if taint.breaks_only_calls else r"[\w$]"
    return re.search(rf"(?:{use})(?!{unless})", text) is not None


def _keeps_its_result(old: Statement, new: Statement) -> bool:
    """Whether two versions of a function differ at most in their parameters and bodies."""
    if not (old.signature and new.signature) or old.signature[2] != new.signature[2]:
        return False
    if old.signature != new.signature and (new.is_nameless or _is_special(new)):
        return False
    # A type variable in the result takes its meaning from the parameters.
    changed = " ".join(set(_PARAMETER.findall(old.signature[1])) ^ set(_PARAMETER.findall(new.signature[1])))
    return set(WORD.findall(new.signature[2])).isdisjoint(_TYPE_VARIABLE.findall(changed))


def _is_special(function: Statement) -> bool:
    """A method that the language calls by itself, other than a constructor."""
    return function.owner in function.names and not re.search(
        r"(__init__|constructor)\($", (function.signature or "")[0]
    )
