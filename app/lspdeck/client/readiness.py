"""Knowing when a server's answers cover the whole project. The catalog names one strategy for each server."""

import os
import re
import time
from collections.abc import Mapping
from typing import Any

from lspdeck.client.session import Session


class Readiness:
    """`immediate`: the server holds each request back until it can answer in full."""

    def __init__(self, server: Session) -> None:
        self._server = server
        self.reloads = 0
        """Rises whenever the server says that it is loading the project."""

    async def wait(self, whole_project: bool) -> None:
        """Return once a question, about one file or about the whole project, would get its full answer."""

    @property
    def doubt(self) -> str | None:
        """Why, by the server's own account, even its finished answers may be wrong."""
        return self._server.work.trouble

    def on_open(self) -> None: ...

    def on_change(self) -> None: ...

    def on_log(self, message: str) -> None: ...

    def on_status(self, status: dict[str, Any]) -> None: ...


class _Quiet(Readiness):
    """`auto`: no work is in progress, and none has begun for a moment after start-up or a change."""

    _QUIET_SECS = 0.5
    _opened_at = _changed_at = 0.0
    _settled = False

    def on_open(self) -> None:
        self._opened_at = self._opened_at or time.monotonic()

    def on_change(self) -> None:
        self._changed_at = time.monotonic()

    async def wait(self, whole_project: bool) -> None:
        server = self._server
        while True:
            await server.until(lambda: not server.work.is_running())
            signs = [server.initialized_at, self._opened_at, server.work.last_ended_at] * (not self._settled)
            # An index takes in a change in its own time, and answers from the old state meanwhile.
            last_sign = max([*signs, self._changed_at if whole_project else 0.0])
            if not await server.until(
                server.work.is_running, last_sign + self._QUIET_SECS - time.monotonic()
            ):
                self._settled = bool(self._opened_at)
                return


class _LogMessage(Readiness):
    """`log-message`: pyright logs a line once it has found the project's files, and sends no progress."""

    _seen = False

    def on_log(self, message: str) -> None:
        self._seen |= re.search(self._server.spec.readiness_pattern or "", message) is not None

    async def wait(self, whole_project: bool) -> None:
        await self._server.until(lambda: self._seen)


class _ServerStatus(Readiness):
    """`server-status`: rust-analyzer reports whether it is quiescent, and whether it loaded the project."""

    _status: Mapping[str, Any] = {}

    def on_status(self, status: dict[str, Any]) -> None:
        self._status = status
        self.reloads += not status.get("quiescent")

    async def wait(self, whole_project: bool) -> None:
        await self._server.until(lambda: bool(self._status.get("quiescent")))

    @property
    def doubt(self) -> str | None:
        if self._status.get("health", "ok") == "ok":
            return None
        return " ".join(str(self._status.get("message") or "it could not load the project").split())[:600]


class _IndexProgress(Readiness):
    """`index-progress`: clangd indexes after the first open, and only what a compilation database lists."""

    _DATABASES = ("compile_commands.json", "build/compile_commands.json")
    _BEGIN_SECS = 5.0
    _gave_up = False

    async def wait(self, whole_project: bool) -> None:
        if not whole_project:
            return
        server, token = self._server, self._server.spec.readiness_pattern or ""
        listed = any(os.path.exists(os.path.join(server.launch.root, name)) for name in self._DATABASES)
        if listed and not self._gave_up:
            # An empty or unreadable database starts no indexing at all.
            self._gave_up = not await server.until(
                lambda: server.work.is_running(token) or server.work.times_ended(token) > 0, self._BEGIN_SECS
            )
        await server.until(lambda: not server.work.is_running(token))


STRATEGIES: dict[str, type[Readiness]] = {
    "auto": _Quiet,
    "immediate": Readiness,
    "log-message": _LogMessage,
    "server-status": _ServerStatus,
    "index-progress": _IndexProgress,
}
