"""Every known server and whether its program resolves. It looks at no markers and starts nothing."""

from collections.abc import Iterable
from typing import NamedTuple

from lspdeck.model.server import ServerSpec
from lspdeck.routing.binaries import shown_command
from lspdeck.routing.facts import Facts


class Listed(NamedTuple):
    spec: ServerSpec
    command: str
    """The name that was found, or the one that is needed."""
    binary: str | None
    superseded_by: str | None
    needs_trust: bool


def list_servers(facts: Facts) -> list[Listed]:
    """In the order of their ids."""
    listed = []
    ahead: list[ServerSpec] = []
    for spec in facts.settings.ranked:
        binary = facts.binary(spec, facts.workspace)
        superseded_by = None
        if binary and not spec.disabled:
            superseded_by = superseder(spec, ahead)
            ahead.append(spec)
        listed.append(
            Listed(spec, shown_command(spec, binary), binary, superseded_by, facts.needs_trust(spec))
        )
    return sorted(listed, key=lambda row: row.spec.id)


def superseder(spec: ServerSpec, ahead: Iterable[ServerSpec]) -> str | None:
    """The first of the usable servers ahead of this one that takes all its file types."""
    if spec.diagnostics_only:
        return None
    covering = (other for other in ahead if all(map(other.file_type, spec.file_types)))
    return next((other.id for other in covering if not other.diagnostics_only), None)


def rivals(facts: Facts, spec: ServerSpec) -> list[str]:
    """The installed servers that come before this one for some of its file types."""
    ranked = facts.settings.ranked
    ahead = [] if spec.diagnostics_only or spec.disabled else ranked[: ranked.index(spec)]
    sharing = [other for other in ahead if any(map(other.file_type, spec.file_types))]
    usable = [other for other in sharing if not (other.disabled or other.diagnostics_only)]
    return [other.id for other in usable if facts.binary(other, facts.workspace)]
