"""Keeping other lspdeck processes out of something, for as long as this one lives at most."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from lspdeck.model.errors import DeckError


@contextmanager
def locked(path: str, patience_secs: float, when_held: DeckError) -> Iterator[None]:
    """Raises `when_held` once the patience is used up, and OSError."""
    # Loaded late: most commands only read.
    from filelock import FileLock, Timeout

    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    try:
        held = FileLock(path).acquire(patience_secs, poll_interval=0.01)
    except Timeout:
        raise when_held from None
    with held:
        yield
