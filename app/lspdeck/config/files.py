"""Reading settings files, with errors that name the file. A warm call imports this module."""

from __future__ import annotations

import os
import stat

from lspdeck.model.errors import Invalid
from lspdeck.model.limits import MEGABYTE, SETTINGS_FILE_BYTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def read_text(path: str) -> str | None:
    """The text without a byte-order mark, line ends as they are; None when the file does not exist."""
    if not os.access(path, os.F_OK):
        return None
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            raise Invalid(f"{path} is not a regular file")
        if status.st_size > SETTINGS_FILE_BYTES:
            raise Invalid(f"{path} is over the limit of {SETTINGS_FILE_BYTES // MEGABYTE} MB for settings")
        with open(path, "rb") as file:
            # A checkout can link to a file of /proc, which claims to be empty and never ends.
            return file.read().decode("utf-8-sig") if status.st_size else ""
    except FileNotFoundError:
        return None
    except OSError as error:
        raise Invalid(f"cannot read {path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise Invalid(f"{path} is not UTF-8 text; save it as UTF-8") from None


def parse_toml(text: str, shown: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise Invalid(f"{shown} is not valid TOML: {error}") from None
    except RecursionError:
        raise Invalid(f"{shown} is nested too deeply") from None
