"""The place of one server for one root, across its starts, failures and stops."""

import asyncio
import os
import time
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import replace

from lspdeck.client.server import Server
from lspdeck.client.session import ServerGone
from lspdeck.client.usage import Sample, sample_tree
from lspdeck.model.errors import Failed
from lspdeck.model.inspection import Moment, Usage
from lspdeck.model.server import Launch
from lspdeck.model.status import Failure, ServerRow, State
from lspdeck.routing.binaries import shown_command
from lspdeck.routing.plan import Assignment
from lspdeck.state.failures import save_failure
from lspdeck.workspace.feed import Batch
from lspdeck.workspace.paths import is_inside, shown_path

RETRY_SECS = 10.0
_PROGRESS_SECS = 0.2
_SAMPLE_SECS = 1.0
# Past this, a new start is quicker than opening each changed file.
_MOST_FILES_TO_OPEN = 200


class Slot:
    def __init__(
        self,
        workspace: str,
        assignment: Assignment,
        launch: Launch,
        is_watched: Callable[[str], bool],
        announce: Callable[[ServerRow], None],
    ) -> None:
        self.assignment = assignment
        self.launch = launch
        self.environment: Mapping[str, str] = {}
        """That of the caller for whom it was started."""
        self.state: State = "idle"
        self.server: Server | None = None
        """The latest one, kept after its end for its output and traffic."""
        self.timeline: deque[Moment] = deque(maxlen=50)
        self.usage: deque[Usage] = deque(maxlen=120)
        self.used_at = time.monotonic()
        self._workspace = workspace
        self._is_watched = is_watched
        self._announce = announce
        self._failure: Failure | None = None
        self._failures_in_a_row = 0
        self._retry_at = 0.0
        self._starting: asyncio.Task[None] | None = None
        self._stopping: set[asyncio.Task[None]] = set()
        self._sample: Sample | None = None
        self._announcement: asyncio.TimerHandle | None = None

    @property
    def is_live(self) -> bool:
        return self.state in ("starting", "ready")

    def start(self, assignment: Assignment, launch: Launch, environment: Mapping[str, str]) -> None:
        """Begin a start. A server that is running makes way."""
        if self.server and self.is_live:
            self.server.is_outdated = True
            self._retire(self.server)
        self.assignment, self.launch, self.environment = assignment, launch, environment
        self.server = server = Server(launch, self._is_watched)
        server.on_gone = lambda failure: self._on_gone(server, failure)
        server.on_progress = self._announce_soon
        self._sample = None
        self._enter("starting")
        self._starting = asyncio.create_task(self._start(server))

    async def ready(self) -> Server:
        """Raises Failed when the start fails, or has failed."""
        server = self.server
        if self.state == "starting" and self._starting:
            await asyncio.wait([self._starting])
        assert server
        if server.gone:
            raise server.gone
        if server is not self.server or self.state != "ready":
            raise ServerGone(server.id, None, replaced=server.is_outdated)
        self.used_at = time.monotonic()
        return server

    def raise_if_resting(self) -> None:
        """A failed start is not tried again at once, and a broken server not until something changes."""
        wait = self._retry_at - time.monotonic()
        if self.state == "broken" or (self.state == "failed" and wait > 0):
            name = self.launch.spec.id
            when = (
                f"it is broken until `lspdeck restart {name}`"
                if self.state == "broken"
                else f"next try in {wait:.0f} s"
            )
            raise Failed(f"{ServerGone(name, self._failure, replaced=False)} ({when})")

    def skip_the_wait(self) -> None:
        self._retry_at = 0.0

    def forgive(self, reason: str) -> None:
        self._failures_in_a_row, self._retry_at = 0, 0.0
        if self.state in ("failed", "broken"):
            self._enter("idle", reason)

    def stop(self, state: State, reason: str) -> None:
        """Begin a stop; `stopped` waits for its end."""
        if self.server and self.is_live:
            self._retire(self.server)
            self._enter(state, reason)

    async def stopped(self) -> None:
        if self._stopping:
            await asyncio.wait(self._stopping)

    def note(self, batch: Batch) -> None:
        server = self.server
        if server is None or not self.is_live:
            return
        server.note(batch.changes)
        for part in server.parts:
            settings = (path for path in (*batch.changes, *batch.packages) if part.spec.restarts_on(path))
            server.is_outdated |= any(map(self._is_in_reach, settings))
        if server.spec.project_scope:
            server.is_outdated |= len(server.newcomers | server.unindexed) > _MOST_FILES_TO_OPEN

    def row(self) -> ServerRow:
        spec, server = self.launch.spec, self.server if self.is_live else None
        row = ServerRow(
            spec.id,
            self.state,
            shown_command(spec, self.assignment.binary),
            shown_path(self.launch.root, self._workspace),
            origin=spec.origin,
            diagnostics_only=spec.diagnostics_only,
            notes=list(self.launch.notes),
            facts=self.launch.facts,
        )
        if server:
            row.pid, row.progress = server.pid, server.work.describe()
            row.notes += filter(None, [server.readiness.doubt])
        if self._failure and self.state in ("failed", "broken"):
            wait = round(max(self._retry_at - time.monotonic(), 0), 1) if self.state == "failed" else None
            row.failure = replace(self._failure, retry_in_secs=wait)
        else:
            row.last_failure = self._failure
        return row

    async def take_sample(self) -> None:
        earlier, pid = self._sample, self.server and self.server.pid
        if pid and not (earlier and time.monotonic() - earlier.at < _SAMPLE_SECS):
            self._sample = sample = await asyncio.to_thread(sample_tree, pid)
            cpu_percent = sample.cpu_percent_since(earlier) if earlier else 0.0
            self.usage.append(Usage(sample.memory_bytes, round(cpu_percent, 1), sample.processes))

    def _is_in_reach(self, path: str) -> bool:
        root = self.launch.root
        return (
            path in self.launch.package_folders
            or is_inside(path, root)
            or is_inside(root, os.path.dirname(path))
        )

    async def _start(self, server: Server) -> None:
        try:
            await server.start()
        except ServerGone:
            return
        if self.server is server and self.state == "starting":
            self._enter("ready")

    def _on_gone(self, server: Server, failure: Failure | None) -> None:
        if failure is None or server is not self.server or not self.is_live:
            return
        self._failures_in_a_row = (
            1 if any(part.has_answered for part in server.parts) else self._failures_in_a_row + 1
        )
        self._failure = failure
        self._retry_at = time.monotonic() + RETRY_SECS if self.state == "starting" else 0.0
        self._retire(server)
        self._enter(
            "broken" if self._failures_in_a_row >= server.spec.max_failures else "failed", failure.cause
        )
        save_failure(self._workspace, server.id, shown_path(self.launch.root, self._workspace), failure)

    def _retire(self, server: Server) -> None:
        if server.has_answered and not server.gone:
            self._failures_in_a_row = 0
        task = asyncio.create_task(self._stop(server, self._starting))
        self._stopping.add(task)
        task.add_done_callback(self._stopping.discard)

    async def _stop(self, server: Server, starting: "asyncio.Task[None] | None") -> None:
        if starting and starting.cancel():
            await asyncio.wait([starting])
        await server.stop()

    def _enter(self, state: State, detail: str | None = None) -> None:
        self.state = state
        self.used_at = time.monotonic()
        self.timeline.append(Moment(time.time(), state, detail))
        self._announce(self.row())

    def _announce_soon(self) -> None:
        def announce() -> None:
            self._announcement = None
            self._announce(self.row())

        self._announcement = self._announcement or asyncio.get_running_loop().call_later(
            _PROGRESS_SECS, announce
        )
