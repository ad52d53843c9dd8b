"""Numbers, times and tables in words."""

import os
import re
import time
from collections.abc import Iterable

_UNITS = (("d", 86400), ("h", 3600), ("min", 60))


def both_ends(output: str, most: int) -> list[str]:
    """The first and last lines of a failure's output: a backtrace often follows the line that matters."""
    lines, half = output.strip().splitlines(), most // 2
    return lines if len(lines) <= most else [*lines[:half], "…", *lines[-half:]]


def count(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def name_some(names: list[str], most: int = 5) -> str:
    rest = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest


def duration(seconds: float) -> str:
    """In its largest whole unit, such as `5 min`."""
    for unit, length in _UNITS:
        if seconds >= length:
            return f"{int(seconds // length)} {unit}"
    return f"{max(int(seconds), 0)} s"


def megabytes(size: int) -> str:
    return f"{size / 2**20:.0f} MB"


def aligned(pairs: Iterable[tuple[str, str]], indent: str = "") -> list[str]:
    """Two columns, with the second lined up."""
    rows = list(pairs)
    width = max((len(name) for name, _ in rows), default=0)
    return [f"{indent}{name:<{width}}  {value}".rstrip() for name, value in rows]


def clock(at: float) -> str:
    return time.strftime("%H:%M:%S", time.localtime(at))


def milliseconds(duration: float) -> str:
    if duration >= 1000:
        return f"{duration / 1000:.1f} s"
    return f"{duration:.1f} ms" if duration < 10 else f"{duration:.0f} ms"


def homely(text: str) -> str:
    """With the home folder written as `~` wherever a path starts with it."""
    home = os.path.expanduser("~").rstrip("/")
    return re.sub(rf"(?<![\w/.-]){re.escape(home)}(?![\w.-])", "~", text) if home else text
