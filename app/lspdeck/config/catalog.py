"""The built-in servers, one TOML file each."""

import os
from contextlib import suppress
from functools import cache

from lspdeck.config.files import parse_toml, read_text
from lspdeck.config.keys import SERVER_KEYS, Table, check_table
from lspdeck.model.errors import Invalid
from lspdeck.model.server import ServerSpec
from lspdeck.state.folders import cache_folder
from lspdeck.state.stored import load_record, save_record

# Importing importlib.resources takes longer than reading the whole catalog.
CATALOG_FOLDER = os.path.join(os.path.dirname(os.path.dirname(__file__)), "catalog")


@cache
def load_catalog() -> dict[str, ServerSpec]:
    """Every built-in server, in the order of their ids. The result is shared: do not change it."""
    ids = sorted(name.removesuffix(".toml") for name in os.listdir(CATALOG_FOLDER) if name.endswith(".toml"))
    paths = {server_id: f"{CATALOG_FOLDER}/{server_id}.toml" for server_id in ids}
    texts = {path: read_text(path) or "" for path in paths.values()}
    memo_file = os.path.join(cache_folder(), "catalog.json")
    # Parsing and checking take a third of a `status` call. The memo is by each file's text, so never stale.
    memo: dict[str, Table] = {}
    with suppress(Invalid):
        memo = load_record(memo_file).get("tables", {})
    tables = {text: memo.get(text) or parse_toml(text, path) for path, text in texts.items()}
    for path, text in texts.items():
        if text not in memo:
            _check(tables[text], path)
    catalog = {server_id: _entry(server_id, tables[texts[path]]) for server_id, path in paths.items()}
    if tables.keys() != memo.keys():
        with suppress(OSError):
            save_record(memo_file, {"tables": tables})
    return catalog


def _check(table: Table, path: str) -> None:
    if not {"command", "file_types"} <= check_table(table, SERVER_KEYS, path).keys():
        raise Invalid(f"{path}: a catalog entry needs command and file_types")


def _entry(server_id: str, table: Table) -> ServerSpec:
    return ServerSpec(server_id, **{key: SERVER_KEYS[key][0].convert(value) for key, value in table.items()})
