"""Keeping the dashboard's picture current, from the engine's events and by asking again where they say to."""

import asyncio
import os

from lspdeck.install.needs import needed_servers
from lspdeck.model.answer import Diagnostic
from lspdeck.model.errors import DeckError
from lspdeck.model.events import Call, Event, ProblemsChanged, ServerChanged, ServerMissing
from lspdeck.model.request import Deck
from lspdeck.model.status import ServerRow, Status
from lspdeck.present.places import by_file
from lspdeck.routing.choice import choose
from lspdeck.state.transcript import read_calls
from lspdeck.tui.live import Live

_CALLS_KEPT = 1000


class Follower:
    def __init__(self, live: Live, deck: Deck) -> None:
        self._live = live
        self._deck = deck
        self._problems_are_stale = asyncio.Event()
        # Events that come while an answer is on its way may be newer than it, so they are laid over it.
        self._rows_heard: dict[tuple[str, str], ServerRow] = {}
        self._problems_heard: dict[str, list[Diagnostic]] = {}

    async def run(self) -> None:
        """Until cancelled."""
        self._live.connect(self._deck)
        self._live.reread_status()
        self._problems_are_stale.set()
        async with asyncio.TaskGroup() as group:
            for job in (self._listen, self._keep_status, self._keep_problems, self._read_transcript):
                group.create_task(job())

    async def _listen(self) -> None:
        async for event in self._deck.events():
            self._hear(event)

    def _hear(self, event: Event) -> None:
        live = self._live
        match event:
            case ServerChanged(row):
                self._rows_heard[row.id, row.root] = row
                if old := live.row_of(row.id, row.root):
                    live.replace_row(old, row)
                # A new state may reorder the card, or change who supersedes whom.
                if old is None or old.state != row.state or row.state == "idle":
                    live.reread_status()
            case ProblemsChanged(path, diagnostics):
                self._problems_heard[path] = diagnostics
                self._set_problems({path: diagnostics})
            case Call():
                live.calls[event.id] = event
                if len(live.calls) > _CALLS_KEPT:
                    del live.calls[next(iter(live.calls))]
                live.changed("calls")
            case ServerMissing(server, path):
                live.wanted.setdefault(server, path)
                live.reread_status()
            case _:
                live.reread_status()
                self._problems_are_stale.set()

    async def _keep_status(self) -> None:
        live = self._live
        while await live.status_is_stale.wait():
            live.status_is_stale.clear()
            self._rows_heard = {}
            answer = await live.ask("status")
            # Without a status, the settings are unreadable or the host is out of reach.
            status = answer.status or Status(live.workspace, settings_error=" ".join(answer.notes))
            answered = {(row.id, row.root): row for row in status.servers}
            status.servers = [self._rows_heard.get(key, row) for key, row in answered.items()]
            live.set_status(status)
            await self._find_missing()

    async def _find_missing(self) -> None:
        live = self._live
        try:
            facts = live.facts()
        except DeckError:
            return
        live.needed = [spec.id for spec in await asyncio.to_thread(needed_servers, facts)]
        for server, path in list(live.wanted.items()):
            lacking = choose(facts, os.path.join(live.workspace, path)).missing
            if lacking is None or lacking.id != server:
                del live.wanted[server]
        live.changed("status")

    async def _keep_problems(self) -> None:
        while await self._problems_are_stale.wait():
            self._problems_are_stale.clear()
            self._problems_heard = {}
            answer = await self._live.ask("problems")
            self._live.problems = {}
            self._set_problems(by_file(answer.diagnostics or ()) | self._problems_heard)

    def _set_problems(self, news: dict[str, list[Diagnostic]]) -> None:
        for path, diagnostics in news.items():
            if diagnostics:
                self._live.problems[path] = sorted(diagnostics, key=_errors_first)
            else:
                self._live.problems.pop(path, None)
        self._live.changed("problems")

    async def _read_transcript(self) -> None:
        live = self._live
        earlier = await asyncio.to_thread(read_calls, live.workspace, _CALLS_KEPT // 2)
        live.calls = {call.id: call for call in earlier} | live.calls
        live.changed("calls")


def _errors_first(found: Diagnostic) -> tuple[bool, int, int]:
    return found.severity != "error", found.line, found.column
