"""The application: its connection to the engine, its theme, and the keys that work everywhere."""

from __future__ import annotations

import asyncio
import traceback
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, ClassVar

from textual import events
from textual.app import App
from textual.binding import Binding, BindingType
from textual.notifications import SeverityLevel
from textual.worker import WorkerFailed

from lspdeck.model.errors import DeckError
from lspdeck.model.status import Status
from lspdeck.present.safe import visible
from lspdeck.tui.frame import Frame
from lspdeck.tui.guard import Guarded
from lspdeck.tui.keyboard import Keyboard
from lspdeck.tui.themes import DARK, LIGHT, remembered_theme, stylesheet

if TYPE_CHECKING:
    from lspdeck.model.request import Deck

_RECOVERY_SECS = 1


class Dashboard(Guarded, App[None], inherit_bindings=False):
    TITLE = "lspdeck"
    CSS = stylesheet("dashboard")
    ALLOW_SELECT = False
    ENABLE_COMMAND_PALETTE = False
    ESCAPE_TO_MINIMIZE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+q,ctrl+c", "quit", "Quit", show=False, priority=True, tooltip="Quit, from anywhere"),
        Binding(
            "ctrl+z",
            "suspend_process",
            "Suspend",
            show=False,
            tooltip="Suspend, unless this dashboard hosts the servers",
        ),
    ]

    def __init__(self, status: Status, connect: Callable[[], Awaitable[Deck]]) -> None:
        """`status` fills the first frame. `connect` is called once that has been painted."""
        super().__init__()
        self.frame = Frame(status)
        self.faults: list[str] = []
        """The tracebacks of unexpected errors that the dashboard has survived."""
        self._keyboard = Keyboard(self)
        self._connect = connect
        # The styles blend colours, which the terminal's own sixteen cannot do.
        for name in [name for name, theme in self.available_themes.items() if theme.ansi]:
            self.unregister_theme(name)
        self.register_theme(DARK)
        self.register_theme(LIGHT)
        theme = self.get_theme(remembered_theme()) or DARK
        # Assigning a theme would parse and apply every style a second time before the first frame.
        self.set_reactive(App.theme, theme.name)
        self.stylesheet.set_variables(self.get_css_variables())

    def get_default_screen(self) -> Frame:
        return self.frame

    def on_ready(self) -> None:
        self.run_worker(self._keyboard.feed())
        self.app_resume_signal.subscribe(self, lambda _: self.refresh(layout=True))
        self.call_after_refresh(self.run_worker, self._follow)

    async def on_event(self, event: events.Event) -> None:
        typed = isinstance(event, events.Key | events.Paste) and not event.is_forwarded
        if not (typed and self._keyboard.holds(event)):
            await super().on_event(event)

    async def _follow(self) -> None:
        from lspdeck.tui.follower import Follower

        deck = await self._connect()
        while True:
            try:
                await Follower(self.frame.live, deck).run()
            except Exception as error:
                self._handle_exception(error)
                await asyncio.sleep(_RECOVERY_SECS)

    def notify(
        self,
        message: str,
        *,
        title: str = "",
        severity: SeverityLevel = "information",
        timeout: float | None = None,
        markup: bool = False,
    ) -> None:
        super().notify(
            visible(message), title=visible(title), severity=severity, timeout=timeout, markup=False
        )

    def action_help(self) -> None:
        from lspdeck.tui.dialogs.help import Help
        from lspdeck.tui.reference import general_sections, pane_section

        self.push_screen(Help([pane_section(type(self.frame.pane)), *general_sections(Dashboard)]))

    def action_palette(self) -> None:
        from lspdeck.tui.palette import open_palette

        self.frame.run_worker(open_palette(self.frame, self.faults))

    def action_suspend_process(self) -> None:
        if self.frame.live.hosting:
            self.notify(
                "Ctrl-Z is off: this dashboard hosts the servers, and agents would hang while it slept."
            )
        else:
            super().action_suspend_process()

    def _handle_exception(self, error: Any) -> None:
        """Textual would exit here, and take the engine that agents are using with it."""
        if isinstance(error, WorkerFailed):
            error = error.error
        if isinstance(error, DeckError):
            self.notify(str(error), severity="error")
        elif not self._dom_ready:
            super()._handle_exception(error)
        elif (report := "".join(traceback.format_exception(error))) not in self.faults:
            self.faults.append(report)
            self.notify(
                f"{type(error).__name__}: {error}\nThe servers are unaffected. Ctrl-P offers the traceback.",
                title="A fault in the dashboard",
                severity="error",
            )
