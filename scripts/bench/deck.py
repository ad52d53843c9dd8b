"""lspdeck as its users have it: an installed command, with its MCP server and its hook."""

import json
from pathlib import Path

import psutil

from scripts.bench import processes, scratch
from scripts.bench.channel import McpChannel, NoAnswer
from scripts.bench.contender import Contender
from scripts.bench.places import Call
from scripts.bench.session import Session

SETTINGS = ".config/lspdeck/config.toml"
_INCOMPLETE = ("partial", "unavailable", "unsupported", "failed", "refused", "invalid")


class Agent(McpChannel):
    def __init__(self, session: Session) -> None:
        super().__init__(session.spawn(scratch.lspdeck(), "mcp"))

    def ask(self, tool: str, /, **arguments: object) -> str:
        if (text := self.call(tool, **arguments)).startswith(_INCOMPLETE):
            raise NoAnswer(text)
        return text


def command(session: Session, *arguments: str) -> str:
    """Exit status 1 is that of a complete answer which lists an error."""
    return session.run(scratch.lspdeck(), *arguments, statuses=(0, 1))


def hook(session: Session, edited: str) -> str:
    event = {
        "hook_event_name": "PostToolUse",
        "session_id": "bench",
        "cwd": str(session.root),
        "tool_name": "Edit",
        "tool_input": {"file_path": str(session.root / edited)},
    }
    return session.run(scratch.lspdeck(), "hook", given=json.dumps(event))


def headless_host(home: Path) -> psutil.Process:
    (host,) = (one for one in processes.living_in(home) if "lspdeck.host.headless" in " ".join(one.cmdline()))
    return host


class Deck(Contender):
    NAME = "lspdeck"

    def prepare(self) -> None:
        scratch.lspdeck()
        # The others run one server for a file, and so must lspdeck.
        self.configure(SETTINGS, 'disabled = ["ruff"]\n')

    def launch(self) -> None:
        self._agent = Agent(self)

    def definition(self, call: Call) -> str:
        return self._agent.ask("lsp_definition", target=call.target)

    def hover(self, call: Call) -> str:
        return self._agent.ask("lsp_hover", target=call.target)

    def symbols(self, call: Call) -> str:
        return self._agent.ask("lsp_symbols", file=call.function.file)

    def references(self, call: Call) -> str:
        return self._agent.ask("lsp_references", target=call.target)

    def diagnostics(self, file: str) -> str:
        return self._agent.ask("lsp_diagnostics", file=file)

    def changed(self) -> str:
        return self._agent.ask("lsp", operation="changed")
