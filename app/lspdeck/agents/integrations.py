"""Each agent's settings files, and the entries that lspdeck has in them."""

import os
import shlex
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from lspdeck.agents.payload import GEMINI_DELEGATION
from lspdeck.agents.tools import PROJECT_VARIABLE
from lspdeck.config.checkouts import main_checkout
from lspdeck.host.address import FOLDER_VARIABLE

NAME = "lspdeck"

# Well past the hook's own 3 s, so that a slow start of Python is not held against it.
_HOOK_TIMEOUT_SECS = 10
# Codex starts MCP servers without these, which lead to the user's settings, the host and the toolchains.
_CODEX_VARIABLES = [
    *(f"XDG_{kind}_HOME" for kind in ("CONFIG", "DATA", "STATE", "CACHE")),
    *(FOLDER_VARIABLE, "VIRTUAL_ENV", "CONDA_PREFIX", "CARGO_HOME", "RUSTUP_HOME", "GOPATH", "JAVA_HOME"),
]


@dataclass
class ServerEntry:
    """The MCP server, as the member `NAME` of the table at `keys`."""

    path: str
    keys: tuple[str, ...]
    fields: dict[str, Any]
    is_shared: bool = True


@dataclass
class HookEntries:
    """For each event, an item of its list in the table `hooks`."""

    path: str
    by_event: dict[str, dict[str, Any]]
    is_shared: bool = True
    preamble: dict[str, Any] = field(default_factory=dict)
    """What the file must also hold."""


Entry = ServerEntry | HookEntries


@dataclass(frozen=True)
class Integration:
    title: str
    entries: Callable[[str, str], list[Entry]]
    """For a workspace and a program. Where an agent has unshared settings, both kinds are listed."""
    next_step: str


def hook_command(program: str) -> str:
    """With `exec`, the hook is the agent's own child like the MCP server, which is how the two meet."""
    return f"exec {shlex.quote(program)} hook"


def _grouped(program: str, timeout: int, **matchers: str) -> dict[str, dict[str, Any]]:
    handler = {"type": "command", "command": hook_command(program), "timeout": timeout}
    return {
        event: ({"matcher": matcher} if matcher else {}) | {"hooks": [handler]}
        for event, matcher in matchers.items()
    }


def _claude(workspace: str, program: str) -> list[Entry]:
    server = {"type": "stdio", "command": program, "args": ["mcp"]}
    hooks = _grouped(
        program,
        _HOOK_TIMEOUT_SECS,
        SessionStart="",
        SubagentStart="",
        PostToolUse="Write|Edit|MultiEdit|NotebookEdit|Bash|Read|Agent",
        PostToolUseFailure="Bash",
    )
    # Claude Code keeps a person's own MCP servers for a project in this file, under the repository's path.
    own_file = os.path.join(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~"), ".claude.json")
    own_keys = ("projects", main_checkout(workspace), "mcpServers")
    return [
        ServerEntry(f"{workspace}/.mcp.json", ("mcpServers",), server),
        HookEntries(f"{workspace}/.claude/settings.json", hooks),
        ServerEntry(own_file, own_keys, server, is_shared=False),
        HookEntries(f"{workspace}/.claude/settings.local.json", hooks, is_shared=False),
    ]


def _codex(workspace: str, program: str) -> list[Entry]:
    server = {"command": program, "args": ["mcp"], "env_vars": _CODEX_VARIABLES}
    tools = "apply_patch|Bash|.*wait_agent"
    hooks = _grouped(program, _HOOK_TIMEOUT_SECS, SessionStart="", SubagentStart="", PostToolUse=tools)
    return [
        ServerEntry(f"{workspace}/.codex/config.toml", ("mcp_servers",), server),
        HookEntries(f"{workspace}/.codex/hooks.json", hooks),
    ]


def _gemini(workspace: str, program: str) -> list[Entry]:
    path = f"{workspace}/.gemini/settings.json"
    tools = f"write_file|replace|run_shell_command|read_file|{GEMINI_DELEGATION}"
    hooks = _grouped(
        program, _HOOK_TIMEOUT_SECS * 1000, SessionStart="", BeforeTool=GEMINI_DELEGATION, AfterTool=tools
    )
    return [
        ServerEntry(path, ("mcpServers",), {"command": program, "args": ["mcp"]}),
        HookEntries(path, hooks),
    ]


def _cursor(workspace: str, program: str) -> list[Entry]:
    # The editor does not start MCP servers in the project's folder.
    server = {
        "type": "stdio",
        "command": program,
        "args": ["mcp"],
        "env": {PROJECT_VARIABLE: "${workspaceFolder}"},
    }
    handler = {"command": hook_command(program), "timeout": _HOOK_TIMEOUT_SECS}
    hooks = {"sessionStart": handler, "postToolUse": handler | {"matcher": "Write|Delete|Shell|Read"}}
    return [
        ServerEntry(f"{workspace}/.cursor/mcp.json", ("mcpServers",), server),
        HookEntries(f"{workspace}/.cursor/hooks.json", hooks, preamble={"version": 1}),
    ]


def _opencode(workspace: str, program: str) -> list[Entry]:
    path = next(filter(os.path.exists, [f"{workspace}/opencode.jsonc"]), f"{workspace}/opencode.json")
    return [ServerEntry(path, ("mcp",), {"type": "local", "command": [program, "mcp"]})]


INTEGRATIONS = {
    "claude": Integration("Claude Code", _claude, "Start `claude` here, and approve the server if it asks."),
    "codex": Integration(
        "Codex", _codex, "Start `codex` here, trust the project, and approve the hooks in /hooks."
    ),
    "gemini": Integration("Gemini CLI", _gemini, "Start `gemini` here, and trust the folder if it asks."),
    "cursor": Integration(
        "Cursor", _cursor, "Open the project in Cursor, and enable lspdeck in its MCP settings."
    ),
    "opencode": Integration(
        "opencode",
        _opencode,
        'Start `opencode` here. It runs no hook: the `lsp` tool\'s "changed" gives the report.',
    ),
}
