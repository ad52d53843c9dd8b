"""The dashboard's picture of the engine. It loads for the first frame, and `Follower` keeps it current."""

from __future__ import annotations

import asyncio
import os
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal

from lspdeck.config.catalog import load_catalog
from lspdeck.config.settings import SettingsSource
from lspdeck.host.card import read_status
from lspdeck.model.errors import DeckError
from lspdeck.model.operations import DEFAULT_TIMEOUT
from lspdeck.model.server import ServerSpec
from lspdeck.model.status import ServerRow, Status
from lspdeck.routing.facts import Facts

if TYPE_CHECKING:
    from lspdeck.model.answer import Answer, Diagnostic
    from lspdeck.model.events import Call
    from lspdeck.model.request import Deck, OnProgress

Topic = Literal["status", "problems", "calls"]


class Live:
    def __init__(self, status: Status, changed: Callable[[Topic], None]) -> None:
        self.workspace = status.root
        self.status = status
        self.problems: dict[str, list[Diagnostic]] = {}
        """By file, errors first."""
        self.calls: dict[str, Call] = {}
        """By id, oldest first."""
        self.wanted: dict[str, str] = {}
        """Servers that a call needed and that are not installed, each with the file concerned."""
        self.needed: list[str] = []
        """One server for each language here that has none."""
        self.deck: Deck | None = None
        self.changed = changed
        self.status_is_stale = asyncio.Event()
        self._settings = SettingsSource(self.workspace)
        self._connected = asyncio.Event()
        self._status_read = time.time()
        self._rows_read: dict[tuple[str, str], float] = {}

    def connect(self, deck: Deck) -> None:
        self.deck = deck
        self._connected.set()

    @property
    def hosting(self) -> bool:
        return bool(getattr(self.deck, "hosting", False))

    async def ask(
        self,
        operation: str,
        *,
        on_progress: OnProgress | None = None,
        timeout: float = DEFAULT_TIMEOUT,
        **given: Any,
    ) -> Answer:
        """Arguments that are None are left out."""
        from lspdeck.model.request import Request

        await self._connected.wait()
        assert self.deck is not None
        arguments = {name: value for name, value in given.items() if value is not None}
        return await self.deck.call(
            Request(operation, arguments, "dashboard", "dashboard", timeout), on_progress
        )

    def reread_status(self) -> None:
        self.status_is_stale.set()

    def set_status(self, status: Status) -> None:
        self.status, self._status_read, self._rows_read = status, time.time(), {}
        self.changed("status")

    def replace_row(self, old: ServerRow, new: ServerRow) -> None:
        self.status.servers[self.status.servers.index(old)] = new
        self._rows_read[new.id, new.root] = time.time()
        self.changed("status")

    def age(self, row: ServerRow) -> float:
        """Seconds since the row was read, by which its countdown has run on."""
        return time.time() - self._rows_read.get((row.id, row.root), self._status_read)

    def row_of(self, server_id: str, root: str | None) -> ServerRow | None:
        """The server's row on the card; with no root, its first."""
        rows = (row for row in self.status.servers if row.id == server_id and root in (None, row.root))
        return next(rows, None)

    def problem_files(self) -> list[str]:
        """Those with errors first."""
        return sorted(self.problems, key=lambda path: (self.problems[path][0].severity != "error", path))

    def specs(self) -> dict[str, ServerSpec]:
        """Every known server. While the settings cannot be read, which the status says, the catalog's."""
        try:
            return self._settings.current().servers
        except DeckError:
            return load_catalog()

    def facts(self) -> Facts:
        """Raises Invalid while the settings cannot be read."""
        return Facts(self.workspace, self._settings.current(), os.environ)


def first_status(workspace: str) -> Status:
    """The card for the first frame, which loads no engine and starts no host."""
    try:
        return read_status(workspace)
    except DeckError as error:
        return Status(workspace, settings_error=str(error))
