"""While someone watches, checking files again as they change. It starts no server."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress

from lspdeck.config.settings import Settings
from lspdeck.engine.asking.checking import plan_checks, run_checks
from lspdeck.engine.job import Job
from lspdeck.engine.parts.whole import Parts
from lspdeck.model.errors import DeckError
from lspdeck.model.request import Request
from lspdeck.routing.choice import choose
from lspdeck.workspace.feed import Batch

# Long enough for a save of several files, and for an agent's own question to go first.
_PAUSE_SECS = 0.25
_RESCAN_SECS = 2.0
_MOST_FILES = 200
# Small, so that a question from someone else never queues behind many of these.
_AT_A_TIME = 2


async def keep_problems_current(parts: Parts, settings: Callable[[], Settings]) -> None:
    changed: set[str] = set()
    news = asyncio.Event()

    def note(batch: Batch) -> None:
        if parts.bus.is_watched and parts.pool.live:
            changed.update(path for path in batch.changes if not parts.disk.feed.is_ignored(path))
            news.set()

    parts.disk.listeners.append(note)
    while True:
        with suppress(TimeoutError):
            await asyncio.wait_for(news.wait(), _RESCAN_SECS)
            await asyncio.sleep(_PAUSE_SECS)
        if parts.bus.is_watched and parts.pool.live:
            await parts.disk.catch_up()
        news.clear()
        paths = sorted(changed)
        changed.clear()
        if paths:
            with suppress(DeckError):
                await _recheck(parts, settings(), paths)


async def _recheck(parts: Parts, settings: Settings, changed: list[str]) -> None:
    request = Request("diagnostics")
    job = Job(parts, request, settings, time.monotonic() + request.timeout, None)
    dependents = await parts.importers.closure(changed) & parts.problems.seen
    troubled_first = sorted(dependents, key=lambda path: (path not in parts.problems.by_file, path))
    paths = [path for path in dict.fromkeys([*changed, *troubled_first]) if _is_served_now(job, path)]
    checks = await plan_checks(job, paths[:_MOST_FILES])
    for start in range(0, len(checks), _AT_A_TIME):
        await run_checks(job, checks[start : start + _AT_A_TIME], job.seconds_left)


def _is_served_now(job: Job, path: str) -> bool:
    main = choose(job.facts, path).main
    slot = main and job.parts.pool.slots.get((main.spec.id, main.root))
    return bool(slot and slot.is_live and job.disk.read(path))
