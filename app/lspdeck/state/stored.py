"""Writing lspdeck's own files: whole or not at all, and for their user alone."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO, Literal

from lspdeck.model.errors import Failed, Invalid
from lspdeck.state.locks import locked

FORMAT = 1
_LOCK_SECS = 30


def open_private(path: str, mode: Literal["xb", "ab"]) -> BinaryIO:
    """Raises OSError."""
    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    return open(path, mode, opener=lambda name, flags: os.open(name, flags, 0o600))


def write_private(path: str, data: bytes) -> None:
    """Replace the file in one step. Raises OSError."""
    draft = f"{path}.{os.urandom(6).hex()}.tmp"
    try:
        with open_private(draft, "xb") as file:
            file.write(data)
        os.replace(draft, path)
    except OSError:
        with suppress(OSError):
            os.unlink(draft)
        raise


def save_record(path: str, record: dict[str, Any]) -> None:
    """Store JSON with the number of its format, so that later releases can tell what they read."""
    write_private(path, json.dumps({"format": FORMAT, **record}).encode())


def load_record(path: str) -> dict[str, Any]:
    """What `save_record` stored; empty when the file does not exist."""
    try:
        with open(path, "rb") as file:
            record = json.load(file)
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError) as error:
        raise Invalid(f"cannot read {path}: {error}") from None
    if not isinstance(record, dict) or record.pop("format", None) != FORMAT:
        raise Invalid(f"{path} is not in a format that this release of lspdeck reads")
    return record


@contextmanager
def changing_record(path: str) -> Iterator[dict[str, Any]]:
    """Yields the record under a lock, and saves it unless the block raises."""
    try:
        with locked(f"{path}.lock", _LOCK_SECS, Failed(f"another lspdeck process is still changing {path}")):
            record = load_record(path)
            yield record
            save_record(path, record)
    except OSError as error:
        raise Failed(f"cannot write {error.filename or path}: {error.strerror or error}") from None
