"""What we tell a server in `initialize`. Every capability here is one that we honour."""

import os
from typing import Any

from lspdeck.client.uris import to_uri
from lspdeck.model.server import Launch
from lspdeck.model.version import VERSION

_DYNAMIC = {"dynamicRegistration": True}
_LINKS = {**_DYNAMIC, "linkSupport": True}
_SYMBOL_KINDS = {"symbolKind": {"valueSet": list(range(1, 27))}}
_TAGS = {"tagSupport": {"valueSet": [1, 2]}}
_ACTION_KINDS = [
    "",
    "quickfix",
    "refactor",
    "refactor.extract",
    "refactor.inline",
    "refactor.rewrite",
    "source",
]


def workspace_folder(launch: Launch) -> str:
    return os.path.normpath(os.path.join(launch.root, launch.spec.workspace_folder or "."))


def workspace_folders(launch: Launch) -> list[dict[str, str]]:
    folder = workspace_folder(launch)
    return [{"uri": to_uri(folder), "name": os.path.basename(folder)}]


def initialize_params(launch: Launch) -> dict[str, Any]:
    return {
        # A server across a network cannot see our process, and would take it for dead.
        "processId": None if launch.spec.tcp else os.getpid(),
        "clientInfo": {"name": "lspdeck", "version": VERSION},
        "rootUri": to_uri(workspace_folder(launch)),
        "rootPath": workspace_folder(launch),
        "workspaceFolders": workspace_folders(launch),
        "initializationOptions": launch.init_options,
        "capabilities": {
            "general": {"positionEncodings": ["utf-8", "utf-16", "utf-32"]},
            "window": {"workDoneProgress": True},
            "workspace": _WORKSPACE,
            "textDocument": _TEXT_DOCUMENT | _diagnostics(launch.spec.diagnostics_strategy),
            "experimental": {"serverStatusNotification": True},
        },
    }


def _diagnostics(strategy: str) -> dict[str, Any]:
    """Only what the strategy reads, since most servers stop pushing to a client that can pull."""
    push = {"publishDiagnostics": {"versionSupport": True, **_TAGS}}
    if strategy == "tsserver":
        # Unable to push, the server no longer rechecks every open file after each change.
        return {}
    if strategy in ("push", "reopen"):
        return push
    return {**push, "diagnostic": _DYNAMIC}


_WORKSPACE = {
    "applyEdit": True,
    "workspaceEdit": {
        "documentChanges": True,
        "resourceOperations": ["create", "rename", "delete"],
        "failureHandling": "transactional",
    },
    # Every answer is pulled afresh. oxlint offers pulling only to a client that says this.
    "diagnostics": {"refreshSupport": True},
    "configuration": True,
    "workspaceFolders": True,
    "didChangeConfiguration": _DYNAMIC,
    "didChangeWatchedFiles": {**_DYNAMIC, "relativePatternSupport": True},
    "symbol": {**_DYNAMIC, **_SYMBOL_KINDS},
    "executeCommand": _DYNAMIC,
    "fileOperations": {**_DYNAMIC, "willRename": True},
}

_TEXT_DOCUMENT = {
    "synchronization": {"didSave": True},
    "definition": _LINKS,
    "typeDefinition": _LINKS,
    "implementation": _LINKS,
    "references": _DYNAMIC,
    "hover": {**_DYNAMIC, "contentFormat": ["markdown", "plaintext"]},
    "documentHighlight": _DYNAMIC,
    "documentSymbol": {**_DYNAMIC, **_SYMBOL_KINDS, "hierarchicalDocumentSymbolSupport": True},
    "foldingRange": _DYNAMIC,
    "selectionRange": _DYNAMIC,
    "callHierarchy": _DYNAMIC,
    "typeHierarchy": _DYNAMIC,
    "formatting": _DYNAMIC,
    "rename": _DYNAMIC,
    "codeAction": {
        **_DYNAMIC,
        "codeActionLiteralSupport": {"codeActionKind": {"valueSet": _ACTION_KINDS}},
        "dataSupport": True,
        "disabledSupport": True,
        "resolveSupport": {"properties": ["edit"]},
    },
}
