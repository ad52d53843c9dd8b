"""Which servers a project lacks, and how a person gets them."""

import os

from lspdeck.model.server import ServerSpec
from lspdeck.routing.binaries import binary_of
from lspdeck.routing.choice import choose
from lspdeck.routing.facts import Facts
from lspdeck.routing.roots import find_root
from lspdeck.routing.survey import survey


def needed_servers(facts: Facts) -> list[ServerSpec]:
    """One server for each file type here that none serves, and the linters that the project configures."""
    linters = [
        spec for spec in facts.settings.ranked if spec.diagnostics_only and spec.strict and not spec.disabled
    ]
    needed = {}
    for path in survey(facts).samples.values():
        choice = choose(facts, path)
        if choice.missing:
            best = next((spec for spec in choice.installable if spec.install), choice.missing)
            needed[best.id] = best
        for spec in linters:
            root = find_root(facts, spec.id, os.path.dirname(path)) if spec.file_type(path) else None
            if root and not binary_of(facts, spec, root.folder):
                needed[spec.id] = spec
    return [needed[server_id] for server_id in sorted(needed)]


def how_to_install(spec: ServerSpec) -> str:
    if "/" in spec.command:
        return f"put it there, or correct `command` in {spec.sources.get('command', 'its settings')}"
    by_hand = f"by hand: {manual_command(spec)}"
    return f"run `lspdeck install {spec.id}`, or {by_hand}" if spec.install else f"get it {by_hand}"


def missing_warning(spec: ServerSpec, path: str) -> str:
    lack = f"is not at {spec.command}" if "/" in spec.command else "is not installed"
    return (
        f"{spec.id} {lack}, so .{spec.file_type(path)} files have no language server: {how_to_install(spec)}"
    )


def manual_command(spec: ServerSpec) -> str:
    return spec.install_hint or f"put {spec.command} on PATH"
