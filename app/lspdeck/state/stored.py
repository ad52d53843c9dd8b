"""Writing lspdeck's own files: whole or not at all, and for their user alone."""

import json
import os
from contextlib import suppress
from typing import Any

from lspdeck.model.errors import Invalid

FORMAT = 1


def write_private(path: str, data: bytes) -> None:
    """Replace the file in one step. Raises OSError."""
    os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
    draft = f"{path}.{os.urandom(6).hex()}.tmp"
    try:
        with open(draft, "xb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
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
