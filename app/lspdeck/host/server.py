"""The host: one engine, served on the workspace's socket until there is a reason to leave."""

import asyncio
import os
import socket
import time
from contextlib import suppress
from typing import Any, Literal

from lspdeck.engine.local import LocalEngine
from lspdeck.host import exchanges, wire
from lspdeck.host.claim import Claim, names
from lspdeck.host.dismiss import retire_other_releases
from lspdeck.model.errors import DeckError, Refused
from lspdeck.model.limits import MEGABYTE, REQUEST_BYTES
from lspdeck.model.request import Request

Kind = Literal["headless", "foreground", "dashboard"]

_LINGER_SECS = 60
"""The longest that a headless host stays with no server and no call."""
_LOOK_AROUND_SECS = 1
_LOG_BYTES = MEGABYTE


class Host:
    """Only a headless host leaves when idle, and a dashboard does not leave when asked to."""

    def __init__(self, claim: Claim, kind: Kind, leaving: asyncio.Event) -> None:
        """Setting `leaving` ends `run`."""
        self._claim = claim
        self._kind = kind
        self._leaving = leaving
        self._engine = LocalEngine(claim.address.workspace)
        # Holding it open keeps a new folder of the same name from getting the same inode.
        self._folder = os.open(claim.address.workspace, os.O_RDONLY)
        self._connections: set[asyncio.StreamWriter] = set()
        self._work: set[asyncio.Task[None]] = set()
        self._last_used = time.monotonic()

    async def run(self) -> None:
        """Returns once the servers are gone. Calls that were under way go to the next host."""
        self._claim.sign()
        retire_other_releases(self._claim.address)
        try:
            async with self._engine:
                if self._kind != "dashboard":
                    self._engine.expect_questions()
                server = await asyncio.start_unix_server(
                    self._converse, sock=self._claim.listener, limit=REQUEST_BYTES, backlog=socket.SOMAXCONN
                )
                try:
                    await self._wait_for_reason_to_leave()
                finally:
                    server.close()
                    await self._hang_up()
        finally:
            os.close(self._folder)
            self._claim.remove_files()

    async def _wait_for_reason_to_leave(self) -> None:
        while not self._leaving.is_set() and self._has_workspace() and self._claim.is_reachable():
            if self._kind == "headless" and self._is_idle():
                break
            with suppress(OSError):
                if os.path.getsize(self._claim.address.log) > _LOG_BYTES:
                    os.truncate(self._claim.address.log, 0)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._leaving.wait(), _LOOK_AROUND_SECS)
        self._leaving.set()

    def _has_workspace(self) -> bool:
        return names(self._claim.address.workspace, self._folder)

    def _is_idle(self) -> bool:
        if self._work or self._engine.has_servers:
            return False
        linger = min(self._engine.idle_timeout_secs or _LINGER_SECS, _LINGER_SECS)
        return time.monotonic() - self._last_used > linger

    async def _hang_up(self) -> None:
        for writer in self._connections:
            writer.transport.abort()
        for task in self._work:
            _cancel(task)
        await asyncio.gather(*self._work, return_exceptions=True)

    async def _converse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """Read on while an exchange is under way, because the end of the connection cancels it."""
        self._connections.add(writer)
        task = None
        try:
            while (line := await reader.readuntil()) and (task is None or task.done()):
                if not self._has_workspace():
                    self._leaving.set()
                if self._leaving.is_set():
                    break
                task = self._begin(exchanges.read_message(line), writer)
        except asyncio.LimitOverrunError:
            exchanges.send_error(Refused(wire.TOO_LARGE), writer)
        except DeckError as error:
            exchanges.send_error(error, writer)
        except (asyncio.IncompleteReadError, OSError):
            pass
        finally:
            if task:
                _cancel(task)
            self._connections.discard(writer)
            writer.close()

    def _begin(self, message: dict[str, Any], writer: asyncio.StreamWriter) -> asyncio.Task[None] | None:
        if "leave" in message:
            if self._kind != "dashboard" or message["leave"] != "now":
                self._consider_leaving(message["leave"] == "now", writer)
                return None
            work = self._stop_servers(writer)
        elif "watch" in message:
            work = exchanges.send_events(self._engine, writer)
        else:
            request = exchanges.read_request(message)
            work = exchanges.answer_request(self._engine, request, message["wants"], writer)
        task = asyncio.create_task(work)
        self._work.add(task)
        task.add_done_callback(self._finish)
        return task

    def _finish(self, task: asyncio.Task[None]) -> None:
        self._work.discard(task)
        self._last_used = time.monotonic()

    def _consider_leaving(self, now: bool, writer: asyncio.StreamWriter) -> None:
        if now or (self._kind == "headless" and self._connections == {writer}):
            self._leaving.set()
        writer.write(wire.encode({"leaving": self._leaving.is_set()}))

    async def _stop_servers(self, writer: asyncio.StreamWriter) -> None:
        await self._engine.call(Request("stop", via="cli"))
        writer.write(wire.encode({"leaving": False}))


def _cancel(task: asyncio.Task[None]) -> None:
    """Only once, since a second cancellation would cut its tidying up short."""
    if not task.cancelling():
        task.cancel()
