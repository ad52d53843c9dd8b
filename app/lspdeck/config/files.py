"""Reading settings files, with errors that name the file."""

import os
from typing import Any

from lspdeck.model.errors import Invalid
from lspdeck.model.limits import MEGABYTE, SETTINGS_FILE_BYTES


def read_text(path: str) -> str | None:
    """The text without a byte-order mark, line ends as they are; None when the file does not exist."""
    if not os.access(path, os.F_OK):
        return None
    if not os.path.isfile(path):
        raise Invalid(f"{path} is not a regular file")
    try:
        if os.path.getsize(path) > SETTINGS_FILE_BYTES:
            raise Invalid(f"{path} is over the limit of {SETTINGS_FILE_BYTES // MEGABYTE} MB for settings")
        with open(path, "rb") as file:
            return file.read().decode("utf-8-sig")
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
