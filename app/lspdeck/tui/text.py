"""Styled text. Everything shown passes through here, so that no text is read as markup or as an escape."""

import re
from collections.abc import Iterable, Sequence

from textual.content import Content

from lspdeck.present.safe import one_line, visible

MUTED = "$foreground 66%"
FAINT = "$foreground 44%"
KEY = "bold $text-accent"
GOOD, WARNING, BAD = "$text-success", "$text-warning", "$text-error"
# The styles that `present` names, in the colours of the theme.
STYLES = {
    "": "",
    "bold": "bold",
    "dim": MUTED,
    "green": GOOD,
    "yellow": WARNING,
    "red": BAD,
    "cyan": "$text-secondary",
}
BLANK = Content()

Paragraph = Content | tuple[Content, Content]
"""A text, or a lead and a text whose further lines are indented past the lead."""


def printable(text: str) -> str:
    return one_line(text).expandtabs(4)


def plain(text: str, style: str = "") -> Content:
    """On one line."""
    return Content.styled(printable(text), style) if style else Content(printable(text))


def lines_of(text: str, style: str = "") -> list[Content]:
    return [plain(line, style) for line in visible(text).split("\n")]


def cell(text: str, width: int, style: str = "") -> Content:
    """Cut or padded to a column's width, and followed by the gap to the next column."""
    return fit(plain(text, style), width)


def ending_of(text: str, width: int) -> str:
    """Cut at the start, at a folder if it can be, since the end of a path says most."""
    if len(text) <= width:
        return text
    kept = text[len(text) - max(width, 1) + 1 :]
    return "…" + kept[max(kept.find("/"), 0) :]


def fit(content: Content, width: int) -> Content:
    return content.truncate(max(width, 1), ellipsis=True, pad=True).pad_right(2)


def spread(left: Content, right: Content, width: int) -> Content:
    """At the two ends of a line. The left gives way."""
    return fit(left, width - right.cell_length - 2) + right if right else left


def hint(sentence: str) -> Content:
    """One of the dashboard's own sentences, with its keys written in braces."""
    parts = re.split(r"[{}]", sentence)
    return Content.assemble(*((part, KEY if index % 2 else MUTED) for index, part in enumerate(parts)))


def heading(title: str) -> Content:
    return plain(title, "bold $text-primary")


def facts(pairs: Iterable[tuple[str, str | Content | None]]) -> list[Paragraph]:
    """Names and values in two columns, leaving out the empty values."""
    known = [(name, value) for name, value in pairs if value]
    width = min(max((len(name) for name, _ in known), default=0), 30)
    return [
        (cell(name, width, MUTED), plain(value) if isinstance(value, str) else value) for name, value in known
    ]


def sections(*parts: tuple[str, Sequence[Paragraph]]) -> list[Paragraph]:
    """The parts that have a body, each under its title if it has one, with a gap between them."""
    lines: list[Paragraph] = []
    for title, body in parts:
        if body:
            lines += [BLANK, heading(title), *body] if title else [BLANK, *body]
    return lines[1:]


def ink(text: str, style: str = "") -> str:
    """The ink to give to `present`; `inked` reads its output. No control is left to forge a style with."""
    return f"\0{style}\0{one_line(text)}\0\0" if style else one_line(text)


def inked(line: str) -> Content:
    parts = ["", *line.split("\0")]
    return BLANK.join(plain(text, STYLES[style]) for style, text in zip(parts[::2], parts[1::2], strict=True))


def hanging(line: Content) -> Paragraph:
    """A line of two aligned columns, made to wrap under the second."""
    gap = re.search(r"\S {2,}", line.plain[:40])
    return (line[: gap.end()], line[gap.end() :]) if gap else line
