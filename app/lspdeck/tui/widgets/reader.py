"""Text to read: wrapped to the width, scrolled by the keys, and able to follow its end like a log."""

from collections.abc import Callable, Sequence

from textual.content import Content

from lspdeck.tui.text import BLANK, Paragraph, plain
from lspdeck.tui.widgets.lines import Lines


class Reader(Lines):
    def __init__(self, *, follow: bool = False, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.following = follow
        self.wraps = True
        self._follows_end = follow
        self._paragraphs: Sequence[Paragraph] = ()
        self._lines: list[Content] = []

    def show(self, paragraphs: Sequence[Paragraph], *, from_top: bool = False) -> None:
        self._paragraphs = paragraphs
        # Room is left for the scrollbar, or wrapping and its appearing would chase each other.
        width = self.size.width - 1 if self.wraps and self.size.width else 1 << 20
        # A log is wrapped anew twice a second, and seeking word ends would take five times as long.
        breaker = Content.fold if self._follows_end else Content.wrap
        self._lines = [line for paragraph in paragraphs for line in _wrap(paragraph, width, breaker)]
        self.set_count(len(self._lines), len(self._lines) if self.following else 0 if from_top else None)

    def toggle_wrap(self) -> None:
        self.wraps = not self.wraps
        self.show(self._paragraphs)

    def line(self, index: int, width: int) -> Content:
        return self._lines[index]

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.following = self._follows_end and round(new_value) + self.page_height >= self.count

    def on_resize(self) -> None:
        self.show(self._paragraphs)


def reading_panel(title: str, id: str, *, follow: bool = False) -> Reader:
    reader = Reader(follow=follow, id=id, classes="panel")
    reader.border_title = plain(title)
    return reader


def _wrap(
    paragraph: Paragraph, width: int, breaker: Callable[[Content, int], list[Content]]
) -> list[Content]:
    """Further lines start under the text of the first, past its lead and its indentation."""
    lead, body = paragraph if isinstance(paragraph, tuple) else (BLANK, paragraph)
    if len(lead) + body.cell_length <= width:
        return [lead + body if lead else body]
    indent = min(len(body) - len(body.plain.lstrip(" ")), width // 3)
    lead += body[:indent]
    first, *rest = breaker(body[indent:], max(width - len(lead), 8))
    return [lead + first, *(line.pad_left(len(lead)) for line in rest)]
