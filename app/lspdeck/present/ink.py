"""An ink turns one line's piece of text and its style into harmless output, with or without colour.

The styles bear the names that Rich gives them. A warm call imports this module.
"""

from __future__ import annotations

from lspdeck.present.safe import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Protocol

    class Ink(Protocol):
        def __call__(self, text: str, style: str = "", /) -> str: ...


_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}


def plain(text: str, style: str = "") -> str:
    return one_line(text)


def coloured(text: str, style: str = "") -> str:
    return f"\x1b[{_CODES[style]}m{one_line(text)}\x1b[0m" if style else one_line(text)
