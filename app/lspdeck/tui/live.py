"""The dashboard's picture of the engine: what it last heard, kept current by events."""

import asyncio
import os
import time
from collections.abc import Callable
from typing import Any, Literal

from lspdeck.config.catalog import load_catalog
from lspdeck.config.settings import SettingsSource
from lspdeck.host.card import read_status
from lspdeck.install.needs import needed_servers
from lspdeck.model.answer import Answer, Diagnostic
from lspdeck.model.errors import DeckError
from lspdeck.model.events import Call, Event, ProblemsChanged, ServerChanged, ServerMissing
from lspdeck.model.request import Deck, OnProgress, Request
from lspdeck.model.server import ServerSpec
from lspdeck.model.status import ServerRow, Status
from lspdeck.present.places import by_file
from lspdeck.routing.choice import choose
from lspdeck.routing.facts import Facts
from lspdeck.state.transcript import read_calls

Topic = Literal["status", "problems", "calls"]
CALLS_KEPT = 1000


class Live:
    def __init__(self, status: Status, on_change: Callable[[Topic], None]) -> None:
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
        self._on_change = on_change
        self._settings = SettingsSource(self.workspace)
        self._connected = asyncio.Event()
        self._status_wanted = asyncio.Event()
        self._problems_wanted = asyncio.Event()
        self._status_read = time.time()
        self._rows_read: dict[tuple[str, str], float] = {}
        self._problems_heard: dict[str, list[Diagnostic]] = {}

    async def follow(self, deck: Deck) -> None:
        """Keep the picture current until cancelled."""
        self.deck = deck
        self._connected.set()
        self._status_wanted.set()
        self._problems_wanted.set()
        async with asyncio.TaskGroup() as group:
            group.create_task(self._listen(deck))
            group.create_task(self._keep_status())
            group.create_task(self._keep_problems())
            group.create_task(self._read_transcript())

    @property
    def hosting(self) -> bool:
        return bool(getattr(self.deck, "hosting", False))

    async def ask(
        self,
        operation: str,
        *,
        on_progress: OnProgress | None = None,
        timeout: float | None = None,
        **given: Any,
    ) -> Answer:
        await self._connected.wait()
        assert self.deck is not None
        arguments = {name: value for name, value in given.items() if value is not None}
        request = Request(operation, arguments, caller="dashboard", via="dashboard")
        request.timeout = timeout or request.timeout
        return await self.deck.call(request, on_progress)

    def reread_status(self) -> None:
        self._status_wanted.set()

    def age(self, row: ServerRow) -> float:
        """Seconds since the row was read, by which its countdown has run on."""
        return time.time() - self._rows_read.get((row.id, row.root), self._status_read)

    def row_of(self, server_id: str, root: str | None) -> ServerRow | None:
        """The server's row on the card; with no root, its first."""
        return next(
            (row for row in self.status.servers if row.id == server_id and root in (None, row.root)), None
        )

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

    async def _listen(self, deck: Deck) -> None:
        async for event in deck.events():
            self._hear(event)

    def _hear(self, event: Event) -> None:
        if isinstance(event, ServerChanged):
            self._replace_row(event.row)
        elif isinstance(event, ProblemsChanged):
            self._problems_heard[event.path] = event.diagnostics
            self._set_problems({event.path: event.diagnostics})
        elif isinstance(event, Call):
            self.calls[event.id] = event
            if len(self.calls) > CALLS_KEPT:
                del self.calls[next(iter(self.calls))]
            self._on_change("calls")
        elif isinstance(event, ServerMissing):
            self.wanted.setdefault(event.id, event.path)
            self._status_wanted.set()
        else:
            self._status_wanted.set()
            self._problems_wanted.set()

    def _replace_row(self, row: ServerRow) -> None:
        """Show the news at once. A new state may reorder the card, so that is then read again."""
        rows = self.status.servers
        index = next((n for n, old in enumerate(rows) if (old.id, old.root) == (row.id, row.root)), None)
        if index is None or rows[index].state != row.state:
            self._status_wanted.set()
        if index is not None:
            rows[index] = row
            self._rows_read[row.id, row.root] = time.time()
            self._on_change("status")

    async def _keep_status(self) -> None:
        while await self._status_wanted.wait():
            self._status_wanted.clear()
            self.status = status_of(await self.ask("status"), self.workspace)
            self._status_read = time.time()
            self._rows_read.clear()
            self._on_change("status")
            await self._find_missing()

    async def _find_missing(self) -> None:
        try:
            facts = self.facts()
        except DeckError:
            return
        self.needed = [spec.id for spec in await asyncio.to_thread(needed_servers, facts)]
        for server, path in list(self.wanted.items()):
            lacking = choose(facts, os.path.join(self.workspace, path)).missing
            if lacking is None or lacking.id != server:
                del self.wanted[server]
        self._on_change("status")

    async def _keep_problems(self) -> None:
        while await self._problems_wanted.wait():
            self._problems_wanted.clear()
            self._problems_heard = {}
            answer = await self.ask("problems")
            self.problems = {}
            # Events that came while the answer was on its way are newer than it.
            self._set_problems(by_file(answer.diagnostics or ()) | self._problems_heard)

    def _set_problems(self, news: dict[str, list[Diagnostic]]) -> None:
        for path, diagnostics in news.items():
            if diagnostics:
                self.problems[path] = sorted(diagnostics, key=_errors_first)
            else:
                self.problems.pop(path, None)
        self._on_change("problems")

    async def _read_transcript(self) -> None:
        earlier = await asyncio.to_thread(read_calls, self.workspace, CALLS_KEPT // 2)
        self.calls = {call.id: call for call in earlier} | self.calls
        self._on_change("calls")


def _errors_first(found: Diagnostic) -> tuple[bool, int, int]:
    return found.severity != "error", found.line, found.column


def status_of(answer: Answer, workspace: str) -> Status:
    """An answer without a status means that the settings are unreadable, or the host out of reach."""
    return answer.status or Status(workspace, settings_error=" ".join(answer.notes))


def first_status(workspace: str) -> Status:
    """The card for the first frame, which loads no engine and starts no host."""
    try:
        return read_status(workspace)
    except DeckError as error:
        return status_of(Answer.from_error(error), workspace)
