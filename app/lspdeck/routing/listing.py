"""Every known server and whether its program resolves. It looks at no markers and starts nothing."""

from collections.abc import Iterable

from lspdeck.model.server import Listed, ServerSpec
from lspdeck.routing.binaries import binary_of, shown_command
from lspdeck.routing.facts import Facts


def list_servers(facts: Facts) -> list[Listed]:
    """In the order of their ids."""
    listed = []
    ahead: list[ServerSpec] = []
    for spec in facts.settings.ranked:
        binary = binary_of(facts, spec, facts.workspace)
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


def routing_notes(facts: Facts, server_ids: Iterable[str]) -> list[str]:
    """An added server is easily taken for broken when another one gets its files."""
    specs = [facts.settings.servers.get(server_id) for server_id in server_ids]
    return [
        f"{spec.id} routes after {', '.join(ahead)}; to prefer it, set weight = 100 under [servers.{spec.id}]"
        for spec in specs
        if spec and (ahead := _rivals(facts, spec))
    ]


def _rivals(facts: Facts, spec: ServerSpec) -> list[str]:
    """The installed servers that come before this one for some of its file types."""
    ranked = facts.settings.ranked
    ahead = [] if spec.diagnostics_only or spec.disabled else ranked[: ranked.index(spec)]
    sharing = [other for other in ahead if any(map(other.file_type, spec.file_types))]
    usable = [other for other in sharing if not (other.disabled or other.diagnostics_only)]
    return [other.id for other in usable if binary_of(facts, other, facts.workspace)]
