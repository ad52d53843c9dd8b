"""Where Explore's answers go: places to follow, or text to read."""

import re

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content

from lspdeck.model.answer import Answer, Location
from lspdeck.present.answers import render
from lspdeck.present.places import by_file, excerpt
from lspdeck.present.words import count
from lspdeck.tui.columns import outcome_style
from lspdeck.tui.text import BLANK, MUTED, WARNING, Paragraph, cell, hanging, ink, inked, plain
from lspdeck.tui.widgets.highlight import highlighted
from lspdeck.tui.widgets.reader import Reader
from lspdeck.tui.widgets.rows import Rows
from lspdeck.tui.widgets.source import Spot, whole_word

_PICKED_OUT = "bold $text-warning"
_FENCE = re.compile(r"^```(\S*)[^\n]*\n(.*?)^```[ \t]*$", re.MULTILINE | re.DOTALL)


class Results(Vertical):
    ALLOW_MAXIMIZE = True

    def __init__(self) -> None:
        super().__init__(id="results", classes="panel")
        self.rows: Rows[Location] = Rows(self._draw, place_of)
        self.reader = Reader()
        self.display = False
        self.waiting = False
        self._word = ""

    def compose(self) -> ComposeResult:
        yield from (self.rows, self.reader)

    @property
    def listing(self) -> bool:
        """Whether places are showing."""
        return self.display and self.rows.display

    def wait(self, title: str) -> None:
        self._open(title, listing=False)
        self.waiting, self.border_subtitle = True, None
        self.reader.show([plain("Working…", MUTED)])

    def show(self, title: str, operation: str, answer: Answer, word: str = "") -> None:
        """`word` is picked out in the source lines."""
        hits = hits_of(answer)
        self._word, self.waiting = word, False
        self._open(title, listing=bool(hits))
        about = [count(len(hits), "place")] * bool(hits) + answer.servers
        outcome = plain(answer.outcome, outcome_style(answer.outcome))
        self.border_subtitle = plain(" · ".join([*about, ""])) + outcome
        notes = [plain(note, MUTED if answer.outcome == "complete" else WARNING) for note in answer.notes]
        if hits:
            items: list[Location | Content] = [*notes]
            for path, group in by_file(hits).items():
                items += [plain(path, "bold $text-primary"), *group]
            self.rows.show(items, from_top=True)
        elif operation == "hover" and answer.text:
            self.reader.show([*notes, *_markdown(answer.text)], from_top=True)
        else:
            lines = map(inked, render(operation, answer, ink).split("\n"))
            self.reader.show([*map(hanging, lines)], from_top=True)

    def _open(self, title: str, listing: bool) -> None:
        self.border_title = plain(title)
        self.display, self.rows.display, self.reader.display = True, listing, not listing

    def _draw(self, hit: Location, width: int) -> Content:
        source = plain(excerpt(hit.text, hit.column))
        if self._word:
            source = source.highlight_regex(whole_word(self._word), style=_PICKED_OUT)
        name = plain(f"{hit.name}  ", "$text-accent") if hit.name else BLANK
        return cell(f"{hit.line:>5}", 5, MUTED) + name + source


def place_of(hit: Location) -> Spot:
    return Spot(hit.path, hit.line, hit.column)


def hits_of(answer: Answer) -> list[Location]:
    """Its locations, or the candidates for an ambiguous name."""
    return answer.locations or [
        Location(one.path, one.line, one.column, ".".join(filter(None, [one.container, one.name])), one.kind)
        for one in answer.symbols or ()
    ]


def _markdown(text: str) -> list[Paragraph]:
    """Code blocks get their colours and lose their fences. The prose stays as the server wrote it."""
    lines: list[Paragraph] = []
    parts = _FENCE.split(text)
    for prose, language, code in zip(parts[::3], [*parts[1::3], ""], [*parts[2::3], ""], strict=True):
        for block, kind in ((prose.strip().removeprefix("---").removesuffix("---"), ""), (code, language)):
            if block.strip():
                lines += [BLANK, *highlighted(block.strip("\n"), kind or "text")]
    return lines[1:]
