"""Telling from a file's status whether it changed since the last look."""

import os
from typing import NamedTuple

from lspdeck.model.errors import DeckError
from lspdeck.workspace.text import read_bytes

_SECOND = 1_000_000_000
_FINE_TICK = _SECOND // 20
_COARSE_TICK = 3 * _SECOND
_READ_BYTES = 256 * 1024


class _Recent(NamedTuple):
    """A file written so lately that a second write could leave its size and times as they are."""

    status: int
    content: int | None


Stamp = int | _Recent


def restamp(path: str, status: os.stat_result, asked_at: int, old: Stamp | None) -> tuple[Stamp, bool]:
    """The file's stamp, and whether it may have changed. `asked_at` is a time before its status was read."""
    plain = summary(status)
    if plain == old:
        return plain, False
    tick = _FINE_TICK if status.st_ctime_ns % _SECOND else _COARSE_TICK
    recent = abs(asked_at - status.st_ctime_ns) < tick
    in_doubt = isinstance(old, _Recent) and old.status == plain
    if not recent and not in_doubt:
        return plain, True
    stamp = _Recent(plain, _content(path, status))
    return stamp if recent else plain, stamp != old or stamp.content is None


def summary(status: os.stat_result) -> int:
    return hash((status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


def _content(path: str, status: os.stat_result) -> int | None:
    if status.st_size > _READ_BYTES:
        return None
    try:
        return hash(read_bytes(path)) if status.st_size else 0
    except DeckError:
        return None
