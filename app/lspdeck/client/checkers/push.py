"""Diagnostics from servers that cannot be asked for them."""

import asyncio
import time

from lspdeck.client.checkers.base import Checker, Items
from lspdeck.client.documents import Documents, Habits
from lspdeck.client.pushes import Push
from lspdeck.client.readiness import Readiness
from lspdeck.client.session import Session
from lspdeck.model.errors import Unfinished


class Silence(Unfinished):
    """The server gave no sign of having checked the file, and asking again will not get one."""


class PushChecker(Checker):
    """`push`: wait for a push that can only be about the present text and its present surroundings."""

    habits = Habits(wants_saves=True)
    _SILENCE_SECS = 5.0
    _UNVERSIONED_SETTLE_MS = 100

    def __init__(self, server: Session, documents: Documents, readiness: Readiness) -> None:
        super().__init__(server, documents, readiness)
        self._sure_of: dict[str, tuple[int, int]] = {}
        self._under_way: dict[str, asyncio.Lock] = {}

    async def check(self, path: str) -> Items:
        async with self._under_way.setdefault(path, asyncio.Lock()):
            server, documents = self._server, self._documents
            document, generation = documents.get(path), documents.generation
            if document and self._sure_of.get(path) == (document.version, generation) and self._latest(path):
                return server.pushes.latest[path].items
            # An unnumbered push could be about an earlier text, unless the document is opened anew.
            if not (document and document.sees_others_as_of == generation and server.pushes.are_versioned):
                await self._reopen(path)
            items = await self._settled(path)
            if document := documents.get(path):
                self._sure_of[path] = (document.version, generation)
            return items

    async def _reopen(self, path: str) -> None:
        # Only opening makes every server push again, and read the file's imports afresh.
        server = self._server
        self._documents.close(path)
        try:
            if not server.pushes.are_versioned:
                await server.barrier()
        finally:
            server.pushes.latest.pop(path, None)
            self._documents.reopen(path)

    def _latest(self, path: str) -> Push | None:
        document, push = self._documents.get(path), self._server.pushes.latest.get(path)
        if document is None or push is None:
            return None
        if push.version is None:
            # Where others are numbered, such a push clears a closed file or is about an earlier text.
            is_first = push.items and not document.has_changed
            return push if is_first or not self._server.pushes.are_versioned else None
        return push if push.version == document.version else None

    async def _first(self, path: str) -> None:
        server = self._server
        while not await server.until(lambda: self._latest(path) is not None, self._SILENCE_SECS):
            if not server.work.is_running():
                raise Silence(f"{server.id} stayed silent, which it may do for a clean file too")

    async def _settled(self, path: str) -> Items:
        server = self._server
        while True:
            await self._first(path)
            push = server.pushes.latest[path]
            if not await self._is_superseded(path, push):
                return push.items

    async def _is_superseded(self, path: str, push: Push) -> bool:
        """Whether another wave follows. A server that pushes in waves may be indexing between them."""
        server = self._server
        quiet_ms = max(server.spec.settle_ms, self._UNVERSIONED_SETTLE_MS if push.version is None else 0)
        while quiet_ms:
            await server.until(lambda: not server.work.is_running())
            quiet_since = max(push.at, server.work.last_ended_at)
            remaining = quiet_since + quiet_ms / 1000 - time.monotonic()
            if await server.until(lambda: self._latest(path) is not push, remaining):
                return True
            if not server.work.is_running() and server.work.last_ended_at <= quiet_since:
                break
        return False


class Reopen(PushChecker):
    """`reopen`: clangd pushes for each version on request, but rereads headers reliably only on opening."""

    habits = Habits({"wantDiagnostics": True}, rechecks_each_change=True)

    def __init__(self, server: Session, documents: Documents, readiness: Readiness) -> None:
        super().__init__(server, documents, readiness)
        server.pushes.are_versioned = True

    async def _first(self, path: str) -> None:
        await self._server.until(lambda: self._latest(path) is not None)
