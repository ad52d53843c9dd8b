"""Replacing ranges of a file's text, and leaving every other byte as it was."""

import codecs
import re
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from lspdeck.model.errors import Refused
from lspdeck.workspace.alignment import Alignment
from lspdeck.workspace.text import LINE_BREAK, Source

_NOT_UTF8 = re.compile("[\ud800-\udfff]")


class Replacement(NamedTuple):
    """A position is a zero-based line of `Source.lines` and an index into it."""

    start: tuple[int, int]
    end: tuple[int, int]
    text: str


def splice(source: Source, replacements: Iterable[Replacement], shown: str) -> bytes:
    """The new content. Insertions at one place keep their order, and new lines end as their neighbours do."""
    text = source.data.decode("utf-8-sig", "surrogateescape")
    lines, endings = LINE_BREAK.split(text), LINE_BREAK.findall(text)
    starts = [0, *accumulate(len(line) + len(ending) for line, ending in zip(lines, endings, strict=False))]
    unreadable = [number for number, line in enumerate(lines) if _NOT_UTF8.search(line)]
    pieces, done = [], 0
    for (first, index), (last, end_index), new in sorted(replacements, key=lambda edit: edit[:2]):
        start, end = starts[first] + index, starts[last] + end_index
        if start < done or end < start:
            raise Refused(f"the edits to {shown} overlap at line {first + 1}")
        # The server saw replacement characters there, so neither its columns nor its text can be relied on.
        if _NOT_UTF8.search(new) or any(first <= line <= last for line in unreadable):
            raise Refused(f"{shown} has bytes that are not UTF-8 where the edit goes, from line {first + 1}")
        if start == 0 and source.has_byte_order_mark:
            new = new.removeprefix("\ufeff")
        if endings and LINE_BREAK.search(new):
            new = _with_endings(new, text[start:end], endings[min(first, len(endings) - 1)])
        pieces += [text[done:start], new]
        done = end
    mark = codecs.BOM_UTF8 if source.has_byte_order_mark else b""
    return mark + "".join([*pieces, text[done:]]).encode("utf-8", "surrogateescape")


def _with_endings(new: str, old: str, nearest: str) -> str:
    """A formatter may replace a whole file, so each line takes the ending of the line that it stands for."""
    *lines, rest = LINE_BREAK.split(new)
    old_endings = LINE_BREAK.findall(old)
    endings = [nearest] * len(lines)
    if len(set(old_endings)) > 1:
        matcher = Alignment(LINE_BREAK.split(old)[:-1], lines)
        for _, old_start, _, start, end in matcher.get_opcodes():
            for step in range(end - start):
                endings[start + step] = old_endings[min(old_start + step, len(old_endings) - 1)]
    return "".join(line + ending for line, ending in zip(lines, endings, strict=True)) + rest
