"""A framed list, with column heads and a filter that narrows it as the user types."""

from collections.abc import Callable
from typing import ClassVar, Generic, TypeVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Input

from lspdeck.tui.text import MUTED, plain
from lspdeck.tui.widgets.rows import Rows

T = TypeVar("T")


class Field(Input):
    """One line of typing. The arrows steer the list that it narrows, if it has one."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", "Accept"),
        Binding("down,ctrl+n", "steer(1)", show=False),
        Binding("up", "steer(-1)", show=False),
        Binding("pagedown", "steer(10)", show=False),
        Binding("pageup", "steer(-10)", show=False),
    ]

    def __init__(self, placeholder: str, value: str = "", *, rows: Rows[T] | None = None) -> None:
        super().__init__(value, placeholder, compact=True)
        self.cursor_blink = False
        self._rows = rows

    def action_steer(self, lines: int) -> None:
        if self._rows is not None:
            self._rows.action_move(lines)


class _Heads(Widget):
    def __init__(self, draw: Callable[[int], Content]) -> None:
        super().__init__(classes="heads")
        self._draw = draw

    def render(self) -> Content:
        # The rows give one cell each to the pointer, the margin and the scrollbar.
        return self._draw(self.size.width - 3).pad_left(1)


class Listing(Vertical, Generic[T]):
    ALLOW_MAXIMIZE = True
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "filter", "Filter", tooltip="Filter the list as you type"),
        Binding("escape", "clear", "Clear filter", tooltip="Clear the filter"),
    ]

    class Filtered(Message):
        """The filter changed, so the items should be shown again."""

    def __init__(
        self,
        rows: Rows[T],
        title: str,
        filter_hint: str,
        *,
        heads: Callable[[int], Content] | None = None,
        id: str | None = None,
    ) -> None:
        super().__init__(id=id, classes="panel")
        self.rows = rows
        self.border_title = plain(title)
        self._heads = heads
        self.words: list[str] = []
        self._filter_hint = filter_hint
        self._field: Field | None = None

    def compose(self) -> ComposeResult:
        if self._heads:
            yield _Heads(self._heads)
        yield self.rows

    def matches(self, *texts: str | None) -> bool:
        """Whether each word of the filter occurs in one of the texts."""
        if not self.words:
            return True
        whole = " ".join(filter(None, texts)).lower()
        return all(map(whole.__contains__, self.words))

    def explain_empty(self, *lines: Content) -> None:
        """What to say when there are no items, unless the filter is to blame."""
        unmatched = [plain("Nothing matches the filter.", "bold"), plain("Escape clears it.", MUTED)]
        self.rows.placeholder = unmatched if self.words else list(lines)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "clear" or self._field is not None

    def action_filter(self) -> None:
        if self._field is None:
            self._field = Field(self._filter_hint, rows=self.rows)
            self.mount(self._field, before=0)
        self._field.can_focus = True
        self.screen.set_focus(self._field)

    def action_clear(self) -> None:
        if self._field is not None:
            self.screen.set_focus(self.rows)
            self._field.remove()
            self._field = None
            self.refresh_bindings()
            self._narrow("")

    def on_input_changed(self, event: Input.Changed) -> None:
        event.stop()
        self._narrow(event.value)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.stop()
        if self.words:
            self.screen.set_focus(self.rows)
            # Or Tab would stop here, and take the next keys as typing.
            event.input.can_focus = False
        else:
            self.action_clear()

    def _narrow(self, text: str) -> None:
        if text.lower().split() != self.words:
            self.words = text.lower().split()
            self.post_message(self.Filtered())
