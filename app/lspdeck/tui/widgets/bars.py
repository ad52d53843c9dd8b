"""The lines around a pane: tabs and counts above, a banner when something needs a hand, and keys below."""

from typing import Any

from textual import events
from textual.binding import ActiveBinding, Binding
from textual.content import Content
from textual.keys import format_key
from textual.screen import Screen
from textual.style import Style
from textual.widget import Widget

from lspdeck.present.words import homely
from lspdeck.tui.guard import Guarded
from lspdeck.tui.text import BAD, BLANK, KEY, MUTED, WARNING, plain, spread

TABS = ("status", "catalog", "problems", "explore", "activity")
_KEY_NAMES = {
    "enter": "enter",
    "backspace": "backspace",
    "escape": "esc",
    "pageup": "pgup",
    "pagedown": "pgdn",
}
_ACTIVE_TAB = "bold reverse $primary on $background"
_LAST_KEYS = ("ctrl+p", "question_mark", "q")


def key_name(key: str) -> str:
    return _KEY_NAMES.get(key) or format_key(key)


def pressing(key: str, content: Content) -> Content:
    """The content, made to act as this key when it is clicked in a `Bar`."""
    return content.stylize(Style.from_meta({"key": key}))


class Bar(Guarded, Widget):
    def on_click(self, event: events.Click) -> None:
        if key := event.style.meta.get("key"):
            event.stop()
            self.app.simulate_key(key)


class TopBar(Bar):
    """The tabs, and counts of what is wrong that stay until it is mended."""

    def __init__(self, workspace: str) -> None:
        super().__init__()
        self.workspace = workspace
        self.tab = TABS[0]
        self.failing = self.missing = self.problems = 0
        self.has_errors = False

    def render(self) -> Content:
        width = self.size.width
        roomy = width >= 110
        tabs = BLANK.join(self._tab(number, name, roomy) for number, name in enumerate(TABS, 1))
        counts = [
            plain(f"{mark} {number}{word if roomy else ''} ", f"bold {style}")
            for mark, number, word, style in (
                ("!", self.failing, " failing ", WARNING),
                ("✗", self.missing, " missing ", BAD),
            )
            if number
        ]
        right = pressing("1", BLANK.join(counts))
        left = plain(" lspdeck ", "bold $text-accent") + tabs
        if left.cell_length + right.cell_length + 2 > width:
            left = tabs
        place = plain(homely(self.workspace) + " ", MUTED)
        if left.cell_length + right.cell_length + place.cell_length + 2 <= width:
            right += place
        return spread(left, right, width)

    def _tab(self, number: int, name: str, roomy: bool) -> Content:
        active = name == self.tab
        parts = [plain(f" {number} ", MUTED), plain(f"{name.title()} ")]
        if name == "problems" and self.problems:
            parts.append(plain(f"{self.problems} ", BAD if self.has_errors else WARNING))
        tab = BLANK.join(parts).pad(roomy, roomy)
        return pressing(str(number), tab.stylize(_ACTIVE_TAB) if active else tab)


class Banner(Bar):
    def __init__(self) -> None:
        super().__init__()
        self.display = False
        self._lines: list[Content] = []

    def show(self, lines: list[Content]) -> None:
        if lines != self._lines:
            self._lines = lines
            self.display = bool(lines)
            self.refresh(layout=True)

    def render(self) -> Content:
        return Content("\n").join(self._lines)


class KeyBar(Bar):
    """The keys that make sense now, as many as fit."""

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh(), immediate=True)

    def render(self) -> Content:
        if self.screen is not self.app.screen:
            return BLANK
        shown = (active.binding for active in offered_keys(self.screen) if active.binding.show)
        ordered = sorted(shown, key=lambda binding: (binding.key != "enter", binding.key != "escape"))
        roomy = self.size.width >= 110
        last = [binding for binding in ordered if binding.key in _LAST_KEYS[0 if roomy else 1 :]]
        right, left = BLANK.join(map(_chip, last)), BLANK
        for chip in (_chip(binding) for binding in ordered if binding.key not in _LAST_KEYS):
            if left.cell_length + chip.cell_length + right.cell_length <= self.size.width:
                left += chip
        return left + right.pad_left(self.size.width - left.cell_length - right.cell_length)


def offered_keys(screen: Screen[Any]) -> list[ActiveBinding]:
    """One key for each action that makes sense now. An owner of keys may hold some back through `offers`."""
    by_action: dict[str, ActiveBinding] = {}
    for active in screen.active_bindings.values():
        offers = getattr(active.node, "offers", None)
        if offers is None or offers(active.binding.action):
            by_action.setdefault(active.binding.action, active)
    return list(by_action.values())


def _chip(binding: Binding) -> Content:
    return pressing(binding.key, plain(f" {key_name(binding.key)} ", KEY) + plain(f"{binding.description} "))
