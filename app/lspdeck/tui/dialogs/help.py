"""The keys of the pane in view, then the general ones, then what the card's marks mean."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from lspdeck.present.status import MARKS
from lspdeck.tui.dialogs.dialog import Dialog
from lspdeck.tui.text import KEY, STYLES, Paragraph, cell, plain, sections
from lspdeck.tui.widgets.reader import Reader

_LEAD = 16
_MEANINGS = {
    "ready": "Installed: running, unless a tag says idle, starting or stopped",
    "failed": "Failed, and will be retried; or broken, until it is restarted",
    "superseded": "Installed, but another server takes all its files",
    "missing": "Not installed",
}


class Help(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,question_mark,q", "close", "Close")]

    def __init__(self, keys: list[tuple[str, list[tuple[str, str]]]]) -> None:
        """By section: the keys, and what they do."""
        super().__init__("Keys")
        self._sections = keys

    def body(self) -> ComposeResult:
        parts: list[tuple[str, list[Paragraph]]] = [
            (title, [(cell(keys, _LEAD, KEY), plain(effect)) for keys, effect in described])
            for title, described in self._sections
        ]
        marks: list[Paragraph] = [
            (cell(f"{mark} {colour}", _LEAD, STYLES[colour]), plain(_MEANINGS[state]))
            for state, (mark, colour) in MARKS.items()
            if state in _MEANINGS
        ]
        reader = Reader()
        reader.show(sections(*parts, ("Marks", marks)))
        yield reader
