"""Merging another program's language server settings into one of lspdeck's files."""

from typing import Any

import tomlkit
from tomlkit.items import Table as Section

from lspdeck.config.catalog import load_catalog
from lspdeck.config.editing import Document, Rewrite, draft_change
from lspdeck.config.foreign import read_foreign
from lspdeck.config.keys import Table
from lspdeck.config.servers import ids_by_name
from lspdeck.model.errors import Invalid


def draft_import(source: str, destination: str) -> tuple[Rewrite, list[str]]:
    """The change, and the ids of the servers that it touches. Keys that the source lacks stay as they are."""
    imported = read_foreign(source)
    _refuse_nulls(imported, f"{source}: ")
    try:
        draft = draft_change(destination, lambda document: _merge(document, imported))
    except Invalid as error:
        raise Invalid(f"cannot import {source}: {error}") from None
    return draft, list(imported["servers"])


def _merge(document: Document, imported: Table) -> None:
    for key, value in imported.items():
        if key == "disabled":
            for name in value:
                if name not in document.setdefault(key, []):
                    document[key].append(name)
        elif key != "servers":
            _assign(document, key, value)
    ids = ids_by_name(load_catalog().values())
    present = {ids.get(name.lower(), name).lower(): name for name in document.get("servers", {})}
    for server_id, table in imported["servers"].items():
        if name := present.get(server_id.lower()):
            for key, value in table.items():
                _assign(document["servers"][name], key, value)
        else:
            _add_server(document, server_id, table)


def _add_server(document: Document, server_id: str, table: Table) -> None:
    servers = document.setdefault("servers", tomlkit.table(is_super_table=True))
    # Among dotted keys, a new table header would capture the keys that follow it.
    has_headers = all(isinstance(other, Section) and not other.is_super_table() for other in servers.values())
    entry = tomlkit.table() if has_headers else tomlkit.inline_table()
    for key, value in table.items():
        _assign(entry, key, value)
    servers[server_id] = entry


def _assign(table: Document, key: str, value: Any) -> None:
    # Writing an equal value again would lose the way that the user spelled it.
    if table.get(key) != value:
        table[key] = _inline(value)


def _inline(value: Any) -> Any:
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({key: _inline(item) for key, item in value.items()})
        return table
    if isinstance(value, list):
        array = tomlkit.array()
        array.extend(map(_inline, value))
        return array
    return value


def _refuse_nulls(value: Any, where: str) -> None:
    if value is None:
        raise Invalid(f"{where.rstrip('.')} is null, which TOML cannot hold; remove it")
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, item in items:
        _refuse_nulls(item, f"{where}{key}.")
