"""The main screen: the bars, and the one pane between them that is showing."""

from importlib import import_module
from typing import Any, ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.screen import Screen

from lspdeck.model.status import Status
from lspdeck.tui.guard import Guarded
from lspdeck.tui.live import Live, Topic
from lspdeck.tui.notices import Notices, banner_lines, failing
from lspdeck.tui.panes.pane import Go, Pane
from lspdeck.tui.themes import stylesheet
from lspdeck.tui.widgets.bars import TABS, Banner, KeyBar, TopBar

PANES = (*TABS, "inspector", "traffic")
_WIDE_COLUMNS, _TALL_ROWS = 120, 34
_REDRAW_SECS = 0.1


def pane_class(name: str) -> type[Pane]:
    """Each pane is loaded when it is first asked for."""
    found: type[Pane] = getattr(import_module(f"lspdeck.tui.panes.{name}"), f"{name.title()}Pane")
    return found


class Frame(Guarded, Screen[None], inherit_bindings=False):
    DEFAULT_CSS = stylesheet("frame")
    SCOPED_CSS = False
    AUTO_FOCUS = ""
    ALLOW_IN_MAXIMIZED_VIEW = "Bar"
    BINDINGS: ClassVar[list[BindingType]] = [
        *(
            Binding(str(number), f"tab('{name}')", name.title(), show=False, tooltip=f"Go to {name.title()}")
            for number, name in enumerate(TABS, 1)
        ),
        Binding("tab", "app.focus_next", "Next panel", show=False),
        Binding("shift+tab", "app.focus_previous", "Previous panel", show=False),
        Binding(
            "I", "install_wanted", "Install", show=False, tooltip="Install the server that the banner names"
        ),
        Binding("X", "dismiss_wanted", "Not now", show=False, tooltip="Put that banner away"),
        Binding("ctrl+p", "app.palette", "Commands", tooltip="Find any command by name"),
        Binding("question_mark", "app.help", "Help", tooltip="Help: show the keys that work here"),
        Binding("q", "app.quit", "Quit", tooltip="Quit. Agents carry on with a host of their own"),
    ]

    def __init__(self, status: Status) -> None:
        super().__init__()
        self.live = Live(status, self._changed)
        self.pane = pane_class("status")(self.live)
        self._panes = {"status": self.pane}
        self._trail = ["status"]
        """The panes that Escape leads back through, ending with the one that is showing."""
        self._top, self._banner, self._keys = TopBar(status.root), Banner(), KeyBar()
        self._notices = Notices(self.live)
        self._changes: set[Topic] = set()
        self._redraw_due = False

    def compose(self) -> ComposeResult:
        self._fit(self.app.size)
        yield from (self._top, self._banner, self.pane, self._keys)

    def on_mount(self) -> None:
        self._update_bars()
        self.pane.enter()

    def on_resize(self, event: events.Resize) -> None:
        self._fit(event.size)

    def on_descendant_blur(self) -> None:
        # Textual drops the focus when its holder is hidden, or the terminal loses its own.
        if self.focused is None and self.pane.display:
            self.pane.take_focus()

    def on_screen_suspend(self) -> None:
        self._keys.refresh()

    def on_screen_resume(self) -> None:
        self._keys.refresh()

    async def on_go(self, message: Go) -> None:
        # What a toast says is about to be on screen in full, and the toast would cover it.
        self.app.clear_notifications()
        await self._show(
            [*(name for name in self._trail if name != message.pane), message.pane], message.subject
        )

    async def on_back(self) -> None:
        await self._show(self._trail[:-1] or ["status"])

    async def action_tab(self, name: str) -> None:
        await self._show([name])

    def action_install_wanted(self) -> None:
        from lspdeck.tui.dialogs.install import Install

        if wanted := self._notices.offer:
            self.app.push_screen(Install(self.live, self.live.specs()[wanted]))

    def action_dismiss_wanted(self) -> None:
        self._notices.decline()
        self._update_bars()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return not action.endswith("_wanted") or self._notices.offer is not None

    def _fit(self, size: Size) -> None:
        """Textual's own breakpoints apply only after the first frame, which would flicker."""
        wide = size.width >= _WIDE_COLUMNS
        self.update_classes({"-wide": wide, "-narrow": not wide, "-tall": size.height >= _TALL_ROWS})

    async def _show(self, trail: list[str], subject: Any = None) -> None:
        name = trail[-1]
        with self.app.batch_update():
            pane = self._panes.get(name) or pane_class(name)(self.live)
            self.pane.leave()
            if name not in self._panes:
                await self.mount(pane, before=self._keys)
            self.pane = self._panes[name] = pane
            self._trail = trail
            self._update_bars()
            if subject is not None:
                pane.open(subject)
            pane.enter()

    def _changed(self, topic: Topic) -> None:
        """The first change is drawn at once, and a flood of them ten times a second."""
        self._changes.add(topic)
        if not self._redraw_due:
            self._redraw_due = True
            self.call_later(self._redraw)

    def _redraw(self) -> None:
        changes, self._changes = self._changes, set()
        self._redraw_due = bool(changes)
        if not changes:
            return
        self.set_timer(_REDRAW_SECS, self._redraw)
        if "status" in changes:
            for title, message, severity in self._notices.news():
                self.notify(message, title=title, severity=severity, timeout=6)
        if changes != {"calls"}:
            self._update_bars()
        if changes.intersection(self.pane.TOPICS):
            self.pane.update()

    def _update_bars(self) -> None:
        top, problems = self._top, self.live.problems.values()
        top.tab = next((name for name in reversed(self._trail) if name in TABS), TABS[0])
        top.failing, top.missing = len(failing(self.live)), len({*self.live.needed, *self.live.wanted})
        top.problems = sum(map(len, problems))
        top.has_errors = any(in_file[0].severity == "error" for in_file in problems)
        top.refresh()
        self._keys.refresh()
        self._banner.show(banner_lines(self.live, self._notices.offer))
