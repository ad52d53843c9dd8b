"""One server, from its start to its end."""

import asyncio
import importlib
import signal
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Mapping
from contextlib import asynccontextmanager, suppress
from types import ModuleType
from typing import TYPE_CHECKING, Any

from lspdeck.client import causes, readiness
from lspdeck.client.access import Access
from lspdeck.client.capabilities import Capabilities
from lspdeck.client.checkers.strategies import CHECKERS
from lspdeck.client.documents import Documents
from lspdeck.client.framing import BrokenStream
from lspdeck.client.handlers import handlers_for
from lspdeck.client.offer import initialize_params
from lspdeck.client.output import Output
from lspdeck.client.positions import Positions
from lspdeck.client.progress import Work
from lspdeck.client.pushes import Pushes
from lspdeck.client.traffic import Recorder
from lspdeck.client.transport import Transport
from lspdeck.client.tsserver import ask_tsserver
from lspdeck.client.watchdog import wait_for_hang
from lspdeck.model.errors import DeckError, Failed, Unsupported
from lspdeck.model.server import Launch
from lspdeck.model.status import Failure
from lspdeck.workspace.text import Source

if TYPE_CHECKING:
    from lspdeck.client.connection import Connection

# Some servers register their features only just after `initialized`.
_REGISTRATION_SECS = 1.0
_BARRIER_SECS = 2.0


async def load_protocol() -> ModuleType:
    """pygls takes a fifth of a second to load, which can overlap with a server's own start."""
    return await asyncio.to_thread(importlib.import_module, "lspdeck.client.connection")


class ServerGone(Failed):
    """The server failed, or was stopped when `failure` is None, before it could answer."""

    def __init__(self, name: str, failure: Failure | None, replaced: bool) -> None:
        advice = f"; {failure.cure}" if failure and failure.cure else ""
        super().__init__(f"{name} failed: {failure.cause}{advice}" if failure else f"{name} was stopped")
        self.failure = failure
        killed = failure is not None and failure.exit_code in (-signal.SIGKILL, -signal.SIGTERM)
        self.is_worth_retrying = replaced or killed
        """Whether it went for a reason that has nothing to do with the question."""


