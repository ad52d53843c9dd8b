"""What every way of getting diagnostics has in common, and the plainest of them."""

from typing import Any

from lspdeck.client.documents import Documents, Habits
from lspdeck.client.readiness import Readiness
from lspdeck.client.session import Session
from lspdeck.client.uris import to_uri
from lspdeck.model.errors import Failed

Items = list[dict[str, Any]]


class Checker:
    """Asks, and takes the reply for the answer."""

    habits = Habits()
    can_replay = True
    """Whether it checks the text that it is shown, rather than the disk."""

    def __init__(self, server: Session, documents: Documents, readiness: Readiness) -> None:
        self._server = server
        self._documents = documents
        self._readiness = readiness

    async def troubled_files(self) -> list[str] | None:
        """Every file that it finds fault with, where one check covers the whole project; else None."""
        return None

    async def check(self, path: str) -> Items:
        """The protocol's diagnostics for a held document. Raises Unfinished when it cannot be sure."""
        params: dict[str, Any] = {"textDocument": {"uri": to_uri(path)}}
        if identifier := (self._server.capabilities.options("pull diagnostics") or {}).get("identifier"):
            params["identifier"] = identifier
        report = await self._server.request("textDocument/diagnostic", params)
        if not isinstance(report, dict) or "items" not in report:
            raise Failed(f"{self._server.id} answered a request for diagnostics without a report")
        return report["items"] or []
