"""Changing a stored record that several processes may change at once."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from lspdeck.model.errors import Failed
from lspdeck.state.stored import load_record, save_record


@contextmanager
def changing_record(path: str) -> Iterator[dict[str, Any]]:
    """Yields the record under a lock, and saves it unless the block raises."""
    import fcntl

    try:
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        with open(f"{path}.lock", "wb") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            record = load_record(path)
            yield record
            save_record(path, record)
    except OSError as error:
        raise Failed(f"cannot write {error.filename or path}: {error.strerror or error}") from None
