"""The engine as seen through the socket, for a caller that stays."""

import asyncio
import json
import socket
from collections.abc import AsyncIterator, Callable
from contextlib import closing, suppress
from dataclasses import fields
from typing import Any, Self, get_args

from lspdeck.host import wire
from lspdeck.host.address import Address
from lspdeck.host.claim import Claim
from lspdeck.host.link import dial
from lspdeck.host.rebuild import from_plain
from lspdeck.host.replies import error_fields
from lspdeck.host.wire import Reply
from lspdeck.model.answer import Answer
from lspdeck.model.errors import DeckError
from lspdeck.model.events import Event, Progress
from lspdeck.model.limits import MEGABYTE
from lspdeck.model.request import OnProgress, Request

_Connection = tuple[asyncio.StreamReader, asyncio.StreamWriter]

_EVENTS = {kind.__name__: kind for kind in get_args(Event)}
_REQUEST_FIELDS = [field.name for field in fields(Request)]
_REPLY_BYTES = 1024 * MEGABYTE
_SPARE_CONNECTIONS = 4
_WATCH_RETRY_SECS = 1


class Proxy:
    """A `Deck` that finds the workspace's host or starts one, and moves to the next when that one goes."""

    def __init__(self, workspace: str, start: Callable[[Claim], None] | None = None) -> None:
        """`start` puts a host on a claim; by default, a headless one."""
        self._address = Address(workspace)
        self._start = start
        self._spare: list[_Connection] = []

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        while self._spare:
            self._spare.pop()[1].close()

    async def call(self, request: Request, on_progress: OnProgress | None = None) -> Answer:
        return from_plain((await self.ask(request, on_progress, with_answer=True)).answer, Answer)

    async def ask(
        self, request: Request, on_progress: OnProgress | None = None, *, with_answer: bool = False
    ) -> Reply:
        """The answer as text, which is all that a model needs and spares building it again here."""
        wants = ["answer"] * with_answer + ["progress"] * bool(on_progress)
        patience = request.timeout + wire.GRACE_SECS
        try:
            line = wire.encode_request({name: getattr(request, name) for name in _REQUEST_FIELDS}, wants)
            async with asyncio.timeout(patience):
                for _ in range(wire.ATTEMPTS):
                    if reply := await self._exchange(line, on_progress):
                        return reply
            error = wire.lost(self._address)
        except TimeoutError:
            error = wire.silent(self._address, patience)
        except DeckError as raised:
            error = raised
        return Reply(**error_fields(error))

    async def events(self) -> AsyncIterator[Event]:
        """Each host's events begin with `StatusStale`. A host stays for as long as it is watched."""
        while True:
            heard = False
            with suppress(DeckError):
                reader, writer = await self._connect()
                with closing(writer):
                    writer.write(wire.encode({"watch": True}))
                    while message := await _read(reader):
                        heard = True
                        yield from_plain(message["fields"], _EVENTS[message["event"]])
            if not heard:
                await asyncio.sleep(_WATCH_RETRY_SECS)

    async def _exchange(self, line: bytes, on_progress: OnProgress | None) -> Reply | None:
        """None when the host was lost."""
        reader, writer = self._spare.pop() if self._spare else await self._connect()
        try:
            writer.write(line)
            while (message := await _read(reader)) and "progress" in message:
                if on_progress:
                    on_progress(Progress(**message["progress"]))
        except BaseException:
            writer.close()
            raise
        if message and len(self._spare) < _SPARE_CONNECTIONS:
            self._spare.append((reader, writer))
        else:
            writer.close()
        if not message:
            self.close()
        return Reply(**message) if message else None

    async def _connect(self) -> _Connection:
        while (connection := dial(self._address, self._start)) is None:
            await asyncio.sleep(wire.POLL_SECS)
        return await asyncio.open_unix_connection(
            sock=socket.socket(fileno=connection.detach()), limit=_REPLY_BYTES
        )


async def _read(reader: asyncio.StreamReader) -> dict[str, Any] | None:
    try:
        message: dict[str, Any] = json.loads(await reader.readuntil())
    except (asyncio.IncompleteReadError, ConnectionError):
        return None
    return message
