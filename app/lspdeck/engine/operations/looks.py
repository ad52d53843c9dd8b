"""The operations that only look: at servers, routes and what has been seen. They start nothing."""

import asyncio
import os

from lspdeck.config.describing import describe_server
from lspdeck.engine.job import Job
from lspdeck.engine.operations.control import named_slots
from lspdeck.engine.parts.slot import Slot
from lspdeck.model.inspection import Inspection, Traffic
from lspdeck.model.server import REDACTED, TOOLCHAIN_VARIABLES, ServerSpec
from lspdeck.model.status import ServerRow, State, Status
from lspdeck.routing.binaries import binary_of
from lspdeck.routing.card import build_status
from lspdeck.routing.choice import explain
from lspdeck.routing.launch import plan_launch
from lspdeck.routing.plan import Assignment


async def status(job: Job) -> None:
    job.answer.status = await _status(job)


async def why(job: Job) -> None:
    job.answer.route = explain(job.facts, job.path(job.arguments["file"]))


async def problems(job: Job) -> None:
    board = job.parts.problems
    job.answer.diagnostics = [found for path in sorted(board.by_file) for found in board.by_file[path]]
    job.answer.checked = len(board.seen)


async def files(job: Job) -> None:
    job.answer.paths = [job.shown(path) for path in job.disk.feed.files()]


async def logs(job: Job) -> None:
    spec = job.settings.server(job.arguments["id"])
    slot = _chosen_slot(job)
    job.answer.inspection = inspection = Inspection(slot.row() if slot else await _card_row(job, spec))
    inspection.settings = describe_server(spec)
    root = os.path.normpath(os.path.join(job.workspace, inspection.row.root))
    binary = binary_of(job.facts, spec, root)
    if launch := slot.launch if slot else binary and plan_launch(job.facts, Assignment(spec, root, binary)):
        inspection.argv = list(launch.argv)
        shown = {name: launch.env[name] for name in TOOLCHAIN_VARIABLES if name in launch.env}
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
        if slot.is_live or binary_of(job.facts, servers[name], slot.launch.root)
    ]
    return await asyncio.to_thread(build_status, job.facts, rows if job.settings.enabled else [])


async def _card_row(job: Job, spec: ServerSpec) -> ServerRow:
    rows = [row for row in (await _status(job)).servers if row.id == spec.id]
    rows = [row for row in rows if row.root == job.arguments.get("server_root")] or rows
    state: State = "idle" if binary_of(job.facts, spec, job.workspace) else "missing"
    return (
        rows[0] if rows else ServerRow(spec.id, state, spec.command, install_hint=spec.install_hint or None)
    )


def _chosen_slot(job: Job) -> Slot | None:
    """Of a server's roots, one in trouble, or else the one used last."""
    return max(
        named_slots(job), key=lambda slot: (slot.state in ("failed", "broken"), slot.used_at), default=None
    )
