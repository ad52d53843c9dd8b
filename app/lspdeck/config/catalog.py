"""The built-in servers, one TOML file each."""

import os
from functools import cache

from lspdeck.config.files import parse_toml, read_text
from lspdeck.config.keys import SERVER_KEYS, check_table
from lspdeck.model.errors import Invalid
from lspdeck.model.server import ServerSpec

# Importing importlib.resources takes longer than reading the whole catalog.
CATALOG_FOLDER = os.path.join(os.path.dirname(os.path.dirname(__file__)), "catalog")


@cache
def load_catalog() -> dict[str, ServerSpec]:
    """Every built-in server, in the order of their ids. The result is shared: do not change it."""
    ids = sorted(name.removesuffix(".toml") for name in os.listdir(CATALOG_FOLDER) if name.endswith(".toml"))
    return {server_id: _load_entry(server_id) for server_id in ids}


def _load_entry(server_id: str) -> ServerSpec:
    path = f"{CATALOG_FOLDER}/{server_id}.toml"
    spec = ServerSpec(server_id, **check_table(parse_toml(read_text(path) or "", path), SERVER_KEYS, path))
    if not (spec.command and spec.file_types):
        raise Invalid(f"{path}: a catalog entry needs command and file_types")
    return spec
