"""A unified diff to read: a heading for each file, and within a changed line the part that differs."""

import re
from itertools import groupby, takewhile

from textual.content import Content

from lspdeck.present.safe import visible
from lspdeck.tui.text import BAD, BLANK, FAINT, GOOD, MUTED, WARNING, Paragraph, heading, plain

_TOKEN = re.compile(r"\w+|.")
_STYLES = {"+": GOOD, "-": BAD, " ": MUTED}
_MARKED = {"+": "bold on $success 25%", "-": "bold on $error 25%"}


def diff_paragraphs(diff: str) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    for part in ("\n" + visible(diff).removesuffix("\n")).split("\ndiff --git ")[1:]:
        names, *lines = part.split("\n")
        first_hunk = next((index for index, line in enumerate(lines) if line.startswith("@@")), len(lines))
        events = [
            plain(line, WARNING) for line in lines[:first_hunk] if not line.startswith(("--- ", "+++ "))
        ]
        paragraphs += [BLANK, heading(names.rpartition(" b/")[2]), *events, *_hunks(lines[first_hunk:])]
    return paragraphs[1:]


def _hunks(lines: list[str]) -> list[Paragraph]:
    paragraphs: list[Paragraph] = []
    for changed, group in groupby(lines, lambda line: line[:1] in _MARKED):
        run = list(group)
        removed = sum(line.startswith("-") for line in run)
        paired = changed and 2 * removed == len(run)
        for index, line in enumerate(run):
            if (style := _STYLES.get(line[:1])) is None:
                paragraphs.append(plain(line, FAINT))
                continue
            body = plain(line[1:], style)
            if paired:
                body = _marked(body, plain(run[index - removed][1:]).plain, _MARKED[line[0]])
            paragraphs.append((plain(f"{line[0]} ", style), body))
    return paragraphs


def _marked(line: Content, other: str, style: str) -> Content:
    start = _shared(line.plain, other)
    end = len(line) - _shared(line.plain[start:][::-1], other[start:][::-1])
    return line.stylize(style, start, end) if end > start else line


def _shared(one: str, other: str) -> int:
    """The length of the whole words and signs that both texts start with."""
    pairs = zip(_TOKEN.findall(one), _TOKEN.findall(other), strict=False)
    return sum(len(token) for token, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))
