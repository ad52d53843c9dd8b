"""Typing ahead. Textual routes a key on arrival, even before the last one has opened the field it is for."""

import asyncio
import time
from typing import Any

from textual.app import App
from textual.events import Event

_QUIET_TURNS = 6
_PATIENCE_SECS = 0.5


class Keyboard:
    """Lets keys through one at a time, each when the screen has dealt with the one before."""

    def __init__(self, app: App[Any]) -> None:
        self._app = app
        self._waiting: asyncio.Queue[Event] = asyncio.Queue()
        self._admitted: Event | None = None

    def holds(self, key: Event) -> bool:
        """Whether the key has to wait. It is posted to the application again in its turn."""
        if key is not self._admitted:
            self._waiting.put_nowait(key)
        return key is not self._admitted

    async def feed(self) -> None:
        while True:
            self._admitted = await self._waiting.get()
            self._app.post_message(self._admitted)
            await self._settle()

    async def _settle(self) -> None:
        quiet, deadline = 0, time.monotonic() + _PATIENCE_SECS
        while quiet < _QUIET_TURNS and time.monotonic() < deadline:
            await asyncio.sleep(0)
            screens = self._app.screen_stack
            nodes = (
                self._app,
                *(node for screen in screens for node in screen.walk_children(with_self=True)),
            )
            quiet = 0 if any(node.message_queue_size for node in nodes) else quiet + 1
