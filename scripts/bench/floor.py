"""The floor: a bare client that knows each server's quickest right recipe, and what was edited."""

import os
import re
from itertools import count
from typing import Any

from scripts.bench.channel import LspChannel
from scripts.bench.contender import Contender
from scripts.bench.places import Call, Function
from scripts.bench.projects import PYTHON, TYPESCRIPT

_OPTIONS = {
    "python": {},
    "typescript": {
        "disableAutomaticTypingAcquisition": True,
        "tsserver": {"useSyntaxServer": "never", "useClientFileWatcher": True},
    },
    "go": {"pullDiagnostics": True},
}
# Offered no way to push diagnostics, a server checks only what it is asked to.
_CAPABILITIES = {
    "workspace": {
        "configuration": True,
        "didChangeWatchedFiles": {"dynamicRegistration": True, "relativePatternSupport": True},
    },
    "textDocument": {
        "diagnostic": {"dynamicRegistration": True},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "hover": {"contentFormat": ["markdown"]},
    },
}


class Floor(Contender):
    NAME = "floor"

    def launch(self) -> None:
        self._server = LspChannel(self.spawn(*self.language.server))
        self._opened: dict[str, dict[str, str]] = {}
        self._versions = count(1)
        uri = self.root.as_uri()
        self._server.request(
            "initialize",
            {
                "processId": os.getpid(),
                "rootUri": uri,
                "workspaceFolders": [{"uri": uri, "name": self.root.name}],
                "capabilities": _CAPABILITIES,
                "initializationOptions": _OPTIONS[self.language.name],
            },
        )
        self._server.notify("initialized", {})
        if self.language is PYTHON:
            self._server.notify("workspace/didChangeConfiguration", {"settings": {}})
            while not re.search(r"Found \d+ source file", str(self._server.receive())):
                pass

    def definition(self, call: Call) -> Any:
        return self._server.request("textDocument/definition", self._at(call))

    def hover(self, call: Call) -> Any:
        return self._server.request("textDocument/hover", self._at(call))

    def symbols(self, call: Call) -> Any:
        document = self._document(call.function.file)
        return self._server.request("textDocument/documentSymbol", {"textDocument": document})

    def references(self, call: Call | Function) -> Any:
        context = {"context": {"includeDeclaration": True}}
        return self._server.request("textDocument/references", self._at(call) | context)

    def diagnostics(self, file: str) -> Any:
        return self.recheck(file, ())[file]

    def recheck(self, edited: str, dependents: tuple[str, ...]) -> dict[str, list[Any]]:
        """The diagnostics of each file, all asked for at once."""
        self._server.notify(
            "textDocument/didChange",
            {
                "textDocument": self._document(edited) | {"version": next(self._versions)},
                "contentChanges": [{"text": (self.root / edited).read_text()}],
            },
        )
        asked = [(file, request) for file in (edited, *dependents) for request in self._checks(file)]
        replies = self._server.request_all([request for _, request in asked])
        found: dict[str, list[Any]] = {}
        for (file, _), reply in zip(asked, replies, strict=True):
            found.setdefault(file, []).extend(reply["body" if self.language is TYPESCRIPT else "items"])
        return found

    def _checks(self, file: str) -> list[tuple[str, Any]]:
        document = self._document(file)
        if self.language is not TYPESCRIPT:
            return [("textDocument/diagnostic", {"textDocument": document})]
        return [
            (
                "workspace/executeCommand",
                {"command": "typescript.tsserverRequest", "arguments": [check, {"file": document["uri"]}]},
            )
            for check in ("syntacticDiagnosticsSync", "semanticDiagnosticsSync")
        ]

    def _at(self, place: Call | Function) -> dict[str, Any]:
        position = {"line": place.line - 1, "character": place.column - 1}
        return {"textDocument": self._document(place.file), "position": position}

    def _document(self, file: str) -> dict[str, Any]:
        if file not in self._opened:
            path = self.root / file
            self._opened[file] = {"uri": path.as_uri()}
            content = {"languageId": self.language.name, "version": 0, "text": path.read_text()}
            self._server.notify("textDocument/didOpen", {"textDocument": self._opened[file] | content})
        return self._opened[file]
