"""Laying the server tables of plugins and settings files over the catalog."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from lspdeck.config.catalog import load_catalog
from lspdeck.config.keys import NAME, SERVER_KEYS, Table, check_table
from lspdeck.model.errors import Invalid
from lspdeck.model.nested import merged
from lspdeck.model.server import ServerSpec
from lspdeck.model.spelling import suggestion

# What an entry does not take from the one that it extends.
_IDENTITY: Table = {"name": "", "aliases": (), "weight": None, "disabled": False}
# What an entry does not take from a built-in one that merely runs the same program.
_ROLE: Table = {"file_types": (), "root_markers": (), "args": (), "diagnostics_only": False}
# The catalog switches checks on and downloads off in these, which one more value must not undo.
_LAID_OVER = ("settings", "env", "language_ids")


class Layer(NamedTuple):
    """The checked top-level keys of one settings file or plugin."""

    file: str
    values: Table
    plugin: str | None = None


class _Override(NamedTuple):
    values: Table
    sources: dict[str, str]


def merge_servers(layers: Iterable[Layer]) -> dict[str, ServerSpec]:
    """Every server by id. Later layers replace the keys that they name."""
    catalog = load_catalog()
    ids = ids_by_name(catalog.values())
    overrides: dict[str, _Override] = {}

    def override(server_id: str, values: Table, file: str) -> None:
        entry = overrides.setdefault(server_id, _Override({}, {}))
        entry.values.update(_laid_over(entry.values, values))
        entry.sources.update(dict.fromkeys(values, file))

    for layer in layers:
        for name, table in layer.values.get("servers", {}).items():
            values = _check_server(name, table, layer.file)
            server_id = ids.setdefault(name.lower(), name)
            ids = {alias.lower(): server_id for alias in values.get("aliases", ())} | ids
            if layer.plugin:
                values["origin"] = f"plugin:{layer.plugin}"
            elif server_id not in catalog and server_id not in overrides:
                values["origin"] = "custom"
            override(server_id, values, layer.file)
        for name in layer.values.get("disabled", ()):
            override(find_id(name, ids, f"{layer.file}: disabled names an "), {"disabled": True}, layer.file)

    def build(server_id: str, waiting: tuple[str, ...] = ()) -> ServerSpec:
        if server_id not in overrides:
            return catalog[server_id]
        values, sources = overrides[server_id]
        if "extends" not in values:
            return _apply(catalog.get(server_id) or _first_draft(server_id, values), values, sources)
        where = f"{sources['extends']}: servers.{server_id}.extends"
        parent_id = find_id(values["extends"], ids, f"{where} names an ")
        if parent_id in (*waiting, server_id):
            raise Invalid(f"{where} leads back to {parent_id}; remove one extends from the circle")
        parent = build(parent_id, (*waiting, server_id))
        base = replace(parent, **_IDENTITY, id=server_id, origin="builtin")
        inherited = {key: file for key, file in parent.sources.items() if key not in _IDENTITY}
        return _apply(base, values | {"extends": parent_id}, inherited | sources)

    return {server_id: build(server_id) for server_id in sorted(catalog.keys() | overrides.keys())}


def ids_by_name(specs: Iterable[ServerSpec]) -> dict[str, str]:
    """Ids by every name that stands for them, in lower case. An id wins over an alias."""
    specs = list(specs)
    aliases = {alias.lower(): spec.id for spec in specs for alias in spec.aliases}
    return aliases | {spec.id.lower(): spec.id for spec in specs}


def find_id(name: str, ids: Mapping[str, str], context: str = "") -> str:
    if name.lower() not in ids:
        cure = suggestion(name, ids) or "; `lspdeck catalog` lists the ids"
        raise Invalid(f"{context}unknown server {name}{cure}")
    return ids[name.lower()]


def builtin_running(command: str) -> ServerSpec | None:
    """The built-in entry whose program has this command's name."""
    program = os.path.basename(command)
    specs = load_catalog().values()
    return next((spec for spec in specs if program in (spec.command, *spec.alternative_commands)), None)


def bare_file_type(written: str) -> str:
    """`py` for `.py` and `*.py`."""
    return written.removeprefix("*").removeprefix(".") or written


def _check_server(name: str, table: object, file: str) -> Table:
    if not NAME.accepts(name):
        raise Invalid(f"{file}: the id in servers.{name} must be {NAME.wanted}")
    values = check_table(table, SERVER_KEYS, file, f"servers.{name}.")
    if "file_types" in values:
        values["file_types"] = tuple(dict.fromkeys(map(bare_file_type, values["file_types"])))
    if "language_ids" in values:
        values["language_ids"] = {bare_file_type(key): item for key, item in values["language_ids"].items()}
    return values


def _first_draft(server_id: str, values: Table) -> ServerSpec:
    """A known program under a new id is as dangerous, and needs the same care, as under its own."""
    known = builtin_running(values.get("command", "")) or ServerSpec(server_id)
    return replace(known, **_IDENTITY, **_ROLE, id=server_id, strict=bool(values.get("root_markers")))


def _laid_over(beneath: Table, values: Table) -> Table:
    return values | {key: merged(beneath.get(key, {}), values[key]) for key in _LAID_OVER if key in values}


def _apply(base: ServerSpec, values: Table, sources: dict[str, str]) -> ServerSpec:
    if values.get("command", base.command) != base.command:
        base = replace(base, alternative_commands=())
    spec = replace(
        base, **_laid_over({key: getattr(base, key) for key in _LAID_OVER}, values), sources=sources
    )
    for key, present in (("command (or tcp)", spec.command or spec.tcp), ("file_types", spec.file_types)):
        if not present:
            file = sources.get("file_types") or next(iter(sources.values()))
            other = "" if spec.id in load_catalog() else suggestion(spec.id, load_catalog())
            raise Invalid(f"{file}: servers.{spec.id} needs {key}{other}")
    return spec
