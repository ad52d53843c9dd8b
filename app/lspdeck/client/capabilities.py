"""What a server offers, at start-up or by later registration."""

from typing import Any

from lspdeck.client.watchers import Interest, parse_watchers
from lspdeck.model.nested import lookup

# For each feature: the method that it is registered under, and its path among the static capabilities.
_FEATURES = {
    "definition": ("textDocument/definition", "definitionProvider"),
    "type-definition": ("textDocument/typeDefinition", "typeDefinitionProvider"),
    "implementation": ("textDocument/implementation", "implementationProvider"),
    "references": ("textDocument/references", "referencesProvider"),
    "hover": ("textDocument/hover", "hoverProvider"),
    "highlights": ("textDocument/documentHighlight", "documentHighlightProvider"),
    "callers": ("textDocument/prepareCallHierarchy", "callHierarchyProvider"),
    "callees": ("textDocument/prepareCallHierarchy", "callHierarchyProvider"),
    "supertypes": ("textDocument/prepareTypeHierarchy", "typeHierarchyProvider"),
    "subtypes": ("textDocument/prepareTypeHierarchy", "typeHierarchyProvider"),
    "selection": ("textDocument/selectionRange", "selectionRangeProvider"),
    "symbols": ("textDocument/documentSymbol", "documentSymbolProvider"),
    "folding": ("textDocument/foldingRange", "foldingRangeProvider"),
    "search": ("workspace/symbol", "workspaceSymbolProvider"),
    "pull diagnostics": ("textDocument/diagnostic", "diagnosticProvider"),
    "rename": ("textDocument/rename", "renameProvider"),
    "rename-file": ("workspace/willRenameFiles", "workspace.fileOperations.willRename"),
    "format": ("textDocument/formatting", "documentFormattingProvider"),
    "commands": ("workspace/executeCommand", "executeCommandProvider"),
    "actions": ("textDocument/codeAction", "codeActionProvider"),
}


def method_of(feature: str) -> str:
    return _FEATURES[feature][0]


class Capabilities:
    def __init__(self) -> None:
        self.static: dict[str, Any] = {}
        self.watchers: dict[str, list[Interest]] = {}
        # By id, since pyright registers one method several times and withdraws the older ones.
        self._registered: dict[tuple[str, str], dict[str, Any]] = {}

    def options(self, feature: str) -> dict[str, Any] | None:
        """The server's options for a feature, or None when it does not offer it."""
        method, path = _FEATURES[feature]
        for (registered, _), options in self._registered.items():
            if registered == method:
                return options
        static = lookup(self.static, path)
        return static if isinstance(static, dict) else {} if static else None

    def offers(self, feature: str) -> bool:
        return self.options(feature) is not None

    def table(self) -> dict[str, bool]:
        return {feature: self.offers(feature) for feature in _FEATURES}

    @property
    def encoding(self) -> str:
        encoding = self.static.get("positionEncoding")
        return str(encoding) if encoding in ("utf-8", "utf-32") else "utf-16"

    def register(self, params: dict[str, Any]) -> None:
        for registration in params["registrations"]:
            options = registration.get("registerOptions") or {}
            if registration["method"] == "workspace/didChangeWatchedFiles":
                self.watchers[registration["id"]] = parse_watchers(options)
            else:
                self._registered[registration["method"], registration["id"]] = options

    def unregister(self, params: dict[str, Any]) -> None:
        # The specification misspells the key, and some servers correct it.
        for registration in params.get("unregisterations") or params.get("unregistrations") or ():
            self.watchers.pop(registration["id"], None)
            self._registered.pop((registration["method"], registration["id"]), None)
