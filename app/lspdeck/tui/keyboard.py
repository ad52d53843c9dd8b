"""Typing ahead. Textual routes a key on arrival, even before the last one has opened the field it is for."""

import asyncio
from typing import Any

from textual.app import App
from textual.events import Event
from textual.widget import Widget

_QUIET_TURNS = 6
# Turns of the event loop, unlike seconds, do not run out sooner on a busy machine.
_MOST_TURNS = 1000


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
        quiet = 0
        for _ in range(_MOST_TURNS):
            await asyncio.sleep(0)
            quiet = 0 if self._is_busy() else quiet + 1
            if quiet == _QUIET_TURNS:
                return

    def _is_busy(self) -> bool:
        widgets = (
            node for screen in self._app.screen_stack for node in screen.walk_children(Widget, with_self=True)
        )
        return bool(self._app.message_queue_size) or any(
            widget.message_queue_size or not widget.is_mounted for widget in widgets
        )
