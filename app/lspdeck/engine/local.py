"""The engine of one workspace, in this process."""

import asyncio
import itertools
import os
import time
import traceback
from collections.abc import AsyncIterator
from dataclasses import replace
from typing import Any, Self

from lspdeck.client.server import load_protocol
from lspdeck.config.settings import Settings, SettingsSource
from lspdeck.engine import dispatch
from lspdeck.engine.job import Job
from lspdeck.engine.live import keep_problems_current
from lspdeck.engine.parts.whole import Parts
from lspdeck.model.answer import Answer
from lspdeck.model.errors import DeckError, Invalid
from lspdeck.model.events import Call, Event, StatusStale
from lspdeck.model.request import OnProgress, Request
from lspdeck.present.answers import render
from lspdeck.state.transcript import append_call, transcript_file
from lspdeck.workspace.feed import Batch
from lspdeck.workspace.journal import recover

_HOUSEKEEPING_SECS = 1.0
_ARGUMENT_LENGTH = 500
# What the dashboard asks in order to draw itself would drown out what people and agents ask.
_SCENERY = ("status", "why", "logs", "traffic", "problems", "files")


class LocalEngine:
    """Use it on one event loop, as an async context manager or between `start` and `close`."""

    def __init__(self, workspace: str) -> None:
        self.workspace = os.path.realpath(workspace)
        self._parts = Parts(self.workspace)
        self._source = SettingsSource(self.workspace)
        self._settings: Settings | None = None
        self._transcript = transcript_file(self.workspace)
        self._call_ids = (f"{os.getpid()}-{time.time():.0f}-{number}" for number in itertools.count(1))
        self._recovery: asyncio.Task[list[str]] | None = None
        self._recovery_notes: list[str] = []

    async def __aenter__(self) -> Self:
        await self.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def start(self) -> None:
        parts = self._parts
        parts.disk.listeners.append(self._notice_markers)
        self._recovery = parts.run_in_background(asyncio.to_thread(recover, self.workspace))
        parts.run_in_background(self._keep_house())
        parts.run_in_background(keep_problems_current(parts, self._current_settings))

    def expect_questions(self) -> None:
        """Do now what the first question would otherwise wait for."""
        self._parts.disk.begin()
        self._parts.run_in_background(load_protocol())

    async def close(self) -> None:
        await self._parts.close()

    @property
    def has_servers(self) -> bool:
        return bool(self._parts.pool.live)

    @property
    def idle_timeout_secs(self) -> float:
        return (self._settings or Settings({})).idle_timeout_secs

    def events(self) -> AsyncIterator[Event]:
        self._parts.disk.begin()
        return self._parts.bus.subscribe()

    async def call(self, request: Request, on_progress: OnProgress | None = None) -> Answer:
        return (await self.respond(request, on_progress))[0]

    async def respond(self, request: Request, on_progress: OnProgress | None = None) -> tuple[Answer, str]:
        """The answer, and the same as text."""
        if request.via == "dashboard" and request.operation in _SCENERY:
            return (await self._answer(request, on_progress))[0], ""
        arguments = {name: _abridged(value) for name, value in request.arguments.items()}
        call = Call(
            next(self._call_ids), time.time(), request.caller, request.via, request.operation, arguments
        )
        self._parts.bus.publish(call)
        ended = replace(call, outcome="failed", text="cancelled by the caller")
        try:
            answer, job = await self._answer(request, on_progress)
            text = render(request.operation, answer)
            ended.outcome, ended.text = answer.outcome, text
            if job:
                ended.servers = {name: slot.launch.spec.origin for (name, _), slot in job.slots.items()}
                ended.files = sorted(map(job.shown, itertools.islice(job.files, 100)))
            return answer, text
        finally:
            ended.duration_ms = round((time.time() - call.at) * 1000, 1)
            self._parts.bus.publish(ended)
            # After the reply has gone out.
            asyncio.get_running_loop().call_soon(self._record, ended)

    def _record(self, call: Call) -> None:
        self._parts.callers.save()
        append_call(self._transcript, call)

    async def _answer(self, request: Request, on_progress: OnProgress | None) -> tuple[Answer, Job | None]:
        try:
            dispatch.validate(request)
            deadline = time.monotonic() + request.timeout
            if not os.path.isdir(self.workspace):
                raise Invalid(f"the workspace {self.workspace} no longer exists")
            await self._recovered()
            job = await dispatch.run(
                lambda: Job(self._parts, request, self._current_settings(), deadline, on_progress)
            )
        except DeckError as error:
            return Answer.from_error(error), None
        except Exception as error:
            where = traceback.extract_tb(error.__traceback__)[-1]
            place = f"{os.path.basename(where.filename)}:{where.lineno}"
            return Answer("failed", notes=[f"a fault in lspdeck, at {place}: {error!r}"]), None
        if request.operation not in _SCENERY:
            job.answer.notes += self._recovery_notes
            self._recovery_notes = []
        return job.answer, job

    async def _recovered(self) -> None:
        """No question is answered about a workspace that an interrupted edit left half written."""
        if recovery := self._recovery:
            notes = await asyncio.shield(recovery)
            if self._recovery:
                self._recovery, self._recovery_notes = None, notes

    def _current_settings(self) -> Settings:
        earlier, self._settings = self._settings, self._source.current()
        if earlier is not self._settings:
            self._parts.pool.follow(self._settings)
            self._parts.bus.publish(StatusStale())
        return self._settings

    async def _keep_house(self) -> None:
        parts, mistake = self._parts, None
        await asyncio.to_thread(parts.callers.prune)
        while True:
            await asyncio.sleep(_HOUSEKEEPING_SECS)
            earlier_mistake, mistake = mistake, None
            try:
                parts.pool.stop_idle(self._current_settings().idle_timeout_secs)
            except DeckError as error:
                mistake = str(error)
            if mistake != earlier_mistake:
                parts.bus.publish(StatusStale())

    def _notice_markers(self, batch: Batch) -> None:
        if self._settings and self._parts.bus.is_watched:
            markers = {os.path.basename(name) for spec in self._settings.ranked for name in spec.root_markers}
            moved = (path for path, change in batch.changes.items() if change != "modified")
            if batch.packages or any(os.path.basename(path) in markers for path in moved):
                self._parts.bus.publish(StatusStale())


def _abridged(value: Any) -> Any:
    if isinstance(value, str) and len(value) > _ARGUMENT_LENGTH:
        return value[:_ARGUMENT_LENGTH] + "…"
    return value[:100] if isinstance(value, list) else value
