"""The commands that tell which servers exist, and which of them work."""

from dataclasses import replace
from typing import Any

from lspdeck.cli.command import Command, Invocation
from lspdeck.cli.output import print_json, stdout_ink, warn
from lspdeck.model.errors import Invalid
from lspdeck.model.operations import DEFAULT_TIMEOUT, Parameter
from lspdeck.model.server import Listed
from lspdeck.present.installs import catalog_lines, check_lines, listing_lines
from lspdeck.routing.facts import Facts, current_facts
from lspdeck.routing.listing import list_servers


def _check(invocation: Invocation) -> int:

    facts = noted_facts(invocation)
    rows = list_servers(facts)
    if "id" in invocation.arguments:
        spec = facts.settings.server(invocation.arguments["id"])
        return _check_one(invocation, facts, next(row for row in rows if row.spec is spec))
    if invocation.arguments.get("version_only"):
        raise Invalid("--version-only needs a server's id, as in `lspdeck check gopls --version-only`")
    if invocation.json:
        print_json([_listed_json(row) for row in rows])
    else:
        print("\n".join(listing_lines(rows, stdout_ink())))
    return 0


def _check_one(invocation: Invocation, facts: Facts, row: Listed) -> int:
    import asyncio

    from lspdeck.install.checks import check_install
    from lspdeck.model.plain import to_plain

    spec = row.spec
    if invocation.timeout != DEFAULT_TIMEOUT:
        spec = replace(spec, startup_timeout_secs=invocation.timeout)
    check = asyncio.run(check_install(facts, spec, bool(invocation.arguments.get("version_only"))))
    if invocation.json:
        print_json(_listed_json(row) | to_plain(check))
    else:
        print("\n".join(check_lines(row, check, stdout_ink())))
    return int(not check.passed)


def _catalog(invocation: Invocation) -> None:

    rows = list_servers(noted_facts(invocation))
    if invocation.json:
        print_json([_catalog_json(row) for row in rows])
    else:
        print("\n".join(catalog_lines(rows, stdout_ink())))


def noted_facts(invocation: Invocation) -> Facts:
    """The facts, after telling what the settings passed over."""
    facts = current_facts(invocation.workspace)
    for note in facts.settings.notes:
        warn(f"note: {note}")
    return facts


def _listed_json(row: Listed) -> dict[str, Any]:
    spec = row.spec
    listed = {
        "id": spec.id,
        "command": row.command,
        "origin": spec.origin,
        "file_types": spec.file_types,
        "available": row.binary is not None,
        "disabled": spec.disabled,
        "needs_trust": row.needs_trust,
    }
    return listed | ({"superseded_by": row.superseded_by} if row.superseded_by else {})


def _catalog_json(row: Listed) -> dict[str, Any]:
    from lspdeck.install.prefix import Prefix

    spec = row.spec
    return _listed_json(row) | {
        "name": spec.name or spec.id,
        "aliases": spec.aliases,
        "homepage": spec.homepage,
        "alternative_commands": spec.alternative_commands,
        "args": spec.all_args,
        "language_ids": {kind: spec.language_id(kind) for kind in spec.file_types},
        "root_markers": spec.root_markers,
        "weight": spec.weight or 0,
        "strict": spec.strict,
        "diagnostics_only": spec.diagnostics_only,
        "runs_project_code": spec.runs_project_code,
        "installable": bool(spec.install),
        "install_hint": spec.install_hint,
        "managed": Prefix(spec.id).is_installed(),
    }


COMMANDS = (
    Command(
        "check",
        "List which servers are installed, or test one with a real handshake",
        _check,
        Parameter("id", "the server to test; without it, nothing is started", "server", required=False),
        Parameter("version_only", "let the version probe decide, and skip the handshake", "flag"),
        examples=["check", "check gopls", "check pyright --format json"],
    ),
    Command(
        "catalog",
        "List every known server, and how to install it",
        _catalog,
        examples=["catalog", "catalog --format json"],
    ),
)
