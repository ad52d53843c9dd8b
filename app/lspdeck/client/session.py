"""Talking to one server: asking it, waiting for it, and all that it has said so far."""

import asyncio
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from lspdeck.client.access import Access
from lspdeck.client.capabilities import Capabilities
from lspdeck.client.output import Output
from lspdeck.client.positions import Positions
from lspdeck.client.progress import Work
from lspdeck.client.pushes import Pushes
from lspdeck.client.traffic import Recorder
from lspdeck.model.errors import Failed, Unsupported
from lspdeck.model.server import Launch
from lspdeck.model.status import Failure

if TYPE_CHECKING:
    from lspdeck.client.connection import Connection


# Some servers register their features only just after `initialized`.
_REGISTRATION_SECS = 1.0
_BARRIER_SECS = 2.0


class ServerGone(Failed):
    """The server failed, or was stopped when `failure` is None, before it could answer."""

    def __init__(self, name: str, failure: Failure | None, replaced: bool) -> None:
        advice = f"; {failure.cure}" if failure and failure.cure else ""
        super().__init__(
            f"{name} failed: {failure.cause.rstrip('.')}{advice}" if failure else f"{name} was stopped"
        )
        self.failure = failure
        killed = failure is not None and failure.exit_code in (-signal.SIGKILL, -signal.SIGTERM)
        self.is_worth_retrying = replaced or killed
        """Whether it went for a reason that has nothing to do with the question."""


class Session:
    connection: "Connection"

    def __init__(self, launch: Launch) -> None:
        self.launch, self.spec, self.id = launch, launch.spec, launch.spec.id
        self.traffic = Recorder()
        self.output = Output(self.spec.env.values())
        self.capabilities = Capabilities()
        self.positions = Positions(self.spec, "utf-16")
        self.work = Work(self.spec.trouble_pattern)
        self.pushes = Pushes()
        self.access = Access()
        self.initialized_at = 0.0
        self.has_answered = False
        self.is_outdated = False
        """Something changed that only a new start is sure to take in."""
        self.gone: ServerGone | None = None
        self.wanted = asyncio.Event()
        self.on_progress: Callable[[], None] = lambda: None
        self.take_edit: Callable[[dict[str, Any]], dict[str, Any]] | None = None
        """Answers `workspace/applyEdit`, while one of our own commands runs."""
        self._news = asyncio.Event()
        self._stopping = False

    async def request(self, method: str, params: Any = None) -> Any:
        self.wanted.set()
        try:
            result = await self.connection.request(method, params)
        except Failed:
            # A server that has been asked to shut down refuses all else.
            if self._stopping and not self.gone:
                raise ServerGone(self.id, None, self.is_outdated) from None
            raise
        self.has_answered = True
        return result

    def notify(self, method: str, params: Any = None) -> None:
        self.connection.notify(method, params)

    async def barrier(self) -> None:
        """Return once the server has read what we sent, and we have read what it sent before that."""
        with suppress(Unsupported, Failed, TimeoutError):
            await asyncio.wait_for(self.connection.request("lspdeck/barrier", {}), _BARRIER_SECS)
        # A server may ignore a method that it does not know, and is not hung for that.
        self.connection.owes_reply_since = None

    async def until(self, condition: Callable[[], bool], seconds: float | None = None) -> bool:
        """Wait for the server's messages to make something true; False after so long. Raises ServerGone."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not self.gone and not condition():
                    await self._news.wait()
        if self.gone:
            raise self.gone
        return condition()

    def wake(self) -> None:
        self._news.set()
        self._news.clear()

    async def require(self, feature: str) -> None:
        if not self.capabilities.offers(feature):
            patience = self.initialized_at + _REGISTRATION_SECS - time.monotonic()
            if not await self.until(lambda: self.capabilities.offers(feature), patience):
                raise Unsupported(f"{self.id} does not support {feature}")
