"""The four peers, each on the same server as lspdeck and with its network features off."""

import json
import re

from scripts.bench.channel import McpChannel
from scripts.bench.contender import Contender
from scripts.bench.places import Call
from scripts.bench.projects import GO
from scripts.bench.scratch import SERVERS, peer


class Serena(Contender):
    NAME = "serena"
    OFFERS = ("definition", "symbols", "references", "diagnostics")

    def prepare(self) -> None:
        self._program = peer(self.NAME) / "bin" / "serena"
        language = self.language.name
        settings = {
            "web_dashboard": False,
            "agent_interface": "tools",
            "projects": [],
            "ls_specific_settings": {language: {"ls_path": str(SERVERS / self.language.server[0])}},
        }
        self.configure(".serena/serena_config.yml", json.dumps(settings))
        project = {"project_name": "bench", "language_servers": [language]}
        self.configure(self.root / ".serena/project.yml", json.dumps(project))

    def launch(self) -> None:
        arguments = ("start-mcp-server", "--context", "claude-code", "--project", self.root)
        self._mcp = McpChannel(self.spawn(self._program, *arguments))

    def definition(self, call: Call) -> str:
        before, after = call.text[: call.column - 1], call.text[call.column - 1 + len(call.function.name) :]
        pattern = f"{re.escape(before)}({call.function.name}){re.escape(after)}"
        return self._mcp.call("find_declaration", relative_path=call.file, regex=pattern)

    def symbols(self, call: Call) -> str:
        return self._mcp.call("get_symbols_overview", relative_path=call.function.file)

    def references(self, call: Call) -> str:
        function = call.function
        return self._mcp.call(
            "find_referencing_symbols", name_path=function.name, relative_path=function.file
        )

    def diagnostics(self, file: str) -> str:
        return self._mcp.call("get_diagnostics_for_file", relative_path=file)


class AgentLsp(Contender):
    NAME = "agent-lsp"
    OFFERS = ("definition", "references", "diagnostics")

    def prepare(self) -> None:
        self._program = peer(self.NAME) / "bin" / "agent-lsp"

    def launch(self) -> None:
        self._opened: set[str] = set()
        self._mcp = McpChannel(
            self.spawn(self._program, f"{self.language.name}:{','.join(self.language.server)}")
        )
        self._mcp.call("start_lsp", root_dir=str(self.root))

    def definition(self, call: Call) -> str:
        return self._mcp.call(
            "go_to_definition", file_path=self._open(call.file), line=call.line, column=call.column
        )

    def references(self, call: Call) -> str:
        return self._mcp.call(
            "find_references", file_path=self._open(call.file), line=call.line, column=call.column
        )

    def diagnostics(self, file: str) -> str:
        return self._mcp.call("get_diagnostics", file_path=self._open(file))

    def _open(self, file: str) -> str:
        path = str(self.root / file)
        if file not in self._opened:
            self._opened.add(file)
            self._mcp.call("open_document", file_path=path, language_id=self.language.name)
        return path


class Cclsp(Contender):
    """It takes a name in the file that declares it, not a place."""

    NAME = "cclsp"
    OFFERS = ("definition", "references", "diagnostics")

    def prepare(self) -> None:
        self._program = peer(self.NAME) / "node_modules" / ".bin" / "cclsp"
        server = {
            "extensions": [self.language.extension],
            "command": self.language.server,
            "rootDir": str(self.root),
        }
        self.configure("cclsp.json", json.dumps({"servers": [server]}))
        self.variables["CCLSP_CONFIG_PATH"] = str(self.home / "cclsp.json")

    def launch(self) -> None:
        self._mcp = McpChannel(self.spawn(self._program))

    def definition(self, call: Call) -> str:
        return self._about("find_definition", call)

    def references(self, call: Call) -> str:
        return self._about("find_references", call)

    def diagnostics(self, file: str) -> str:
        return self._mcp.call("get_diagnostics", file_path=str(self.root / file))

    def _about(self, tool: str, call: Call) -> str:
        return self._mcp.call(
            tool, file_path=str(self.root / call.function.file), symbol_name=call.function.name
        )


class CliLspClient(Contender):
    """Each call is a whole process, which talks to a daemon."""

    NAME = "cli-lsp-client"
    OFFERS = ("hover", "diagnostics")

    def prepare(self) -> None:
        self._program = peer(self.NAME) / "node_modules/cli-lsp-client-linux-x64/bin/cli-lsp-client"
        server = {
            # One of its own ids, so that this entry replaces the one that downloads a server.
            "id": {"python": "pyright", "typescript": "typescript", "go": "gopls"}[self.language.name],
            "extensions": [f".{self.language.extension}"],
            "rootPatterns": [self.language.marker],
            "command": self.language.server,
        }
        settings = {"updateBehavior": "off", "servers": [server]}
        self.configure(".config/cli-lsp-client/settings.json", json.dumps(settings))

    def hover(self, call: Call) -> str:
        # In a Go function's own file it finds nothing to show.
        file = call.file if self.language is GO else call.function.file
        return self.run(self._program, "hover", file, call.function.name)

    def diagnostics(self, file: str) -> str:
        return self.run(self._program, "diagnostics", file, statuses=(0, 2))


PEERS = {kind.NAME: kind for kind in (Serena, AgentLsp, Cclsp, CliLspClient)}
