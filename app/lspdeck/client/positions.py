"""Between a server's positions and ours, which are a zero-based line and an index into it."""

import re
from bisect import bisect_right
from functools import lru_cache
from typing import Any

from lspdeck.model.server import ServerSpec
from lspdeck.workspace.text import Source, from_units, to_units

_MARK = "\ufeff"


class Positions:
    def __init__(self, spec: ServerSpec, encoding: str) -> None:
        self._encoding = encoding
        self._counts_mark = spec.counts_byte_order_mark
        self._extra_breaks = spec.extra_line_breaks

    def text_to_send(self, source: Source) -> str:
        """As the server would read it from disk, so that open and closed files count alike."""
        return _MARK + source.text if self._counts_mark and source.has_byte_order_mark else source.text

    def to_server(self, source: Source, line: int, index: int) -> dict[str, int]:
        text, server_line = source.lines[line], line
        if starts := self._line_starts(source):
            server_line = bisect_right(starts, (line, index)) - 1
            offset = starts[server_line][1]
            text, index = text[offset:], index - offset
        character = to_units(text, index, self._encoding) + self._mark_units(source, server_line)
        return {"line": server_line, "character": character}

    def from_server(self, source: Source, position: dict[str, Any]) -> tuple[int, int]:
        """A position past the end of its line, or of the file, is that end."""
        server_line, offset = max(position["line"], 0), 0
        starts = self._line_starts(source)
        if server_line >= len(starts or source.lines):
            return len(source.lines) - 1, len(source.lines[-1])
        line = server_line
        if starts:
            line, offset = starts[server_line]
        units = position["character"] - self._mark_units(source, server_line)
        return line, offset + from_units(source.lines[line][offset:], units, self._encoding)

    def _mark_units(self, source: Source, server_line: int) -> int:
        counted = server_line == 0 and self._counts_mark and source.has_byte_order_mark
        return to_units(_MARK, 1, self._encoding) if counted else 0

    def _line_starts(self, source: Source) -> list[tuple[int, int]] | None:
        """Where each of the server's lines starts, when they are not the same as ours."""
        if not self._extra_breaks or source.text.isascii():
            return None
        return _split_further(source, self._extra_breaks)


@lru_cache(maxsize=8)
def _split_further(source: Source, breaks: str) -> list[tuple[int, int]] | None:
    pattern = re.compile(f"[{re.escape(breaks)}]")
    if not pattern.search(source.text):
        return None
    return [
        (line, start)
        for line, text in enumerate(source.lines)
        for start in (0, *(found.end() for found in pattern.finditer(text)))
    ]
