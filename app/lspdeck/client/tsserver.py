"""Talking to the TypeScript compiler behind typescript-language-server."""

from typing import Any

from lspdeck.client.session import Session
from lspdeck.client.uris import to_uri

_SEVERITIES = {"error": 1, "warning": 2, "message": 3, "suggestion": 4}
_KINDS = {
    "module": 2,
    "class": 5,
    "method": 6,
    "property": 7,
    "enum": 10,
    "interface": 11,
    "function": 12,
    "const": 14,
}
_VARIABLE = 13


async def ask_tsserver(server: Session, command: str, arguments: Any) -> Any:
    """The body of tsserver's response, or None when it gave none."""
    params = {"command": "typescript.tsserverRequest", "arguments": [command, arguments]}
    response = await server.request("workspace/executeCommand", params)
    return response.get("body") if isinstance(response, dict) else None


async def search_all_projects(server: Session, query: str) -> list[dict[str, Any]]:
    """Like `workspace/symbol`, which the server limits to the project of the file that it saw last."""
    return [
        {
            "name": item["name"],
            "kind": _KINDS.get(item["kind"], _VARIABLE),
            "containerName": item.get("containerName"),
            "location": {"uri": to_uri(item["file"]), "range": _range(item)},
        }
        for item in await ask_tsserver(server, "navto", {"searchValue": query}) or ()
    ]


def _range(item: dict[str, Any]) -> dict[str, Any]:
    return {
        key: {"line": item[key]["line"] - 1, "character": item[key]["offset"] - 1} for key in ("start", "end")
    }


def to_diagnostic(item: dict[str, Any]) -> dict[str, Any]:
    """One of tsserver's diagnostics in the protocol's form."""
    return {
        "range": _range(item),
        "message": item["text"],
        "severity": _SEVERITIES.get(item["category"], 1),
        "code": item.get("code"),
        "source": item.get("source") or "typescript",
        "tags": [1] if item.get("reportsUnnecessary") else [],
    }
