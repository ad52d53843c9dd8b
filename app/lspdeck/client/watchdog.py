"""Telling a server that hangs from one that is only slow."""

import asyncio
import time

from lspdeck.client.session import Session
from lspdeck.client.usage import Sample, sample_tree

LOOK_SECS = 1.0
IDLE_HANG_SECS = 10.0
BUSY_HANG_SECS = 300.0
_IDLE_CPU_PERCENT = 2.0


async def wait_for_hang(server: Session, pid: int | None) -> str:
    """How the server is stuck, once it is. Costs nothing while nobody waits for the server."""
    connection = server.connection
    idle_since: Sample | None = None
    while True:
        if not (connection.owes_reply_since or server.access.in_use):
            idle_since = None
            server.wanted.clear()
            await server.wanted.wait()
        await asyncio.sleep(LOOK_SECS)
        if connection.is_clogged:
            return "it stopped reading its input"

        now = time.monotonic()
        owed_secs = now - (connection.owes_reply_since or now)
        silent_secs = now - connection.last_message_at
        if max(owed_secs, silent_secs) < LOOK_SECS:
            idle_since = None
            continue
        if min(owed_secs, silent_secs) > BUSY_HANG_SECS:
            return f"it sent nothing for {silent_secs:.0f} s"
        if pid is None:
            continue

        sample = await asyncio.to_thread(sample_tree, pid)
        if sample.suspended and idle_since and idle_since.suspended:
            return "its process is suspended"
        is_working = idle_since and sample.cpu_percent_since(idle_since) > _IDLE_CPU_PERCENT
        if idle_since is None or is_working or sample.suspended or server.work.is_running():
            idle_since = sample
        elif min(owed_secs, sample.at - idle_since.at) > IDLE_HANG_SECS:
            return f"it left a request unanswered for {owed_secs:.0f} s while doing nothing"
