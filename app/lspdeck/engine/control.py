"""The operations that start, stop and look at servers."""

import asyncio
import os
from contextlib import suppress

from lspdeck.client.output import REDACTED
from lspdeck.config.settings import describe_server
from lspdeck.engine.job import Job
from lspdeck.engine.slot import Slot
from lspdeck.engine.turns import together
from lspdeck.model.errors import DeckError, Invalid, Refused, Unavailable
from lspdeck.model.inspection import Inspection, Traffic
from lspdeck.model.server import ServerSpec
from lspdeck.model.status import ServerRow, State, Status
from lspdeck.routing.card import build_status, detected
from lspdeck.routing.choice import explain
from lspdeck.routing.launch import plan_launch
from lspdeck.routing.plan import Assignment

_SHOWN_VARIABLES = ("PATH", "VIRTUAL_ENV", "CONDA_PREFIX")


async def status(job: Job) -> None:
    job.answer.status = await _status(job)


async def why(job: Job) -> None:
    path = job.path(job.arguments["file"])
    if os.path.isdir(path):
        raise Invalid(f"{job.shown(path)} is a folder, not a file")
    job.answer.route = explain(job.facts, path)


async def start(job: Job) -> None:
    assignment = _assignment(job, job.settings.server(job.arguments["id"]))
    if slot := job.parts.pool.slots.get((assignment.spec.id, assignment.root)):
        slot.skip_the_wait()
    await _start_all(job, [assignment])


async def stop(job: Job) -> None:
    slots = [slot for slot in _slots(job) if slot.is_live]
    for slot in slots:
        slot.stop("stopped", f"stopped by {job.request.caller}")
    await asyncio.gather(*(slot.stopped() for slot in slots))
    job.answer.text = "\n".join(f"stopped {_name(job, slot)}" for slot in slots) or "nothing to stop"


async def restart(job: Job) -> None:
    slots = [slot for slot in _slots(job) if slot.state not in ("idle", "stopped")]
    if job.arguments.get("id") and not slots:
        return await start(job)
    for slot in slots:
        slot.forgive(f"restarted by {job.request.caller}")
        if slot.server:
            slot.server.is_outdated = True
    specs = [(job.settings.server(slot.launch.spec.id), slot.launch.root) for slot in slots]
    await _start_all(job, [_assignment(job, spec, root) for spec, root in specs])
    return None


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


async def files(job: Job) -> None:
    job.answer.paths = [job.shown(path) for path in job.disk.feed.files()]


async def logs(job: Job) -> None:
    spec = job.settings.server(job.arguments["id"])
    slot = _chosen_slot(job)
    job.answer.inspection = inspection = Inspection(slot.row() if slot else await _card_row(job, spec))
    inspection.settings = describe_server(spec)
    root = os.path.normpath(os.path.join(job.workspace, inspection.row.root))
    binary = job.facts.binary(spec, root)
    if launch := slot.launch if slot else binary and plan_launch(job.facts, Assignment(spec, root, binary)):
        inspection.argv = list(launch.argv)
        shown = {name: launch.env[name] for name in _SHOWN_VARIABLES if name in launch.env}
        inspection.environment = shown | dict.fromkeys(launch.spec.env, REDACTED)
    if slot and (server := slot.server):
        await slot.take_sample()
        inspection.version = server.version
        inspection.stderr = [line for part in server.parts for line in part.output.lines()]
        inspection.timeline, inspection.usage = list(slot.timeline), list(slot.usage)
        inspection.latencies = server.traffic.latencies()
        inspection.capabilities = server.capabilities.table() if server.initialized_at else {}


async def traffic(job: Job) -> None:
    slot, arguments = _chosen_slot(job), job.arguments
    if slot is None or slot.server is None:
        job.answer.traffic = Traffic(0)
        return
    job.answer.traffic = slot.server.traffic.read(
        slot.server.output.redact,
        arguments.get("after") or 0,
        arguments.get("entry"),
        bool(arguments.get("bodies")),
    )
    for exchange in job.answer.traffic.exchanges:
        exchange.subject = exchange.subject and job.shown(exchange.subject)


async def _status(job: Job) -> Status:
    servers = job.settings.servers
    rows = [
        slot.row()
        for (name, _), slot in job.parts.pool.slots.items()
        if slot.state != "idle" and name in servers and not servers[name].disabled
        if slot.is_live or job.facts.binary(servers[name], slot.launch.root)
    ]
    return await asyncio.to_thread(build_status, job.facts, rows if job.settings.enabled else [])


async def _card_row(job: Job, spec: ServerSpec) -> ServerRow:
    rows = [row for row in (await _status(job)).servers if row.id == spec.id]
    rows = [row for row in rows if row.root == job.arguments.get("server_root")] or rows
    state: State = "idle" if job.facts.binary(spec, job.workspace) else "missing"
    return (
        rows[0] if rows else ServerRow(spec.id, state, spec.command, install_hint=spec.install_hint or None)
    )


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
    if (binary := job.facts.binary(spec, root)) is None:
        hint = f"; install it with: {spec.install_hint}" if spec.install_hint else ""
        raise Unavailable(f"{spec.id}: command {spec.command} not found on PATH{hint}")
    return Assignment(spec, root, binary)


def _asked_root(job: Job) -> str | None:
    if not (written := job.arguments.get("server_root")):
        return None
    root = os.path.realpath(os.path.join(job.workspace, written))
    if not os.path.isdir(root) or os.path.isabs(job.shown(root)):
        raise Invalid(f"{written} is not a folder of the workspace")
    return root


def _slots(job: Job) -> list[Slot]:
    wanted = job.settings.server(job.arguments["id"]).id if job.arguments.get("id") else None
    asked_root = _asked_root(job)
    slots = job.parts.pool.slots.items()
    return [slot for (name, root), slot in slots if wanted in (None, name) and asked_root in (None, root)]


def _chosen_slot(job: Job) -> Slot | None:
    """Of a server's roots, one in trouble, or else the one used last."""
    return max(_slots(job), key=lambda slot: (slot.state in ("failed", "broken"), slot.used_at), default=None)


def _name(job: Job, slot: Slot) -> str:
    root = job.shown(slot.launch.root)
    return slot.launch.spec.id if root == "." else f"{slot.launch.spec.id} for ./{root}"
