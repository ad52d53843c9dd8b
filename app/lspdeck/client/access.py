"""Many questions share a server, but showing it an earlier text needs it alone."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class Access:
    """Neither form may be entered while the task already holds one."""

    def __init__(self) -> None:
        self._door = asyncio.Lock()
        self._sharers = 0
        self._empty = asyncio.Event()
        self._empty.set()

    @property
    def in_use(self) -> bool:
        return self._sharers > 0 or self._door.locked()

    @asynccontextmanager
    async def shared(self) -> AsyncIterator[None]:
        async with self._door:
            self._sharers += 1
            self._empty.clear()
        try:
            yield
        finally:
            self._sharers -= 1
            if not self._sharers:
                self._empty.set()

    @asynccontextmanager
    async def exclusive(self) -> AsyncIterator[None]:
        async with self._door:
            await self._empty.wait()
            yield
