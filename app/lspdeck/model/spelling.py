"""Help with a mistyped name. A warm call imports this module."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest known one, if any is near."""
    from difflib import get_close_matches

    word, known = word[:100].lower(), list(known)
    nearest = get_close_matches(word, known, n=1) or [name for name in known if word and word in name]
    return f"; did you mean {nearest[0]}?" if nearest else ""
