"""Reading what a plugin or a marketplace says of itself."""

import os
from typing import Any

from lspdeck.config.files import read_text
from lspdeck.config.jsonc import parse_json
from lspdeck.config.keys import Table
from lspdeck.config.workspace import ancestors
from lspdeck.model.errors import Invalid


def read_manifest(folder: str, name: str) -> Table:
    """A marketplace's or plugin's own description; empty when it has none."""
    return read_object(f"{folder}/.claude-plugin/{name}") or read_object(f"{folder}/{name}")


def read_object(path: str) -> Table:
    text = read_text(path)
    data = {} if text is None else parse_json(text, path)
    if not isinstance(data, dict):
        raise Invalid(f"{path} must hold a JSON object")
    return data


def path_within(folder: str, relative: Any) -> str:
    """The real path of something that a manifest names, which must exist inside the manifest's folder."""
    path = os.path.join(folder, str(relative))
    if not os.path.exists(path) or os.path.realpath(folder) not in ancestors(os.path.realpath(path)):
        raise Invalid(f"{relative} does not exist inside {folder}")
    return os.path.realpath(path)
