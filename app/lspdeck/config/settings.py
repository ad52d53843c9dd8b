"""The settings in force: the catalog, then plugins, the user's file and the workspace's once trusted."""

import os
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from lspdeck.config import trust
from lspdeck.config.catalog import load_catalog
from lspdeck.config.files import parse_toml, read_text
from lspdeck.config.keys import SETTINGS_KEYS, Table, check_table
from lspdeck.config.servers import Layer, find_id, ids_by_name, merge_servers
from lspdeck.config.workspace import SETTINGS_NAME
from lspdeck.model.errors import TRUST_CURE, Invalid
from lspdeck.model.server import ServerSpec
from lspdeck.state.folders import config_folder, data_folder
from lspdeck.state.stored import load_record

SERVER_LISTS = {"servers", "disabled"}


@dataclass(frozen=True, eq=False, repr=False)
class Settings:
    servers: dict[str, ServerSpec]
    """By id, disabled ones included."""
    enabled: bool = True
    idle_timeout_secs: float = 600
    auto_install: bool = False
    read_only: bool = False
    after_edit: Literal["new", "all"] = "new"
    sources: dict[str, str] = field(default_factory=dict)
    """For each of the keys above that is not at its default, the file that set it."""
    trusted: bool = False
    notes: tuple[str, ...] = ()
    """What was passed over."""
    error: str | None = None
    """The mistake in the files as they are now. These settings are then the last good ones."""

    def server(self, name: str) -> ServerSpec:
        """By id or alias."""
        return self.servers.get(name) or self.servers[find_id(name, ids_by_name(self.servers.values()))]

    @cached_property
    def ranked(self) -> list[ServerSpec]:
        """Every server in routing order: by weight, then id. Added ones without a weight come last."""
        builtin = load_catalog()

        def rank(spec: ServerSpec) -> tuple[bool, int, bool, str]:
            added = spec.id not in builtin
            return added and spec.weight is None, -(spec.weight or 0), added, spec.id

        return sorted(self.servers.values(), key=rank)

    @cached_property
    def ranks_by_file_type(self) -> dict[str, list[int]]:
        """For each file type, in lower case, the places in `ranked` of the servers that take it."""
        index: dict[str, list[int]] = {}
        for place, spec in enumerate(self.ranked):
            for file_type in spec.file_types:
                index.setdefault(file_type.lower(), []).append(place)
        return index


class SettingsSource:
    """Follows the files that one workspace's settings come from."""

    def __init__(self, workspace: str) -> None:
        self._workspace = workspace
        self._local_file = os.path.join(workspace, SETTINGS_NAME)
        self._files = (user_file(), self._local_file, trust.trust_file(), plugins_file())
        self._seen: list[str | None] = []
        self._settings: Settings | None = None
        self._good_layers: list[Layer] | None = None

    def current(self) -> Settings:
        """The same object until something changes. Raises Invalid only if there never were good settings."""
        # Contents are compared because two writes in one clock tick can leave the same size and time.
        seen = [_glance(path) for path in self._files]
        if self._settings is None or seen != self._seen:
            self._settings = self._load()
            self._seen = seen
        return self._settings

    def _load(self) -> Settings:
        grants: dict[str, list[str]] = {}
        try:
            grants = trust.covering_grants(self._workspace)
            local, notes = self._local_layer(grants)
            layers = [*own_layers(), *local]
            settings = replace(build_settings(layers), trusted=bool(grants), notes=notes)
        except Invalid as error:
            if self._good_layers is None:
                raise
            # Revoked trust takes effect even while a mistake keeps the earlier settings in force.
            kept = [layer for layer in self._good_layers if grants or layer.file != self._local_file]
            return replace(build_settings(kept), trusted=bool(grants), error=str(error))
        self._good_layers = layers
        return settings

    def _local_layer(self, grants: dict[str, list[str]]) -> tuple[list[Layer], tuple[str, ...]]:
        if not os.path.exists(self._local_file):
            return [], ()
        if not grants:
            return [], (f"{SETTINGS_NAME} is passed over because the workspace is not trusted; {TRUST_CURE}",)
        text = read_text(self._local_file)
        if not trust.is_confirmed(text, grants):
            return [], (f"{SETTINGS_NAME} is passed over because it is new or has changed; {TRUST_CURE}",)
        return [parse_layer(text, self._local_file)], ()


def user_file() -> str:
    return os.path.join(config_folder(), "config.toml")


def plugins_file() -> str:
    return os.path.join(data_folder(), "plugins.json")


def plugin_layers(record: Table | None = None) -> list[Layer]:
    """The servers of the installed plugins, or of a record about to be saved."""
    plugins = (load_record(plugins_file()) if record is None else record).get("plugins", {})
    return [Layer(f"plugin {name}", {"servers": plugin["servers"]}, name) for name, plugin in plugins.items()]


def own_layers(plugins: Table | None = None) -> list[Layer]:
    """What applies in every workspace: the plugins, then the user's file."""
    return [*plugin_layers(plugins), parse_layer(read_text(user_file()), user_file())]


def parse_layer(text: str | None, path: str) -> Layer:
    values = check_table(parse_toml(text, path), SETTINGS_KEYS, path) if text else {}
    if values.get("auto_install") and os.path.basename(path) == SETTINGS_NAME:
        raise Invalid(f"{path}: only your own settings can turn auto_install on; move it to {user_file()}")
    return Layer(path, values)


def build_settings(layers: list[Layer]) -> Settings:
    values: Table = {}
    sources = {}
    for layer in layers:
        for key in layer.values.keys() - SERVER_LISTS:
            values[key], sources[key] = layer.values[key], layer.file
    return Settings(merge_servers(layers), sources=sources, **values)


def _glance(path: str) -> str | None:
    try:
        return read_text(path)
    except Invalid as error:
        return str(error)
