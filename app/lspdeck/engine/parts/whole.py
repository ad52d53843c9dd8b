"""The parts put together, as every job is given them."""

import asyncio
from collections.abc import Coroutine
from typing import Any

from lspdeck.engine.parts.bus import Bus
from lspdeck.engine.parts.callers import Callers
from lspdeck.engine.parts.disk import Disk
from lspdeck.engine.parts.importers import Importers
from lspdeck.engine.parts.pool import Pool
from lspdeck.engine.parts.problems import Problems
from lspdeck.engine.parts.territories import Territories


class Parts:
    def __init__(self, workspace: str) -> None:
        self.workspace = workspace
        self.bus = Bus()
        self.disk = Disk(workspace)
        self.pool = Pool(workspace, self.disk, self.bus)
        self.problems = Problems(workspace, self.disk, self.bus)
        self.territories = Territories(self.disk)
        self.importers = Importers(self.disk)
        self.callers = Callers(workspace)
        self.installs: dict[str, asyncio.Task[str | None]] = {}
        """Automatic installs by server id. Each is tried once, and ends with why it failed."""
        self._background: set[asyncio.Task[Any]] = set()

    def run_in_background(self, work: Coroutine[Any, Any, Any]) -> "asyncio.Task[Any]":
        task = asyncio.create_task(work)
        self._background.add(task)
        task.add_done_callback(self._background.discard)
        return task

    async def close(self) -> None:
        for task in self._background:
            task.cancel()
        await asyncio.gather(*self._background, return_exceptions=True)
        self.callers.save()
        await self.pool.close()
        self.disk.close()