class Server:
    connection: "Connection"

    def __init__(self, launch: Launch, is_watched: Callable[[str], bool] = lambda _: False) -> None:
        self.launch, self.spec, self.id = launch, launch.spec, launch.spec.id
        self.traffic = Recorder()
        self.output = Output(self.spec.env.values())
        self.capabilities = Capabilities()
        self.positions = Positions(self.spec, "utf-16")
        self.work = Work(self.spec.trouble_pattern)
        self.pushes = Pushes()
        self.access = Access()
        self.documents = Documents(self, is_watched)
        self.readiness = readiness.STRATEGIES[self.spec.readiness](self)
        self.checker = CHECKERS[self.spec.diagnostics_strategy](self)
        self.companion = Server(launch.companion, is_watched) if launch.companion else None
        self.version: str | None = None
        self.initialized_at = 0.0
        self.has_answered = False
        self.is_outdated = False
        """Something changed that only a new start is sure to take in."""
        self.unindexed: set[str] = set()
        """Changed files that a server with `opens_changed_files` has not been shown yet."""
        self.newcomers: set[str] = set()
        """Files created since its start. pyright takes one into its project only after a delay."""
        self.gone: ServerGone | None = None
        self.wanted = asyncio.Event()
        self.on_progress: Callable[[], None] = lambda: None
        self.on_gone: Callable[[Failure | None], object] = lambda _: None
        self.take_edit: Callable[[dict[str, Any]], dict[str, Any]] | None = None
        """Answers `workspace/applyEdit`, while one of our own commands runs."""
        self._transport = Transport(launch, self.output)
        self._tasks: set[asyncio.Task[None]] = set()
        self._news = asyncio.Event()
        self._stopping = False

    @property
    def pid(self) -> int | None:
        return None if self.gone else self._transport.pid

    @property
    def parts(self) -> "list[Server]":
        """The servers that together answer for this one, the one that knows the types first."""
        return [self.companion, self] if self.companion else [self]

    @property
    def is_untroubled(self) -> bool:
        return not (self.is_outdated or self.work.is_running() or self.readiness.doubt)

    async def start(self) -> None:
        """Raises ServerGone. Whatever happens, `stop` must follow."""
        if self.companion:
            self.companion.on_gone = self._finish
            await asyncio.gather(self.companion.start(), self._start())
        else:
            await self._start()

    async def stop(self) -> None:
        """Ask it to leave, and make sure that it does."""
        polite = not self.gone and not self._stopping and self.initialized_at > 0
        self._stopping = True
        try:
            if polite:
                with suppress(TimeoutError, DeckError):
                    async with asyncio.timeout(self.spec.shutdown_timeout_secs):
                        await self.connection.request("shutdown")
                        self.notify("exit")
        finally:
            self._finish(None)
            await self._transport.close(was_asked_to_exit=polite)
            for task in self._tasks:
                task.cancel()
            if self.companion:
                await self.companion.stop()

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

    def note(self, changes: Mapping[str, str]) -> None:
        self.documents.note(changes)
        for path, change in changes.items():
            if change == "deleted":
                self.newcomers.discard(path)
            elif change == "created" and self.spec.file_type(path):
                self.newcomers.add(path)
            if self.spec.opens_changed_files and self.spec.file_type(path):
                self.unindexed.add(path)
        if self.companion:
            self.companion.note(changes)

    @asynccontextmanager
    async def fresh(self) -> AsyncIterator[None]:
        """Use the server, once it has been told of every change that was noted. Does not nest."""
        async with self.access.shared():
            self._catch_up()
            yield

    @asynccontextmanager
    async def replaying(self, earlier: Mapping[str, Source]) -> AsyncIterator[None]:
        """Have the server alone while it sees earlier texts. The disk's come back even on cancellation."""
        async with self.access.exclusive():
            self._catch_up()
            with self.documents.substituting(earlier):
                yield

    def relay_to_companion(self, requests: list[list[Any]]) -> None:
        """Vue's server leaves it to the client to carry its questions to TypeScript's."""

        async def relay(number: int, command: str, arguments: Any) -> None:
            body = None
            with suppress(DeckError):
                body = await ask_tsserver(self.companion, command, arguments) if self.companion else None
            self.notify("tsserver/response", [[number, body]])

        for request in requests:
            self._run(relay(*request))

    def _catch_up(self) -> None:
        if self.gone:
            raise self.gone
        self.wanted.set()
        self.documents.catch_up()
        # Where opening a file is costly, that waits for a question about the whole project.
        if self.unindexed and not self.checker.rechecks_each_change:
            with self.documents.holding(self.unindexed):
                self.unindexed.clear()

    async def _start(self) -> None:
        try:
            async with asyncio.timeout(self.spec.startup_timeout_secs):
                await self._connect()
                await self._initialize()
        except TimeoutError:
            evidence = self.output.evidence()
            if self.output.stray:
                self._finish(causes.explain_not_lsp("printed other text and never answered", evidence))
            self._finish(causes.explain_slow_start(self.spec, evidence))
        except DeckError as error:
            evidence = f"{self.output.evidence()}\n{error}".strip()
            cause, cure = causes.recognise(self.spec, evidence) or (str(error), "check its init_options")
            self._finish(Failure(cause, cure, None, evidence, time.time()))
        if self.gone:
            raise self.gone

    async def _connect(self) -> None:
        opened = await self._transport.open()
        if isinstance(opened, Failure):
            raise self._finish(opened)
        reader, writer = opened
        module = await load_protocol()
        self.connection = module.Connection(self.id, writer, handlers_for(self), self.traffic, self.output)
        self._run(self._listen(reader))

    async def _initialize(self) -> None:
        result = await self.connection.request("initialize", initialize_params(self.launch))
        match result:
            case {"capabilities": dict(capabilities)}:
                self.capabilities.static = capabilities
            case _:
                raise Failed("it answered initialize without its capabilities")
        match result:
            case {"serverInfo": {"version": str(version)}} if len(version) < 100:
                self.version = version
        self.positions = Positions(self.spec, self.capabilities.encoding)
        self.initialized_at = time.monotonic()
        self.notify("initialized", {})
        self.notify("workspace/didChangeConfiguration", {"settings": self.launch.settings})
        self._run(self._guard())

    async def _listen(self, reader: asyncio.StreamReader) -> None:
        try:
            await self.connection.listen(reader)
        except BrokenStream as broken:
            self._finish(causes.explain_not_lsp(str(broken), self.output.evidence()))
        else:
            self._finish(await self._transport.explain_end())

    async def _guard(self) -> None:
        behaviour = await wait_for_hang(self)
        self._finish(causes.explain_hang(behaviour, self.output.evidence()))

    def _finish(self, failure: Failure | None) -> ServerGone:
        """Record the end, once: the first cause is the true one."""
        if self.gone is None:
            self.gone = ServerGone(self.id, None if self._stopping else failure, self.is_outdated)
            if hasattr(self, "connection"):
                self.connection.close(self.gone)
            self.wake()
            self.on_gone(self.gone.failure)
        return self.gone

    def _run(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
