"""The commands that install and remove servers."""

import asyncio

from lspdeck.cli.command import Command, Invocation
from lspdeck.cli.listing import noted_facts
from lspdeck.cli.output import print_json, say, stdout_ink, warn
from lspdeck.install.managed import install, is_managed, uninstall
from lspdeck.install.needs import needed_servers
from lspdeck.model.errors import DeckError, Invalid
from lspdeck.model.operations import Parameter
from lspdeck.model.plain import to_plain
from lspdeck.model.server import ServerSpec
from lspdeck.model.status import Failure, InstallCheck
from lspdeck.present.installs import findings
from lspdeck.routing.facts import Facts


def _install(invocation: Invocation) -> int:

    arguments = invocation.arguments
    if sum(bool(arguments.get(name)) for name in ("id", "missing", "update")) != 1:
        raise Invalid("install takes one of: a server's id, --missing, --update")
    facts = noted_facts(invocation)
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

    return _reported(invocation, asyncio.run(install(facts, spec, warn)))


def _install_among_others(invocation: Invocation, facts: Facts, spec: ServerSpec) -> InstallCheck:
    """A server that cannot be installed does not keep the others from it."""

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


def _uninstall(invocation: Invocation) -> None:

    spec = noted_facts(invocation).settings.server(invocation.arguments["id"])
    uninstall(spec)
    invocation.report({"id": spec.id, "removed": True}, f"Removed {spec.id}.")


COMMANDS = (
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
