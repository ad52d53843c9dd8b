"""Language server settings as other programs write them, translated into lspdeck's own keys.

The formats differ in where the block lies and in how keys are spelled, and no spelling has two meanings,
so one vocabulary reads them all.
"""

import os
import re
from collections.abc import Iterator
from typing import Any

from lspdeck.config.catalog import load_catalog
from lspdeck.config.files import parse_toml, read_text
from lspdeck.config.jsonc import parse_json
from lspdeck.config.keys import SERVER_KEYS, SETTINGS_KEYS, Keys, Table
from lspdeck.config.servers import bare_file_type, builtin_running, ids_by_name
from lspdeck.config.shapes import DEADLINE, FLAG, TEXT_TABLE, TEXTS, WORD, Shape, whole_number
from lspdeck.model.errors import Invalid
from lspdeck.model.nested import lookup
from lspdeck.model.server import ServerSpec
from lspdeck.model.spelling import suggestion

_BLOCKS = ("daemon.lsp", "agent.lsp", "lsp", "lspServers")
_SETTINGS_SPELLINGS = {"autoInstall": "auto_install", "idleTimeoutSec": "idle_timeout_secs"}
_SERVER_SPELLINGS = {
    "adapter": "extends",
    "endpoint": "tcp",
    "extensions": "file_types",
    "initialization": "init_options",
    "initializationOptions": "init_options",
    "markers": "root_markers",
    "rootMarkers": "root_markers",
    "workspaceFolder": "workspace_folder",
}
_MILLISECONDS = {
    "startupTimeout": "startup_timeout_secs",
    "startupTimeoutMilliseconds": "startup_timeout_secs",
    "shutdownTimeout": "shutdown_timeout_secs",
    "shutdownTimeoutMilliseconds": "shutdown_timeout_secs",
}
_PLUGIN_ROOT = re.compile(r"\$\{(?:[A-Z]+_)?PLUGIN_ROOT\}")
_VARIABLE = re.compile(r"\$\{[^}]*\}|\{(?:env|file):[^}]*\}")


def read_foreign(path: str) -> Table:
    """The top-level keys of a settings file, from the language server part of another program's file."""
    text = read_text(path)
    if text is None:
        raise Invalid(f"no such file: {path}")
    data = parse_toml(text, path) if path.lower().endswith(".toml") else parse_json(text, path)
    settings: Table = {}
    servers: Table = {}
    for where, block in _blocks(data, path):
        for place, name, entry in _entries(block, f"{path}: {where}", settings):
            server_id, table = translate_server(name, entry, place, os.path.dirname(path))
            if server_id in servers:
                raise Invalid(f"{place} defines {server_id} a second time; keep one of the two")
            servers[server_id] = table
    return settings | {"servers": servers}


def translate_server(name: str, entry: Any, where: str, plugin_root: str) -> tuple[str, Table]:
    """A server's id and its table. `where` names the entry in errors."""
    name = "-".join(name.split())
    builtin = _builtin(name)
    server_id = builtin.id if builtin else name
    if isinstance(entry, bool):
        return server_id, {"disabled": not entry}
    if not isinstance(entry, dict):
        raise Invalid(f"{where} must be a server's definition, or false")
    table: Table = {}
    for key, value in entry.items():
        if value is not None:
            table |= _translate_key(key, value, f"{where}.{key}", entry)
    adapter = _builtin(table.get("extends", ""))
    if adapter and adapter is builtin:
        del table["extends"]
    elif adapter and "adapter" in entry:
        table.setdefault("weight", _weight_ahead_of(adapter))
    if "file_types" in table:
        table["file_types"] = list(dict.fromkeys(map(bare_file_type, table["file_types"])))
    if language := entry.get("documentLanguageId") or entry.get("language"):
        base = adapter or builtin
        types = table.get("file_types") or (base.file_types if base else _file_types_of(entry, language))
        if base is None:
            table["file_types"] = list(types)
        if base is None or "file_types" in table or entry.get("documentLanguageId"):
            table["language_ids"] = dict.fromkeys(types, language)
    if not builtin and (twin := builtin_twin(table)):
        table.setdefault("weight", _weight_ahead_of(twin))
    return server_id, _expand(table, where, plugin_root)


def builtin_twin(table: Table) -> ServerSpec | None:
    """The built-in entry that runs the same program for the same files, and would take them all."""
    spec = builtin_running(table.get("command", ""))
    return spec if spec and any(map(spec.file_type, table.get("file_types", ()))) else None


def _weight_ahead_of(spec: ServerSpec) -> int:
    return (spec.weight or 0) + 1


def _blocks(data: Any, path: str) -> list[tuple[str, Any]]:
    found = [(where, block) for where in _BLOCKS if (block := lookup(data, where)) is not None]
    entries = data.values() if isinstance(data, dict) else ()
    is_bare = any(isinstance(entry, dict) and "extensionToLanguage" in entry for entry in entries)
    if not found and (is_bare or os.path.basename(path).lower() == ".lsp.json"):
        return [("servers", data)]
    if not found:
        raise Invalid(f"{path} has no language server settings; looked for {', '.join(_BLOCKS)}")
    return found


