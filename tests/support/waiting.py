"""Waiting for what processes do."""

import asyncio
import time

import psutil

PATIENCE_SECS = 60


def family(pid):
    process = psutil.Process(pid)
    return [process, *process.children(recursive=True)]


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def until(condition):
    """Wait for the condition to return something true, and return that."""
    deadline = time.monotonic() + PATIENCE_SECS
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return result


async def eventually(condition, seconds=PATIENCE_SECS):
    """Like `until`, on the event loop. The condition may be async."""
    async with asyncio.timeout(seconds):
        while True:
            result = condition()
            if result := await result if asyncio.iscoroutine(result) else result:
                return result
            await asyncio.sleep(0.02)
