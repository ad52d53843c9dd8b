"""The frame that all dialogs share, and the two plainest: a question to confirm and a line to type."""

from collections.abc import Sequence
from typing import ClassVar, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from lspdeck.tui.guard import Guarded
from lspdeck.tui.text import Paragraph, hint, plain
from lspdeck.tui.themes import stylesheet
from lspdeck.tui.widgets.bars import KeyBar
from lspdeck.tui.widgets.listing import Field
from lspdeck.tui.widgets.reader import Reader

T = TypeVar("T")


class Dialog(Guarded, ModalScreen[T | None]):
    """Escape, or a click outside, closes it with None."""

    DEFAULT_CSS = stylesheet("dialogs")
    SCOPED_CSS = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "close", "Cancel")]

    def __init__(self, title: str, classes: str | None = None) -> None:
        super().__init__(classes=classes)
        self.box = Vertical(id="box")
        self.box.border_title = plain(title)

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        with self.box:
            yield from self.body()
            yield KeyBar()

    def finish(self, result: T | None) -> None:
        # A second key may have been queued before the first closed the dialog.
        if self.app.screen is self:
            self.dismiss(result)

    def action_close(self) -> None:
        self.finish(None)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self:
            self.action_close()


class Confirm(Dialog[bool]):
    def __init__(self, title: str, text: Sequence[Paragraph], verb: str, classes: str | None = None) -> None:
        super().__init__(title, classes)
        self._text = text
        self._bindings.bind("enter,y", "agree", verb)
        self._bindings.bind("n", "close", show=False)

    def body(self) -> ComposeResult:
        reader = Reader()
        reader.show(self._text)
        yield reader

    def action_agree(self) -> None:
        self.finish(True)


class Prompt(Dialog[str]):
    def __init__(self, title: str, explanation: str, value: str = "") -> None:
        super().__init__(title)
        self._explanation = explanation
        self._field = Field("", value)

    def body(self) -> ComposeResult:
        yield self._field
        yield Static(hint(self._explanation), id="explanation")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.finish(event.value.strip() or None)
