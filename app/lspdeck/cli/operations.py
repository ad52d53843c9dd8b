"""A command for each row of the table of operations."""

from __future__ import annotations

import sys

from lspdeck.cli import output
from lspdeck.cli.command import Command, Invocation
from lspdeck.cli.progress import ProgressLine
from lspdeck.host.link import Link, NoHost
from lspdeck.host.wire import Reply
from lspdeck.model.errors import TRUST_CURE
from lspdeck.model.operations import PUBLIC_OPERATIONS, Operation, Parameter

# These never start a host, and their JSON is this payload alone.
_PASSIVE = {"status": "status", "why": "route"}
_ALL = Parameter("all", "also list the missing servers that no file here needs", "flag")

_PLACES = ("src/app.py:12:5", "src/app.py:12:total", "src/cart.py::Cart.add", "Cart")
_EXAMPLES = {
    "symbols": ("src/cart.py",),
    "folding": ("src/cart.py",),
    "search": ("Cart",),
    "context": ("src/cart.py:10-30",),
    "diagnostics": ("src/app.py", "src --timeout 120"),
    "changed": ("", "src/cart.py --caller review"),
    "rename": ("src/cart.py::Cart.add append", "total subtotal --dry-run"),
    "rename-file": ("src/cart.py src/basket.py",),
    "format": ("src/app.py --dry-run",),
    "actions": ("src/app.py:12:5", "src/app.py:12:5 --apply 1"),
    "undo": ("", "--dry-run"),
    "status": ("", "--all", "--format json"),
    "why": ("src/app.py",),
    "logs": ("gopls",),
    "start": ("gopls",),
    "stop": ("", "gopls"),
    "restart": ("gopls", "gopls --server-root services/api"),
    "touch": ("src/app.py",),
}


def run_operation(invocation: Invocation) -> int:
    reply = _ask(invocation)
    _show(invocation, reply)
    cause = "" if reply.outcome == "complete" else reply.text.partition("\n")[0]
    if TRUST_CURE in cause and _offer_trust(invocation):
        reply = _ask(invocation)
        _show(invocation, reply)
    return reply.exit_status


def _ask(invocation: Invocation) -> Reply:
    operation, workspace = invocation.name, invocation.workspace
    arguments = dict(invocation.arguments)
    view = ["everything"] * arguments.pop("all", False) + ["colour"] * output.wants_colour()
    with ProgressLine() as progress:
        try:
            return Link(workspace, start_host=operation not in _PASSIVE).call(
                operation,
                arguments,
                caller=invocation.caller,
                timeout=invocation.timeout,
                cwd=invocation.cwd,
                with_answer=invocation.json or "dry_run" in arguments,
                on_progress=progress.show if output.is_terminal(sys.stderr) else None,
                view=view,
            )
        except NoHost:
            return _answer_without_host(invocation)


def _answer_without_host(invocation: Invocation) -> Reply:
    from lspdeck.host.card import route_without_host, status_without_host
    from lspdeck.model.plain import to_plain
    from lspdeck.present.status import card, route_lines

    if invocation.name == "status":
        status = status_without_host(invocation.workspace)
        lines, payload = card(status, output.stdout_ink(), "all" in invocation.arguments), to_plain(status)
    else:
        route = route_without_host(invocation.workspace, invocation.arguments["file"], invocation.cwd)
        lines, payload = route_lines(route, output.stdout_ink()), to_plain(route)
    return Reply("complete", 0, "\n".join(lines), [], {_PASSIVE[invocation.name]: payload})


def _show(invocation: Invocation, reply: Reply) -> None:
    for warning in reply.warnings:
        output.warn(f"warning: {warning}")
    if invocation.json:
        payload = _PASSIVE.get(invocation.name)
        output.print_json(reply.answer.get(payload, reply.answer) if payload else reply.answer)
    elif "dry_run" in invocation.arguments and not sys.stdout.isatty() and not reply.answer.get("actions"):
        _show_patch(reply)
    elif reply.outcome in ("complete", "partial") or sys.stdout.isatty():
        print(reply.text)
    else:
        print(reply.text, file=sys.stderr)


def _show_patch(reply: Reply) -> None:
    """Only the diff goes to a pipe, byte for byte, so that `git apply` takes it."""
    diff = reply.answer.get("diff")
    if diff and reply.outcome == "complete":
        sys.stdout.buffer.write(diff.encode(errors="surrogateescape"))
        for note in reply.answer["notes"]:
            output.warn(f"note: {note}")
    else:
        print(reply.text, file=sys.stderr)


def _offer_trust(invocation: Invocation) -> bool:
    if invocation.json or not output.can_ask():
        return False
    from lspdeck.cli.trust import ask_for_trust

    return ask_for_trust(invocation.workspace)


def _command(row: Operation) -> Command:
    parameters = (*row.parameters, _ALL) if row.name == "status" else row.parameters
    examples = [f"{row.name} {example}".strip() for example in _EXAMPLES.get(row.name, _PLACES)]
    return Command(row.name, row.help, run_operation, *parameters, examples=examples)


COMMANDS = tuple(map(_command, PUBLIC_OPERATIONS.values()))
