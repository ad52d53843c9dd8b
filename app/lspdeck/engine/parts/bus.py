"""Passing events to those who watch, without ever waiting for them."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from weakref import WeakSet

from lspdeck.model.events import Event, StatusStale

_BACKLOG = 4096


class _Inbox:
    def __init__(self) -> None:
        self.events: deque[Event] = deque(maxlen=_BACKLOG)
        self.filled = asyncio.Event()
        self.overflowed = False


class Bus:
    def __init__(self) -> None:
        self._inboxes: WeakSet[_Inbox] = WeakSet()

    @property
    def is_watched(self) -> bool:
        return bool(self._inboxes)

    def publish(self, event: Event) -> None:
        for inbox in self._inboxes:
            inbox.overflowed |= len(inbox.events) == _BACKLOG
            inbox.events.append(event)
            inbox.filled.set()

    def subscribe(self) -> AsyncIterator[Event]:
        """Collects from this moment, not from the first read."""
        inbox = _Inbox()
        self._inboxes.add(inbox)
        return self._read(inbox)

    async def _read(self, inbox: _Inbox) -> AsyncIterator[Event]:
        try:
            while True:
                await inbox.filled.wait()
                inbox.filled.clear()
                while inbox.events:
                    yield inbox.events.popleft()
                if inbox.overflowed:
                    inbox.overflowed = False
                    yield StatusStale()
        finally:
            self._inboxes.discard(inbox)
