"""Printing, for every command: colour only where it is wanted, JSON, warnings and questions."""

from __future__ import annotations

import json
import os
import sys

from lspdeck.present.ink import coloured, plain
from lspdeck.present.safe import visible

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TextIO

    from lspdeck.present.ink import Ink


def is_terminal(stream: TextIO) -> bool:
    """Whether a person is reading, on a terminal that understands escapes."""
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def wants_colour() -> bool:
    return is_terminal(sys.stdout) and not os.environ.get("NO_COLOR")


def stdout_ink() -> Ink:
    return coloured if wants_colour() else plain


def say(text: str) -> None:
    """Print text that may come from anywhere. What went through an ink needs only `print`."""
    print(visible(text))


def warn(text: str) -> None:
    print(visible(text), file=sys.stderr)


def print_json(value: Any) -> None:
    """Print plain data, such as `model.plain.to_plain` gives: indented for a person, else on one line."""
    print(json.dumps(value, indent=2 if sys.stdout.isatty() else None))


def can_ask() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def confirm(question: str) -> bool:
    """Ask the person at the terminal. With nobody there, the answer is no."""
    if not can_ask():
        return False
    print(f"{visible(question)} [y/N] ", end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
