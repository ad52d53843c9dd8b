"""Talking to the TypeScript compiler behind typescript-language-server."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lspdeck.client.server import Server

_SEVERITIES = {"error": 1, "warning": 2, "message": 3, "suggestion": 4}


async def ask_tsserver(server: "Server", command: str, arguments: Any) -> Any:
    """The body of tsserver's response, or None when it gave none."""
    params = {"command": "typescript.tsserverRequest", "arguments": [command, arguments]}
    response = await server.request("workspace/executeCommand", params)
    return response.get("body") if isinstance(response, dict) else None


def to_diagnostic(item: dict[str, Any]) -> dict[str, Any]:
    """One of tsserver's diagnostics in the protocol's form."""
    start, end = (
        {"line": item[key]["line"] - 1, "character": item[key]["offset"] - 1} for key in ("start", "end")
    )
    return {
        "range": {"start": start, "end": end},
        "message": item["text"],
        "severity": _SEVERITIES.get(item["category"], 1),
        "code": item.get("code"),
        "source": item.get("source") or "typescript",
        "tags": [1] if item.get("reportsUnnecessary") else [],
    }
