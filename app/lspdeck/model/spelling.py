"""Help with a mistyped name. A warm call imports this module."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: the nearest known one, if any is near."""
    from difflib import get_close_matches

    nearest = get_close_matches(word[:100].lower(), list(known), n=1, cutoff=0.45)
    return f"; did you mean {nearest[0]}?" if nearest else ""
