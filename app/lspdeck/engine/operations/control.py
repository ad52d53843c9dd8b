"""The operations that start and stop servers."""

import asyncio
import os
from contextlib import suppress

from lspdeck.engine.job import Job
from lspdeck.engine.parts.slot import Slot
from lspdeck.engine.turns import together
from lspdeck.install.needs import how_to_install
from lspdeck.model.errors import DeckError, Invalid, Refused, Unavailable
from lspdeck.model.server import ServerSpec
from lspdeck.routing.binaries import binary_of, why_not_found
from lspdeck.routing.card import detected
from lspdeck.routing.plan import Assignment


async def start(job: Job) -> None:
    assignment = _assignment(job, job.settings.server(job.arguments["id"]))
    if slot := job.parts.pool.slots.get((assignment.spec.id, assignment.root)):
        slot.skip_the_wait()
    await _start_all(job, [assignment])


async def stop(job: Job) -> None:
    slots = [slot for slot in named_slots(job) if slot.is_live]
    for slot in slots:
        slot.stop("stopped", f"stopped by {job.request.caller}")
    await asyncio.gather(*(slot.stopped() for slot in slots))
    job.answer.text = "\n".join(f"stopped {_name(job, slot)}" for slot in slots) or "nothing to stop"


async def restart(job: Job) -> None:
    slots = [slot for slot in named_slots(job) if slot.state not in ("idle", "stopped")]
    if job.arguments.get("id") and not slots:
        await start(job)
        return
    for slot in slots:
        slot.forgive(f"restarted by {job.request.caller}")
        if slot.server:
            slot.server.is_outdated = True
    specs = [(job.settings.server(slot.launch.spec.id), slot.launch.root) for slot in slots]
    await _start_all(job, [_assignment(job, spec, root) for spec, root in specs])


async def touch(job: Job) -> None:
    path = job.source(job.path(job.arguments["file"])).path
    server = await job.server_for(path)
    async with job.using(server, [path]):
        job.answer.text = f"{server.id} is ready for {job.shown(path)}"


async def warm(job: Job) -> None:
    async def open_in(assignment: Assignment) -> None:
        with suppress(DeckError, TimeoutError):
            async with asyncio.timeout(job.settings.idle_timeout_secs or None):
                server = await job.server(assignment)
                async with job.using(server, [path]) as sources:
                    # A first check makes the server read the file's imports, which is most of its start.
                    if sources and assignment.spec.diagnostics and server.checker.can_replay:
                        await job.questions(server).diagnostics(sources[path])

    path = job.source(job.path(job.arguments["file"])).path
    choice = await job.choice(path)
    for assignment in filter(None, (choice.main, *choice.linters)):
        with suppress(DeckError):
            server = job.begin(assignment).server
            if server and path not in server.documents:
                job.parts.run_in_background(open_in(assignment))


async def _start_all(job: Job, assignments: list[Assignment]) -> None:
    await together(job.server(assignment) for assignment in assignments)
    job.answer.text = (
        "\n".join(f"{_name(job, slot)} is running" for slot in job.slots.values()) or "nothing to restart"
    )


def _assignment(job: Job, spec: ServerSpec, root: str | None = None) -> Assignment:
    if spec.disabled:
        raise Refused(f"{spec.id} is disabled in {spec.sources.get('disabled', 'the catalog')}")
    root = (
        root or _asked_root(job) or next((found.root for found in detected(job.facts, spec)), job.workspace)
    )
    if (binary := binary_of(job.facts, spec, root)) is None:
        raise Unavailable(f"{spec.id}: {why_not_found(job.facts, spec, root)}; {how_to_install(spec)}")
    return Assignment(spec, root, binary)


def _asked_root(job: Job) -> str | None:
    if not (written := job.arguments.get("server_root")):
        return None
    root = os.path.realpath(os.path.join(job.workspace, written))
    if not os.path.isdir(root) or os.path.isabs(job.shown(root)):
        raise Invalid(f"{written} is not a folder of the workspace")
    return root


def named_slots(job: Job) -> list[Slot]:
    wanted = job.settings.server(job.arguments["id"]).id if job.arguments.get("id") else None
    asked_root = _asked_root(job)
    slots = job.parts.pool.slots.items()
    return [slot for (name, root), slot in slots if wanted in (None, name) and asked_root in (None, root)]


def _name(job: Job, slot: Slot) -> str:
    root = job.shown(slot.launch.root)
    return slot.launch.spec.id if root == "." else f"{slot.launch.spec.id} for ./{root}"
