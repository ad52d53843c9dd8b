"""Sharing the event loop fairly."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Iterable
from typing import TypeVar

Item = TypeVar("Item")

_TURN_SECS = 0.004


async def in_turns(items: Iterable[Item]) -> AsyncIterator[Item]:
    """Go through many items while other requests, and this one's deadline, still get their turn."""
    turn_ends = time.monotonic() + _TURN_SECS
    for item in items:
        yield item
        if time.monotonic() > turn_ends:
            await asyncio.sleep(0)
            turn_ends = time.monotonic() + _TURN_SECS


async def together(work: Iterable[Awaitable[Item]]) -> list[Item]:
    """Like `gather`, except that nothing keeps running after the first error."""
    tasks = [asyncio.ensure_future(piece) for piece in work]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
