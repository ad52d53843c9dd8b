"""The `diagnostics` operation."""

import asyncio
import os
from collections import Counter

from lspdeck.config.checkouts import repository_top
from lspdeck.engine.asking.checking import FileCheck, describe_gaps, plan_checks, run_checks
from lspdeck.engine.changes.history import History
from lspdeck.engine.job import Job
from lspdeck.model.errors import Unavailable
from lspdeck.present.words import name_some
from lspdeck.routing.choice import matching_ranks
from lspdeck.workspace.feed import Feed


async def diagnostics(job: Job) -> None:
    paths = [job.path(written) for written in job.arguments.get("paths") or ()]
    folders = [path for path in paths if os.path.isdir(path)]
    named = [job.source(path).path for path in paths if path not in folders]
    if paths:
        found = [path for folder in folders for path in await _source_files(job, folder)]
    else:
        found = sorted(path for path in job.parts.problems.seen if os.path.isfile(path))
    job.answer.checked, job.answer.diagnostics = 0, []
    if not named and not found:
        where = f"there is no source file in {name_some([job.shown(folder) for folder in folders])}"
        raise Unavailable(where if paths else "no file has been seen yet; name a file or a folder")
    await check_into_answer(job, named, found)
    if repository_top(job.workspace) is None:
        history = History(job, job.caller)
        for path in named:
            history.glimpse(path, job.disk.read(path))


async def check_into_answer(job: Job, named: list[str], found: list[str] | None = None) -> None:
    """A named file must be checked. One that was only found in a folder may lack a server."""
    required = set(named)
    checks = await plan_checks(job, dict.fromkeys([*named, *(found or ())]), required)
    await run_checks(job, [one for one in checks if one.is_served or one.path in required], job.seconds_left)
    unserved = [check for check in checks if not check.is_served and check.path not in required]
    due = [check for check in checks if check.is_served or check.path in required]

    answer = job.answer
    answer.diagnostics = [diagnostic for check in due for diagnostic in check.diagnostics]
    answer.checked = sum(check.is_whole for check in due)
    if all(check.error and not check.found for check in due):
        raise next(check.error for check in due or unserved if check.error)
    for gap in describe_gaps(job, due):
        answer.weaken(gap)
    if unserved:
        answer.note(_describe_unserved(unserved))


async def _source_files(job: Job, folder: str) -> list[str]:
    if job.disk.feed.is_ignored(folder):
        # The caller named it, so the workspace's reasons to leave it out do not count.
        feed = Feed(folder)
        try:
            await asyncio.to_thread(feed.start)
            files = feed.files()
        finally:
            feed.close()
    else:
        feed = job.disk.feed
        files = feed.files_below(folder)
    if feed.truncated:
        job.answer.weaken(feed.truncated)
    return [path for path in files if matching_ranks(job.facts, os.path.basename(path))]


def _describe_unserved(checks: list[FileCheck]) -> str:
    types = Counter(os.path.splitext(check.path)[1] or os.path.basename(check.path) for check in checks)
    listed = ", ".join(f"{number} {file_type}" for file_type, number in types.most_common())
    return f"files that no server checks were left out: {listed}; `lspdeck why FILE` gives the reason"
