"""The commands that begin and end a host: the dashboard, `serve` and `shutdown`."""

import sys

from lspdeck.cli import output
from lspdeck.cli.command import Command, Invocation
from lspdeck.model.errors import Invalid, Refused
from lspdeck.model.operations import Parameter


def _open_dashboard(invocation: Invocation) -> int:
    if folder := invocation.arguments.pop("dir", None):
        if invocation.root:
            raise Invalid("name the workspace once, as DIR or with --root")
        invocation.root = folder
    if invocation.json or not (sys.stdin.isatty() and output.is_terminal(sys.stdout)):
        from lspdeck.cli.operations import run_operation

        invocation.name = "status"
        return run_operation(invocation)
    workspace = invocation.workspace
    from lspdeck.tui.app import run_dashboard

    return run_dashboard(workspace)


def _serve(invocation: Invocation) -> None:
    from lspdeck.host.address import Address
    from lspdeck.host.claim import Claim
    from lspdeck.host.headless import serve

    address = Address(invocation.workspace)
    claim = Claim.take(address)
    if claim is None:
        raise Refused(f"{address.workspace} already has a host; `lspdeck shutdown` ends a headless one")
    _report(invocation, f"hosting {address.workspace} until Ctrl-C or `lspdeck shutdown`")
    serve(claim, "foreground")


def _shut_down(invocation: Invocation) -> None:
    from lspdeck.host.dismiss import shut_down

    left = shut_down(invocation.workspace, invocation.timeout)
    if not left:
        _report(invocation, "no host is running")
    elif all(left):
        _report(invocation, "the host and its servers have ended")
    else:
        _report(invocation, "the servers have ended; their host is a dashboard, which stays open")


def _report(invocation: Invocation, text: str) -> None:
    invocation.report({"outcome": "complete", "servers": [], "notes": [], "text": text}, text)
    sys.stdout.flush()


DASHBOARD = Command(
    "",
    "Open the dashboard; without a terminal, print the status card",
    _open_dashboard,
    Parameter("dir", "the workspace", "path", required=False),
    examples=["", "../api"],
)

COMMANDS = (
    Command("serve", "Host the engine without a screen, until told to stop", _serve, examples=["serve"]),
    Command("shutdown", "End the workspace's host and its servers", _shut_down, examples=["shutdown"]),
)
