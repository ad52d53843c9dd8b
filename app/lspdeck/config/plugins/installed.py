"""Plugins: folders that define servers. Installing one copies it and records its servers in our own keys."""

import os
import shutil
from collections.abc import Mapping
from typing import Any, NamedTuple

from lspdeck.config.catalog import load_catalog
from lspdeck.config.foreign import builtin_twin, translate_server
from lspdeck.config.keys import NAME, Table
from lspdeck.config.plugins.copies import discard, new_folder
from lspdeck.config.plugins.fetching import fetch
from lspdeck.config.plugins.manifests import path_within, read_manifest, read_object
from lspdeck.config.plugins.marketplaces import find_marketplace, marketplaces
from lspdeck.config.servers import builtin_running
from lspdeck.config.settings import build_settings, own_layers, plugins_file
from lspdeck.model.errors import Invalid
from lspdeck.model.spelling import suggestion
from lspdeck.state.stored import changing_record, load_record

_LOCAL = "local"


class Plugin(NamedTuple):
    name: str
    """`NAME@MARKET`, or `NAME@local` for one that came from a folder."""
    version: str | None
    folder: str
    servers: dict[str, Table]


def installed_plugins() -> list[Plugin]:
    stored = load_record(plugins_file()).get("plugins", {})
    return [Plugin(name, **stored[name]) for name in sorted(stored)]


def install_folder(folder: str) -> Plugin:
    name = read_manifest(folder, "plugin.json").get("name") or os.path.basename(folder)
    if not NAME.accepts(name):
        raise Invalid(f"{folder}: a plugin's name must be {NAME.wanted}; give one in its plugin.json")
    return _install(f"{name}@{_LOCAL}", folder, {})


def install_offer(wanted: str, environment: Mapping[str, str]) -> Plugin:
    """`NAME@MARKET`, or a name that only one marketplace has. Installing a plugin again updates it."""
    name, _, market_name = wanted.partition("@")
    markets = [find_marketplace(market_name)] if market_name else list(marketplaces().values())
    offers = {
        f"{key}@{market.name}": (market, entry)
        for market in markets
        for key, entry in market.offers().items()
    }
    full_name = _resolve(
        wanted, list(offers), "no folder or plugin is named", "`lspdeck plugin marketplace list`"
    )
    market, entry = offers[full_name]
    source = entry.get("source", f"./{name}")
    if not isinstance(source, dict):
        return _install(full_name, path_within(market.folder, source), entry)
    url, revision = source.get("url") or source.get("repo"), source.get("sha") or source.get("ref")
    if not isinstance(url, str):
        raise Invalid(f"{full_name} comes from {source.get('source')}; only folders and git are supported")
    with new_folder("marketplaces") as clone:
        fetch(url, revision and str(revision), clone, environment)
        plugin = _install(full_name, path_within(clone, source.get("path", ".")), entry)
    discard(clone, "marketplaces")
    return plugin


def remove_plugin(wanted: str) -> Plugin:
    with changing_record(plugins_file()) as record:
        plugins = record.get("plugins", {})
        name = _resolve(wanted, list(plugins), "no installed plugin is named", "`lspdeck plugin list`")
        removed = Plugin(name, **plugins.pop(name))
        _check(record, f"cannot remove {name}")
    discard(removed.folder, "plugins")
    return removed


def _resolve(wanted: str, names: list[str], unknown: str, listing: str) -> str:
    matches = [name for name in names if wanted in (name, name.partition("@")[0])]
    if len(matches) > 1:
        raise Invalid(f"{wanted} could be {' or '.join(matches)}; say which")
    if not matches:
        raise Invalid(f"{unknown} {wanted}{suggestion(wanted, names) or f'; see {listing}'}")
    return matches[0]


def _install(name: str, source: str, entry: Table) -> Plugin:
    manifest = read_manifest(source, "plugin.json")
    definitions = read_object(f"{source}/.lsp.json")
    definitions = _definitions(source, definitions.get("lspServers", definitions))
    for described in (manifest, entry):
        definitions |= _definitions(source, described.get("lspServers", {}))
    if not definitions:
        raise Invalid(f"{name} defines no language server: it has no .lsp.json and no lspServers")
    version = manifest.get("version") or entry.get("version")
    with new_folder("plugins") as folder:
        shutil.copytree(source, folder, symlinks=True, ignore=shutil.ignore_patterns(".git"))
        servers = dict(_server(name, key, definition, folder) for key, definition in definitions.items())
        with changing_record(plugins_file()) as record:
            plugins = record.setdefault("plugins", {})
            earlier = plugins.pop(name, None)
            for other, plugin in plugins.items():
                if shared := sorted(plugin["servers"].keys() & servers.keys()):
                    raise Invalid(f"{other} already defines {shared[0]}; remove that plugin first")
            plugins[name] = {"version": version and str(version), "folder": folder, "servers": servers}
            _check(record, f"cannot install {name}")
    if earlier:
        discard(earlier["folder"], "plugins")
    return Plugin(name, **plugins[name])


def _definitions(folder: str, given: Any) -> Table:
    """`lspServers` is the servers by name, the path of a file that holds them, or a list of either."""
    found: Table = {}
    for part in given if isinstance(given, list) else [given]:
        found |= part if isinstance(part, dict) else read_object(path_within(folder, part))
    return found


def _server(plugin: str, name: str, definition: Any, folder: str) -> tuple[str, Table]:
    server_id, table = translate_server(name, definition, f"plugin {plugin}: {name}", folder)
    builtin = load_catalog().get(server_id)
    if "command" not in table:
        return server_id, table
    same_program, twin = builtin_running(table["command"]), builtin_twin(table)
    table["command"] = (
        _own_file(folder, table["command"])
        or _own_file(f"{folder}/bin", table["command"])
        or table["command"]
    )
    if "args" in table:
        table["args"] = [_own_file(folder, argument) or argument for argument in table["args"]]
    if builtin:
        if builtin is not same_program:
            table = {"args": [], "required_args": []} | table
        # A plugin adds to what the built-in entry serves, and takes nothing away.
        table["file_types"] = list(dict.fromkeys([*builtin.file_types, *table.get("file_types", ())]))
    elif twin:
        table = {"extends": twin.id, "strict": False} | table
    return server_id, table


def _own_file(folder: str, relative: str) -> str | None:
    path = os.path.normpath(os.path.join(folder, relative))
    return path if path.startswith(f"{folder}/") and os.path.isfile(path) else None


def _check(record: Table, refusal: str) -> None:
    try:
        build_settings(own_layers(record))
    except Invalid as error:
        raise Invalid(f"{refusal}: {error}") from None
