"""A source file with syntax colours, its problems marked, and a cursor."""

import asyncio
import os
import re
import time
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from rich.cells import cell_len
from textual import events
from textual.binding import Binding, BindingType
from textual.content import Content, Span
from textual.message import Message
from textual.worker import WorkType

from lspdeck.model.answer import Diagnostic
from lspdeck.model.errors import DeckError
from lspdeck.present.problems import SEVERITIES
from lspdeck.tui.text import BAD, FAINT, STYLES, plain, printable
from lspdeck.tui.widgets.lines import Lines
from lspdeck.workspace.paths import stamp_of
from lspdeck.workspace.text import WORD, read_source

_COLOURED_CHARACTERS = 1_000_000
_COLOURED_LINE_CHARACTERS = 5000
_SLICE_SECS = 0.004


class Spot(NamedTuple):
    """Counted from 1, with the path as answers print it."""

    path: str
    line: int = 1
    column: int = 1

    def __str__(self) -> str:
        return f"{self.path}:{self.line}:{self.column}"


class SourceView(Lines):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "step(-1)", "A character to the left", show=False),
        Binding("right,l", "step(1)", "A character to the right", show=False),
        Binding("w,ctrl+right", "word(1)", "To the next word", show=False),
        Binding("b,ctrl+left", "word(-1)", "To the word before", show=False),
        Binding("0,circumflex_accent", "edge(-1)", "To the line's first word", show=False),
        Binding("dollar_sign", "edge(1)", "To the line's end", show=False),
    ]

    @dataclass
    class Moved(Message):
        """The cursor is somewhere else."""

    def __init__(self, workspace: str, *, id: str | None = None) -> None:
        super().__init__(id=id, classes="panel")
        self.path: str | None = None
        self.lines: list[str] = []
        self.row = self.index = 0
        """The cursor, counted from 0."""
        self._workspace = workspace
        self._stamp: tuple[int, ...] | None = None
        self._spans: list[list[Span]] = []
        self._problems: dict[int, list[Diagnostic]] = {}
        self._wanted_index = self._left = 0

    @property
    def place(self) -> Spot | None:
        return Spot(self.path, self.row + 1, self.index + 1) if self.path and self.lines else None

    @property
    def word(self) -> str:
        words = WORD.finditer(self.lines[self.row]) if self.lines else ()
        return next((word[0] for word in words if word.start() <= self.index < word.end()), "")

    @property
    def problems_here(self) -> list[Diagnostic]:
        return self._problems.get(self.row, [])

    def visit(self, place: Spot) -> None:
        if place.path != self.path:
            self.path, self._stamp, self._problems = place.path, None, {}
            self.border_title = plain(place.path)
        self.reload()
        self.move_to(place.line - 1, place.column - 1)
        self.centre()

    def centre(self) -> None:
        self.scroll_top_to(self.row - self.page_height * 2 // 5)

    def reload(self) -> bool:
        """Read the file if it has changed, and say whether it had."""
        if self.path is None:
            return False
        path = os.path.join(self._workspace, self.path)
        if (stamp := stamp_of(path)) == self._stamp:
            return False
        self._stamp, self._spans = stamp, []
        try:
            lines = read_source(path, self.path).lines
        except DeckError as error:
            self.lines, self.placeholder = [], [plain(str(error), BAD)]
        else:
            self.lines = lines[:-1] if len(lines) > 1 and not lines[-1] else lines
        self.set_count(len(self.lines))
        self.move_to(self.row, self.index)
        colour: WorkType[None] = self._colour
        self.run_worker(colour, group="colour", exclusive=True)
        return True

    def mark(self, problems: Iterable[Diagnostic]) -> None:
        self._problems = {}
        for found in problems:
            self._problems.setdefault(found.line - 1, []).append(found)
        self.redraw()

    def move_to(self, row: int, index: int) -> None:
        if not self.lines:
            return
        before, self.row = self.row, max(0, min(row, len(self.lines) - 1))
        self._wanted_index = max(index, 0)
        self.index = min(self._wanted_index, max(len(self.lines[self.row]) - 1, 0))
        self._reveal_cursor()
        self.redraw_line(before)
        self.redraw_line(self.row)
        self.post_message(self.Moved())

    def find(self, text: str, direction: int) -> bool:
        """Move to the next occurrence, around the file's end. Lower-case text matches in any case."""
        pattern = re.compile(re.escape(text), re.IGNORECASE if text.islower() else re.NOFLAG)
        return self._seek(pattern, direction, len(self.lines))

    def find_word(self, word: str) -> bool:
        """Move to this whole word on the cursor's line."""
        self.index = -1
        found = self._seek(whole_word(word), 1, 0)
        self.index = max(self.index, 0)
        return found

    def action_move(self, lines: int) -> None:
        self.move_to(self.row + lines, self._wanted_index)

    def action_step(self, characters: int) -> None:
        self.move_to(self.row, self.index + characters)

    def action_word(self, direction: int) -> None:
        self._seek(WORD, direction, len(self.lines) - 1 - self.row if direction > 0 else self.row)

    def action_edge(self, direction: int) -> None:
        text = self.lines[self.row] if self.lines else ""
        self.move_to(self.row, len(text) if direction > 0 else len(text) - len(text.lstrip()))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and (row := self.top + offset.y) < len(self.lines):
            text, cells = self.lines[row], offset.x - self._gutter_width

            def right_edge(index: int) -> int:
                return cell_len(printable(text[: index + 1])[self._left :])

            self.move_to(row, bisect_right(range(len(text)), cells, key=right_edge))
            if event.chain == 2:
                self.app.simulate_key("enter")

    def on_resize(self) -> None:
        if not self.can_focus or not self.top <= self.row < self.top + self.page_height:
            self.centre()
        self._reveal_cursor()

    def backdrop(self, index: int) -> str:
        return "on $foreground 8%" if index == self.row else ""

    def line(self, index: int, width: int) -> Content:
        text, problems = self.lines[index][: self._left + width], self._problems.get(index, [])
        spans = [*self._spans[index]] if index < len(self._spans) else []
        sign = plain(" ")
        for found in reversed(problems):
            colour, word = STYLES[SEVERITIES[found.severity][1]], WORD.match(text, found.column - 1)
            spans.append(Span(found.column - 1, word.end() if word else found.column, f"underline {colour}"))
            sign = plain("✗" if found.severity == "error" else "!", f"bold {colour}")
        if index == self.row and self.has_focus:
            spans.append(Span(self.index, self.index + 1, "bold reverse"))
        number = plain(f"{index + 1:>{self._gutter_width - 3}}  ", "bold" if index == self.row else FAINT)
        return sign + number + _drawn(text or " ", spans)[self._left :]

    @property
    def _gutter_width(self) -> int:
        return max(len(str(len(self.lines))), 3) + 3

    def _seek(self, pattern: re.Pattern[str], direction: int, rows: int) -> bool:
        for distance in range(rows + 1 if self.lines else 0):
            row = (self.row + distance * direction) % len(self.lines)
            for start in [found.start() for found in pattern.finditer(self.lines[row])][::direction]:
                if distance or (start - self.index) * direction > 0:
                    self.move_to(row, start)
                    return True
        return False

    def _reveal_cursor(self) -> None:
        if not self.size.height or not self.lines:
            return
        self.reveal(self.row)
        room = max(self.size.width - self._gutter_width - 3, 1)
        before = printable(self.lines[self.row][: self.index])
        if len(before) < self._left or cell_len(before[self._left :]) > room:
            self._left = 0 if cell_len(before) <= room else len(before) - room // 2
            self.redraw()

    async def _colour(self) -> None:
        """In slices, so that a long file never holds up a key."""
        text = "\n".join(self.lines)
        minified = any(len(line) > _COLOURED_LINE_CHARACTERS for line in self.lines)
        if self.path is None or len(text) > _COLOURED_CHARACTERS or minified:
            return
        from lspdeck.tui.widgets.highlight import lexer_for_file, line_spans

        lexer = await asyncio.to_thread(lexer_for_file, self.path)
        pause_at = 0.0
        for spans in line_spans(text, lexer) if lexer else ():
            self._spans.append(spans)
            if self.top < len(self._spans) <= self.top + self.page_height:
                self.redraw_line(len(self._spans) - 1)
            if time.monotonic() > pause_at:
                await asyncio.sleep(0.001)
                pause_at = time.monotonic() + _SLICE_SECS
        self.redraw()


def whole_word(word: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w$]){re.escape(word)}(?![\w$])")


def _drawn(text: str, spans: list[Span]) -> Content:
    """Tabs and controls take more room on screen than in the file, which moves the spans after them."""
    shown = printable(text)
    spans = [Span(start, min(end, len(text)), style) for start, end, style in spans if start < len(text)]
    if shown != text:
        spans = [
            Span(len(printable(text[:start])), len(printable(text[:end])), style)
            for start, end, style in spans
        ]
    return Content(shown, spans)
