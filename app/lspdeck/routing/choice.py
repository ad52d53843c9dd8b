"""Which server takes a file, and why each of the others does not."""

import os
from functools import cached_property
from typing import NamedTuple

from lspdeck.model.errors import TRUST_CURE, Invalid
from lspdeck.model.server import ServerSpec
from lspdeck.model.status import Candidate, Route
from lspdeck.routing.binaries import binary_of, is_ruled_out, locate, why_not_found
from lspdeck.routing.facts import Facts, remembered
from lspdeck.routing.launch import caveats, plan_launch
from lspdeck.routing.plan import Assignment
from lspdeck.routing.project import project_typescript
from lspdeck.routing.roots import Root, find_root, routing_folder

_ASK_THE_OPERATOR = "if the operator has not provided guidance, ask the operator whether to install it"


class _Contender(NamedTuple):
    spec: ServerSpec
    root: Root


class Choice:
    """The servers for all files of one type in one folder."""

    def __init__(self, facts: Facts, folder: str, file_type: str, specs: list[ServerSpec]) -> None:
        self._facts = facts
        self._folder = folder
        self._file_type = file_type
        self._specs = specs
        self.main: Assignment | None = None
        self.linters: list[Assignment] = []
        """The usable diagnostics-only servers."""
        self.broken: list[Assignment] = []
        """Servers that would have been chosen, and yielded."""
        for spec, root in self._contenders:
            if self.main and not spec.diagnostics_only:
                continue
            if (binary := locate(facts, spec.id, root.folder).path) is None:
                continue
            assignment = Assignment(spec, root.folder, binary)
            if (spec.id, root.folder) in facts.broken:
                self.broken.append(assignment)
            elif not spec.diagnostics_only:
                self.main = assignment
            elif spec.diagnostics:
                self.linters.append(assignment)

    @property
    def missing(self) -> ServerSpec | None:
        """The best server to install, when that is all that keeps the file from being served."""
        return None if self.main or self.broken else next(iter(self.installable), None)

    def refusal(self) -> str:
        """Why there is no main server, in words for a model."""
        if not self._specs:
            return f"no known language server exists for {self._file_type}"
        reasons = "; ".join(f"{spec.id}: {self._reason(spec)}" for spec in self._specs)
        message = f"no language server available for {self._file_type}: {reasons}"
        return f"{message}. {_ASK_THE_OPERATOR}" if self.installable else message

    def candidates(self) -> list[Candidate]:
        """Every server of this file type, in the order that they were considered."""
        considered = {spec.id: spec for spec, _ in self._contenders} | {spec.id: spec for spec in self._specs}
        return [Candidate(spec.id, self._reason(spec)) for spec in considered.values()]

    @cached_property
    def _contenders(self) -> list[_Contender]:
        enabled = [spec for spec in self._specs if not spec.disabled]
        roots = ((spec, find_root(self._facts, spec.id, self._folder)) for spec in enabled)
        contenders = [_Contender(spec, root) for spec, root in roots if root]
        return sorted(contenders, key=lambda contender: not has_claim(*contender))

    @cached_property
    def installable(self) -> list[ServerSpec]:
        """The servers that lack only their program, best first."""
        facts = self._facts
        return [
            spec
            for spec, root in self._contenders
            if not spec.diagnostics_only
            and locate(facts, spec.id, root.folder).path is None
            and not is_ruled_out(facts, spec, root.folder)
            # The native server is worth suggesting only to a project that has moved to it.
            and (spec.toolchain != "typescript-native" or project_typescript(facts, root.folder))
        ]

    def _reason(self, spec: ServerSpec) -> str:
        facts = self._facts
        if spec.disabled:
            return f"disabled in {spec.sources.get('disabled', 'the catalog')}"
        root = find_root(facts, spec.id, self._folder)
        if root is None:
            return f"no project marker found (looked for {', '.join(spec.root_markers)})"
        if binary_of(facts, spec, root.folder) is None:
            return why_not_found(facts, spec, root.folder)
        if (spec.id, root.folder) in facts.broken:
            return f"broken after repeated failures; mend it and run `lspdeck restart {spec.id}`"
        if spec.diagnostics_only and not spec.diagnostics:
            return "diagnostics only, and its diagnostics are switched off"
        if spec.diagnostics_only or self.main is None or self.main.spec is spec:
            role = "diagnostics only" if spec.diagnostics_only else "chosen"
            basis = f"marker {facts.shown(root.marker)}" if root.marker else "needs no marker"
            caveat = f"; needs trust: {TRUST_CURE}" if facts.needs_trust(spec) else ""
            return f"{role} ({basis}, weight {spec.weight or 0}){caveat}"
        return self._why_behind(_Contender(spec, root), self.main.spec)

    def _why_behind(self, loser: _Contender, winner: ServerSpec) -> str:
        ranked = self._facts.settings.ranked
        if ranked.index(loser.spec) < ranked.index(winner):
            return (
                f"behind {winner.id}, which has its marker (looked for {', '.join(loser.spec.root_markers)})"
            )
        if loser.spec.origin != "builtin" and loser.spec.weight is None:
            return f"behind {winner.id}; give it a weight to put it ahead of the catalog"
        if (loser.spec.weight or 0) == (winner.weight or 0):
            return f"behind {winner.id}, which has the same weight and comes first"
        return f"behind {winner.id}, which weighs {winner.weight or 0} against {loser.spec.weight or 0}"


def choose(facts: Facts, path: str) -> Choice:
    name = os.path.basename(path)
    file_type = name[name.rfind(".") :] if "." in name else name
    return _choice(facts, routing_folder(facts, path), file_type, matching_ranks(facts, name))


def explain(facts: Facts, path: str) -> Route:
    if os.path.isdir(path):
        raise Invalid(f"{facts.shown(path)} is a folder, not a file")
    choice = choose(facts, path)
    main = choice.main
    route = Route(facts.shown(path), None, None, notes=list(facts.settings.notes))
    if not facts.settings.enabled:
        route.notes.append("language servers are switched off (enabled = false)")
        return route
    route.candidates = choice.candidates()
    route.diagnostics_servers = [linter.spec.id for linter in choice.linters]
    if main:
        route.server, route.root = main.spec.id, facts.shown(main.root)
        route.notes += caveats(plan_launch(facts, main))
    elif not route.candidates:
        route.notes.append(choice.refusal())
    return route


def has_claim(spec: ServerSpec, root: Root) -> bool:
    """Whether a server goes before those without a marker. One that asks for none needs a weight."""
    return root.marker is not None or (not spec.root_markers and spec.weight is not None)


def matching_ranks(facts: Facts, name: str) -> tuple[int, ...]:
    """The places in routing order of the servers that take a file of this name."""
    index = facts.settings.ranks_by_file_type
    endings = [name.lower()]
    while "." in endings[-1]:
        endings.append(endings[-1].partition(".")[2])
    return tuple(sorted({rank for ending in endings for rank in index.get(ending, ())}))


@remembered
def _choice(facts: Facts, folder: str, file_type: str, ranks: tuple[int, ...]) -> Choice:
    return Choice(facts, folder, file_type, [facts.settings.ranked[rank] for rank in ranks])