def _entries(block: Any, where: str, settings: Table) -> Iterator[tuple[str, str, Any]]:
    """Each server's place, name and definition. The block's other keys go into `settings`."""
    if isinstance(block, bool):
        settings["enabled"] = block
    elif isinstance(block, list):
        for number, entry in enumerate(block, 1):
            name = entry.get("name") if isinstance(entry, dict) else None
            _expect(WORD, name, f"{where} number {number}: name")
            yield f"{where}.{name}", str(name), {key: value for key, value in entry.items() if key != "name"}
    elif isinstance(block, dict):
        for key, value in block.items():
            if key == "servers" and isinstance(value, dict):
                yield from ((f"{where}.servers.{name}", name, entry) for name, entry in value.items())
            elif key in SETTINGS_KEYS or "servers" in block or not _is_server(key, value):
                settings |= _respell(key, value, f"{where}.{key}", SETTINGS_KEYS, _SETTINGS_SPELLINGS)
            else:
                yield f"{where}.{key}", key, value
    else:
        raise Invalid(f"{where} must hold language server settings")


def _is_server(key: str, value: Any) -> bool:
    return isinstance(value, dict) or (isinstance(value, bool) and key not in _SETTINGS_SPELLINGS)


def _translate_key(key: str, value: Any, where: str, entry: Table) -> Table:
    match key:
        case "command" | "args" if isinstance(entry.get("command"), list):
            _expect(TEXTS, value, where)
            argv = [*entry["command"], *(entry["args"] if TEXTS.accepts(entry.get("args")) else ())]
            _expect(SERVER_KEYS["command"][0], argv[0] if argv else None, f"{where}[0]")
            return {"command": argv[0], "args": argv[1:]}
        case "extensionToLanguage":
            languages = {
                bare_file_type(name): item for name, item in _expect(TEXT_TABLE, value, where).items()
            }
            return {"file_types": list(languages), "language_ids": languages} if languages else {}
        case "enabled":
            return {"disabled": not _expect(FLAG, value, where)}
        case "restartOnCrash":
            return {} if _expect(FLAG, value, where) else {"max_failures": 1}
        case "maxRestarts":
            restarts = _expect(whole_number(0), value, where)
            return {} if entry.get("restartOnCrash") is False else {"max_failures": restarts + 1}
        case "transport":
            if value != ("tcp" if entry.get("tcp") or entry.get("endpoint") else "stdio"):
                raise Invalid(f'{where} cannot be honoured; use "stdio", or give a tcp address (host:port)')
            return {}
        case "language" | "documentLanguageId":
            _expect(WORD, value, where)
            return {}
        case "loggingConfig":
            # It applies only under a debugging flag of the program that defined it.
            return {}
        case "tcp" | "endpoint" if isinstance(value, str):
            value = value.removeprefix("tcp://")
        case _ if key in _MILLISECONDS:
            milliseconds = _expect(DEADLINE._replace(wanted="a number of milliseconds above 0"), value, where)
            return {
                _MILLISECONDS[key]: milliseconds / 1000 if milliseconds % 1000 else int(milliseconds) // 1000
            }
    return _respell(key, value, where, SERVER_KEYS, _SERVER_SPELLINGS)


def _respell(key: str, value: Any, where: str, keys: Keys, spellings: dict[str, str]) -> Table:
    own = spellings.get(key, key)
    if own not in keys:
        known = [*spellings, *keys, *_MILLISECONDS, "extensionToLanguage"]
        raise Invalid(f"{where} is a key that lspdeck cannot honour{suggestion(key, known) or '; remove it'}")
    return {own: _expect(keys[own][0], value, where)}


def _expect(shape: Shape, value: Any, where: str) -> Any:
    if not shape.accepts(value):
        raise Invalid(f"{where} must be {shape.wanted}")
    return value


def _expand(value: Any, where: str, plugin_root: str, is_option: bool = False) -> Any:
    """Fill in the plugin's folder. Other variables are refused, except in options: servers expand those."""
    if isinstance(value, dict):
        return {
            key: _expand(
                item, f"{where}.{key}", plugin_root, is_option or key in ("settings", "init_options")
            )
            for key, item in value.items()
        }
    if isinstance(value, list):
        return [_expand(item, where, plugin_root, is_option) for item in value]
    if not isinstance(value, str):
        return value
    if not is_option and (variable := _VARIABLE.search(_PLUGIN_ROOT.sub("", value))):
        raise Invalid(f"{where} uses {variable[0]}, which lspdeck does not expand; write the value itself")
    return _PLUGIN_ROOT.sub(lambda _: plugin_root, value)


def _builtin(name: str) -> ServerSpec | None:
    catalog = load_catalog()
    return catalog.get(ids_by_name(catalog.values()).get(name.lower(), ""))


def _file_types_of(entry: Table, language_id: str) -> list[str]:
    language = entry.get("language") or language_id
    pairs = ((spec, file_type) for spec in load_catalog().values() for file_type in spec.file_types)
    return sorted({file_type for spec, file_type in pairs if spec.language_id(file_type) == language})
