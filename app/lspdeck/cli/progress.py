"""One line on the terminal that shows how far a call has come, and is gone when the answer arrives."""

from __future__ import annotations

import os
import sys

from lspdeck.present.safe import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_BAR_WIDTH = 24
_ERASE = "\r\x1b[K"


class ProgressLine:
    def __init__(self) -> None:
        self._shown = False

    def __enter__(self) -> ProgressLine:
        return self

    def __exit__(self, *_: object) -> None:
        if self._shown:
            print(_ERASE, end="", file=sys.stderr, flush=True)

    def show(self, progress: dict[str, Any]) -> None:
        line = one_line(progress["message"])
        if total := progress.get("total"):
            done = min(progress.get("done", 0), total)
            line = f"[{'#' * (_BAR_WIDTH * done // total):-<{_BAR_WIDTH}}] {done}/{total} {line}"
        # A line that wrapped could not be erased.
        columns = os.get_terminal_size(sys.stderr.fileno()).columns or 80
        print(_ERASE + line[: columns - 1], end="", file=sys.stderr, flush=True)
        self._shown = True
