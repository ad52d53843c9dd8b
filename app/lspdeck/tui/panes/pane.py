"""What all panes share: being drawn only while on screen, polling only then, zooming and going elsewhere."""

import asyncio
import os
import time
from collections.abc import Callable, Coroutine
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, TypeVarTuple

from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.message import Message
from textual.timer import Timer
from textual.widget import Widget
from textual.worker import WorkType

from lspdeck.model.errors import Failed
from lspdeck.present.safe import visible
from lspdeck.present.words import homely
from lspdeck.state.folders import state_folder
from lspdeck.state.stored import write_private
from lspdeck.tui.guard import Guarded
from lspdeck.tui.live import Live, Topic

Given = TypeVarTuple("Given")


@dataclass
class Go(Message):
    """Show a pane, and have it `open` this subject."""

    pane: str
    subject: Any = None


class Back(Message):
    """Return to the pane that this one was opened from."""


class Pane(Guarded, Container):
    TITLE: ClassVar[str]
    TOPICS: ClassVar[tuple[Topic, ...]] = ()
    """The changes that call for `update`."""
    POLL_SECS: ClassVar[float | None] = None
    KEYED_PARTS: ClassVar[tuple[type[Widget], ...]] = ()
    """Its widgets with keys of their own, for the help."""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "back", "Back", show=False, tooltip="Go back"),
        Binding(
            "z", "zoom", "Zoom", show=False, tooltip="Give the focused panel the whole screen, or undo that"
        ),
    ]

    def __init__(self, live: Live) -> None:
        super().__init__()
        self.live = live
        self._focused: Widget | None = None
        self._timer: Timer | None = None

    def update(self) -> None:
        """Draw what `live` holds."""

    def open(self, subject: Any) -> None:
        """Turn to the subject of a `Go`."""

    async def poll(self) -> None:
        """Fetch what no event announces. Runs every `POLL_SECS` while the pane is on screen."""

    def offers(self, action: str) -> bool:
        """Whether the footer shows this action's key now. A hidden key still answers, to say why not."""
        return True

    @property
    def wide(self) -> bool:
        return self.screen.has_class("-wide")

    def enter(self) -> None:
        self.display = True
        self.take_focus()
        self.update()
        if self.POLL_SECS:
            self.work(self._keep_polling, self.POLL_SECS, group="poll")

    def take_focus(self) -> None:
        """The pane's keys work only while the focus is inside it."""
        chain = self.screen.focus_chain
        if self.screen.focused not in chain:
            self.screen.set_focus(self._focused if self._focused in chain else chain[0])

    def leave(self) -> None:
        self._focused = self.screen.focused
        self.screen.minimize()
        self.workers.cancel_group(self, "poll")
        self.update_in(None)
        self.display = False

    def update_in(self, seconds: float | None) -> None:
        """Ask for one more update, as a countdown does; None withdraws the request."""
        if self._timer:
            self._timer.stop()
        self._timer = self.set_timer(seconds, self.update) if seconds else None

    def work(
        self, job: Callable[[*Given], Coroutine[Any, Any, None]], *given: *Given, group: str | None = None
    ) -> None:
        """Run a job beside the keys. It replaces an unfinished one of the same group."""
        work: WorkType[None] = partial(job, *given)
        self.run_worker(work, group=group or "default", exclusive=group is not None)

    def copy(self, text: str, what: str) -> None:
        self.app.copy_to_clipboard(visible(text))
        self.notify(f"Copied {what}.", timeout=2)

    def save(self, name: str, text: str) -> None:
        """Write a file of the user's outside the workspace, and say where."""
        path = os.path.join(
            state_folder(self.live.workspace), "saved", f"{time.strftime('%Y%m%d-%H%M%S')}-{name}"
        )
        try:
            write_private(path, text.encode(errors="backslashreplace"))
        except OSError as error:
            raise Failed(f"cannot save {path}: {error.strerror}") from None
        self.app.copy_to_clipboard(visible(path))
        self.notify(homely(path), title="Saved, and the path copied", timeout=8)

    def zoom_to(self, panel: Widget) -> None:
        self.screen.maximize(panel)
        self.screen.set_focus(panel)

    def action_zoom(self) -> None:
        if self.screen.maximized:
            self.screen.minimize()
        elif focused := self.screen.focused:
            panels = (node for node in focused.ancestors_with_self if node.has_class("panel"))
            self.screen.maximize(
                next(panel for panel in panels if isinstance(panel, Widget)), container=False
            )

    def action_back(self) -> None:
        """Out of a zoom, else to the pane's first panel, else to the pane before."""
        zoomed = self.screen.maximized
        self.screen.minimize()
        first = self.screen.focus_chain[0]
        if zoomed or self.screen.focused is not first:
            self.screen.set_focus(first)
        else:
            self.post_message(Back())

    def on_rows_chosen(self) -> None:
        self.app.simulate_key("enter")

    async def _keep_polling(self, seconds: float) -> None:
        while True:
            await self.poll()
            await asyncio.sleep(seconds)
