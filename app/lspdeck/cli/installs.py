"""The commands that tell which servers exist and work, and that install and remove them."""

from __future__ import annotations

import os

from lspdeck.cli.command import Command, Invocation
from lspdeck.cli.output import print_json, say, stdout_ink, warn
from lspdeck.model.errors import DeckError, Invalid
from lspdeck.model.operations import DEFAULT_TIMEOUT, Parameter
from lspdeck.present.installs import catalog_lines, check_lines, findings, listing_lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from lspdeck.model.server import ServerSpec
    from lspdeck.model.status import InstallCheck
    from lspdeck.routing.facts import Facts
    from lspdeck.routing.listing import Listed


def _check(invocation: Invocation) -> int:
    from lspdeck.routing.listing import list_servers

    facts = _facts(invocation)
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
    from dataclasses import replace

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


def _catalog(invocation: Invocation) -> int:
    from lspdeck.routing.listing import list_servers

    rows = list_servers(_facts(invocation))
    if invocation.json:
        print_json([_catalog_json(row) for row in rows])
    else:
        print("\n".join(catalog_lines(rows, stdout_ink())))
    return 0


def _install(invocation: Invocation) -> int:
    from lspdeck.install.managed import is_managed
    from lspdeck.install.needs import needed_servers
    from lspdeck.model.plain import to_plain

    arguments = invocation.arguments
    if sum(bool(arguments.get(name)) for name in ("id", "missing", "update")) != 1:
        raise Invalid("install takes one of: a server's id, --missing, --update")
    facts = _facts(invocation)
    if arguments.get("id"):
        check = _install_one(invocation, facts, facts.settings.server(arguments["id"]))
        if invocation.json:
            print_json(to_plain(check))
        return int(not check.passed)
    if arguments.get("missing"):
        specs, nothing = needed_servers(facts), "No server is missing for the files here."
    else:
        specs = list(filter(is_managed, facts.settings.servers.values()))
        nothing = "lspdeck has installed no server, so there is none to update."
    checks = [_install_among_others(invocation, facts, spec) for spec in specs]
    if invocation.json:
        print_json(to_plain(checks))
    elif not checks:
        say(nothing)
    return int(not all(check.passed for check in checks))


def _install_one(invocation: Invocation, facts: Facts, spec: ServerSpec) -> InstallCheck:
    import asyncio

    from lspdeck.install.managed import install

    return _reported(invocation, asyncio.run(install(facts, spec, warn)))


def _install_among_others(invocation: Invocation, facts: Facts, spec: ServerSpec) -> InstallCheck:
    """A server that cannot be installed does not keep the others from it."""
    from lspdeck.model.status import Failure, InstallCheck

    try:
        return _install_one(invocation, facts, spec)
    except DeckError as error:
        return _reported(invocation, InstallCheck(spec.id, passed=False, failure=Failure(str(error))))


def _reported(invocation: Invocation, check: InstallCheck) -> InstallCheck:
    if not invocation.json:
        ink = stdout_ink()
        if check.passed:
            heading = f"{ink('✓', 'green')} {ink(check.id)} is installed"
        else:
            heading = f"{ink('✗', 'red')} {ink(check.id)} could not be installed, and nothing was changed"
        print("\n".join([heading, *findings(check, ink)]), flush=True)
    return check


def _uninstall(invocation: Invocation) -> int:
    from lspdeck.install.managed import uninstall

    spec = _facts(invocation).settings.server(invocation.arguments["id"])
    uninstall(spec)
    if invocation.json:
        print_json({"id": spec.id, "removed": True})
    else:
        say(f"Removed {spec.id}.")
    return 0


def _facts(invocation: Invocation) -> Facts:
    from lspdeck.config.settings import SettingsSource
    from lspdeck.routing.facts import Facts

    workspace = invocation.workspace
    settings = SettingsSource(workspace).current()
    for note in settings.notes:
        warn(f"note: {note}")
    return Facts(workspace, settings, os.environ)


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
        "args": spec.args,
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
    Command(
        "install",
        "Install or update a server in lspdeck's own data folder",
        _install,
        Parameter("id", "the server to install or update", "server", required=False),
        Parameter("missing", "install the servers that this project's files need", "flag"),
        Parameter("update", "update every server that lspdeck installed", "flag"),
        examples=["install pyright", "install --missing", "install --update"],
    ),
    Command(
        "uninstall",
        "Remove a server that lspdeck installed",
        _uninstall,
        Parameter("id", "the server to remove", "server"),
        examples=["uninstall pyright"],
    ),
)
