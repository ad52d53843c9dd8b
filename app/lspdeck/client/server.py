"""One server, from its start to its end."""

import asyncio
import importlib
import os
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Mapping
from contextlib import asynccontextmanager, suppress
from types import ModuleType
from typing import Any

from lspdeck.client import causes, readiness
from lspdeck.client.checkers.strategies import CHECKERS
from lspdeck.client.documents import Documents
from lspdeck.client.framing import BrokenStream
from lspdeck.client.handlers import handlers_for
from lspdeck.client.offer import initialize_params
from lspdeck.client.positions import Positions
from lspdeck.client.session import ServerGone, Session
from lspdeck.client.transport import Transport
from lspdeck.client.tsserver import ask_tsserver
from lspdeck.client.watchdog import wait_for_hang
from lspdeck.model.errors import DeckError, Failed
from lspdeck.model.nested import lookup
from lspdeck.model.server import Launch
from lspdeck.model.status import Failure
from lspdeck.workspace.text import Source


async def load_protocol() -> ModuleType:
    """pygls takes a fifth of a second to load, which can overlap with a server's own start."""
    return await asyncio.to_thread(importlib.import_module, "lspdeck.client.connection")


class Server(Session):
    def __init__(self, launch: Launch, is_watched: Callable[[str], bool] = lambda _: False) -> None:
        super().__init__(launch)
        strategy = CHECKERS[self.spec.diagnostics_strategy]
        self.readiness = readiness.STRATEGIES[self.spec.readiness](self)
        self.documents = Documents(self, strategy.habits, is_watched, self.readiness.on_open)
        self.checker = strategy(self, self.documents, self.readiness)
        self.companion = Server(launch.companion, is_watched) if launch.companion else None
        self.version: str | None = None
        self.unindexed: set[str] = set()
        """Changed files that a server with `opens_changed_files` has not been shown yet."""
        self.newcomers: set[str] = set()
        """Files created since its start. pyright takes one into its project only after a delay."""
        self.on_gone: Callable[[Failure | None], object] = lambda _: None
        self._watches_by_itself = lookup(launch.init_options, "tsserver.useClientFileWatcher") is False
        self._misread: dict[str, str] = {}
        """For each folder that a server with `listed_types` may have caught in mid-change, a file in it."""
        self._reloaded_at = self._changed_unseen_at = 0
        self._transport = Transport(launch, self.output)
        self._tasks: set[asyncio.Task[None]] = set()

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

    def note(self, changes: Mapping[str, str]) -> None:
        self.documents.note(changes)
        is_at_work = self.access.in_use or self.work.is_running()
        for path, change in changes.items():
            may_be_misread = is_at_work or change != "modified"
            if may_be_misread and self.spec.file_type(path) in self.spec.listed_types:
                self._misread[os.path.dirname(path)] = path
            if change == "deleted":
                self.newcomers.discard(path)
            elif change == "created" and self.spec.file_type(path):
                self.newcomers.add(path)
            if self.spec.opens_changed_files and self.spec.file_type(path):
                self.unindexed.add(path)
            if self._watches_by_itself and (change != "modified" or path not in self.documents):
                self._changed_unseen_at += 1
        if self.companion:
            self.companion.note(changes)

    @asynccontextmanager
    async def fresh(self) -> AsyncIterator[None]:
        """Use the server, once it has been told of every change that was noted. Does not nest."""
        async with self.access.shared():
            await self._catch_up()
            yield

    @asynccontextmanager
    async def replaying(self, earlier: Mapping[str, Source]) -> AsyncIterator[None]:
        """Have the server alone while it sees earlier texts. The disk's come back even on cancellation."""
        async with self.access.exclusive():
            await self._catch_up()
            with self.documents.substituting(earlier):
                yield

    def _relay_to_companion(self, requests: list[list[Any]]) -> None:
        """Vue's server leaves it to the client to carry its questions to TypeScript's."""

        async def relay(number: int, command: str, arguments: Any) -> None:
            body = None
            with suppress(DeckError):
                body = await ask_tsserver(self.companion, command, arguments) if self.companion else None
            self.notify("tsserver/response", [[number, body]])

        for request in requests:
            self._run(relay(*request))

    async def _catch_up(self) -> None:
        if self.gone:
            raise self.gone
        self.wanted.set()
        if self.documents.catch_up():
            self.readiness.on_change()
        while self._misread:
            self.documents.blink(self._misread.popitem()[1])
        # Where opening a file is costly, that waits for a question about the whole project.
        if self.unindexed and not self.documents.habits.rechecks_each_change:
            with self.documents.holding(self.unindexed):
                self.unindexed.clear()
        # tsserver's own watcher is late, and can stay stuck on an import that was deleted and created again.
        if (changed_at := self._changed_unseen_at) > self._reloaded_at:
            await ask_tsserver(self, "reloadProjects", {})
            self._reloaded_at = changed_at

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
        handlers = handlers_for(self, self.readiness) | {"tsserver/request": self._relay_to_companion}
        self.connection = module.Connection(self.id, writer, handlers, self.traffic, self.output)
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
        for method in self.spec.notifications:
            self.notify(method)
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
        behaviour = await wait_for_hang(self, self.pid)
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
