"""The dashboard's place at a workspace: its host when there is none, and otherwise one of its callers."""

import asyncio
import logging
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from lspdeck.host.claim import Claim
from lspdeck.host.proxy import Proxy
from lspdeck.model.errors import DeckError, Failed


class _HostThread(threading.Thread):
    """The engine and its socket on their own loop, so that a busy screen never stalls an agent."""

    def __init__(self, claim: Claim) -> None:
        super().__init__(name="lspdeck-host", daemon=True)
        self._claim = claim
        self._loop = asyncio.new_event_loop()
        self._leaving = asyncio.Event()

    def run(self) -> None:
        try:
            with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
                # Loaded here, so that the dashboard can paint meanwhile.
                from lspdeck.host.server import Host

                runner.run(Host(self._claim, "dashboard", self._leaving).run())
        except Exception:
            logging.getLogger(__name__).exception("The host failed")
        finally:
            self._claim.close()

    def leave(self) -> None:
        # The loop is closed if the host has left already.
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._leaving.set)


class Seat(Proxy):
    """It asks through the socket even while it hosts, so embedded and attached behave alike."""

    def __init__(self, workspace: str) -> None:
        super().__init__(workspace, self._host)
        self._thread: _HostThread | None = None
        self._left = False

    @property
    def hosting(self) -> bool:
        return self._thread is not None and self._thread.is_alive()

    def host_if_vacant(self) -> None:
        # An obstacle comes up again as the outcome of the first call.
        with suppress(DeckError):
            if claim := Claim.take(self._address):
                self._host(claim)

    async def leave(self) -> None:
        """Returns once the servers that this process hosted are gone."""
        self._left = True
        self.close()
        if self._thread:
            self._thread.leave()
            await asyncio.to_thread(self._thread.join)

    def _host(self, claim: Claim) -> None:
        if self._left:
            claim.remove_files()
            claim.close()
            raise Failed("the dashboard has closed")
        self._thread = _HostThread(claim)
        self._thread.start()


@asynccontextmanager
async def take_seat(workspace: str) -> AsyncIterator[Seat]:
    """When the host that it attached to leaves, the seat takes over at its next call or while it watches."""
    seat = Seat(workspace)
    seat.host_if_vacant()
    try:
        yield seat
    finally:
        await seat.leave()
