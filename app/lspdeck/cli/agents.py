"""The commands for coding agents. The hook's warm call imports this module, so imports wait."""

from __future__ import annotations

import json
import os
import sys

from lspdeck.cli.command import Command, Invocation
from lspdeck.cli.output import print_json, say, stdout_ink, warn
from lspdeck.config.workspace import find_workspace
from lspdeck.model.errors import DeckError, Invalid
from lspdeck.model.operations import Parameter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from lspdeck.agents.tools import Toolbox

_AGENTS = ("claude", "codex", "gemini", "cursor", "opencode")


def _hook(invocation: Invocation) -> None:
    from lspdeck.agents.hook import run_hook

    run_hook(invocation.root)


def _mcp(invocation: Invocation) -> None:
    import asyncio
    import gc
    from contextlib import suppress

    from lspdeck.host.address import Address
    from lspdeck.host.link import dial

    toolbox = _toolbox(invocation, _agents_workspace(invocation))
    # The host gets ready while the SDK loads. If it cannot start, the first call will say why.
    with suppress(DeckError):
        if toolbox.is_enabled() and (connection := dial(Address(toolbox.workspace))):
            connection.close()
    gc.disable()
    from lspdeck.agents.server import ToolServer

    gc.freeze()
    gc.enable()
    try:
        asyncio.run(ToolServer(toolbox).run())
    except* BrokenPipeError:
        # Unwrapped, it ends this command as quietly as any other whose reader has gone.
        raise BrokenPipeError from None


def _agents_workspace(invocation: Invocation) -> str:
    from lspdeck.agents.tools import PROJECT_VARIABLE

    named = (os.environ.get(name, "") for name in (PROJECT_VARIABLE, "CLAUDE_PROJECT_DIR"))
    project = next(filter(os.path.isdir, named), None)
    return find_workspace(project) if project and not invocation.root else invocation.workspace


def _toolbox(invocation: Invocation, workspace: str) -> Toolbox:
    from lspdeck.agents.tools import Toolbox

    given = invocation.arguments
    return Toolbox(workspace, given.get("tools") == "single", "edit_tools" in given, "read_only" in given)


def _tools(invocation: Invocation) -> None:
    listing = _toolbox(invocation, invocation.workspace).listing()
    if invocation.json:
        print_json(listing)
        return
    ink = stdout_ink()
    for tool in listing:
        schema, kind = tool["inputSchema"], "read" if tool["annotations"]["readOnlyHint"] else "write"
        names = [name if name in schema.get("required", ()) else f"[{name}]" for name in schema["properties"]]
        print(ink(tool["name"], "bold"), *names, ink(f"({kind})", "dim"))
        print(f"    {tool['description']}")
    if not listing:
        say("No tools: language servers are switched off (enabled = false).")


def _call(invocation: Invocation) -> int:
    from lspdeck.agents import calls, results
    from lspdeck.agents.tools import LSP
    from lspdeck.host.link import Link

    workspace, given = invocation.workspace, _read_payload(invocation.arguments["json"])
    request = calls.to_request(LSP, given)
    if request.operation == calls.ARTIFACT:
        from lspdeck.cli.records import show_artifact

        show_artifact(invocation, request)
        return 0
    reply = Link(workspace).call(
        request.operation,
        request.arguments,
        caller=invocation.caller,
        timeout=request.timeout if "timeout" in given else invocation.timeout,
        cwd=invocation.cwd,
        with_answer=invocation.json,
    )
    for warning in reply.warnings:
        warn(f"warning: {warning}")
    if invocation.json:
        print_json(reply.answer)
    else:
        print(results.bounded(workspace, reply.text)[0])
    return reply.exit_status


def _read_payload(written: str) -> dict[str, Any]:
    from lspdeck.host.wire import TOO_LARGE
    from lspdeck.model.errors import Refused
    from lspdeck.model.limits import REQUEST_BYTES

    payload = sys.stdin.buffer.read(REQUEST_BYTES + 1) if written == "-" else written
    if len(payload) > REQUEST_BYTES:
        raise Refused(TOO_LARGE)
    try:
        given = json.loads(payload)
    except (ValueError, RecursionError) as error:
        raise Invalid(f"the payload is not valid JSON: {error}") from None
    if not isinstance(given, dict):
        raise Invalid('the payload must be a JSON object, such as {"operation": "status"}')
    return given


def _setup(invocation: Invocation) -> None:
    from lspdeck.cli.connect import set_up

    set_up(invocation)


_TOOLBOX = (
    Parameter("tools", "all eight tools, or only `lsp`, which reaches everything", option=True),
    Parameter("edit_tools", "add write_file and edit_file", "flag"),
    Parameter("read_only", "refuse every write", "flag"),
)
_TOOL_SETS = {"tools": ("all", "single")}

COMMANDS = (
    Command(
        "setup",
        "Give a coding agent the tools and the after-edit report, in this project",
        _setup,
        Parameter("agent", ", ".join(_AGENTS)),
        Parameter("dry_run", "print the diff and change nothing", "flag"),
        Parameter("remove", "take lspdeck's entries out again", "flag"),
        choices={"agent": _AGENTS},
        examples=["setup claude", "setup codex --dry-run", "setup gemini --remove"],
    ),
    Command(
        "mcp",
        "Serve the tools to an MCP client, over standard input and output",
        _mcp,
        *_TOOLBOX,
        choices=_TOOL_SETS,
        examples=["mcp", "mcp --tools single --read-only"],
    ),
    Command("hook", "Report to an agent what its last tool broke; reads the agent's JSON", _hook),
    Command(
        "tools",
        "List the tools that `mcp` offers",
        _tools,
        *_TOOLBOX,
        choices=_TOOL_SETS,
        examples=["tools", "tools --edit-tools --format json"],
    ),
    Command(
        "call",
        "Call the `lsp` tool from the command line",
        _call,
        Parameter("json", "the tool's arguments, or - to read them from standard input"),
        examples=["""call '{"operation":"hover","file_path":"src/app.py","line":0,"character":4}'"""],
    ),
)
