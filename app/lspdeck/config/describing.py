"""The settings in force as rows to show, each with where its value came from."""

from lspdeck.config.keys import SERVER_KEYS, SETTINGS_KEYS
from lspdeck.config.settings import SERVER_LISTS, Settings
from lspdeck.model.inspection import Setting
from lspdeck.model.plain import to_plain
from lspdeck.model.server import REDACTED, ServerSpec

_ALWAYS_DESCRIBED = ("startup_timeout_secs", "shutdown_timeout_secs", "max_failures")


def describe_settings(settings: Settings) -> list[Setting]:
    described = [
        Setting(key, getattr(settings, key), settings.sources.get(key, "default"))
        for key in SETTINGS_KEYS
        if key not in SERVER_LISTS
    ]
    disabled = [spec for spec in settings.servers.values() if spec.disabled]
    files = dict.fromkeys(spec.sources.get("disabled", "catalog") for spec in disabled)
    return [*described, Setting("disabled", [spec.id for spec in disabled], ", ".join(files) or "default")]


def describe_server(spec: ServerSpec) -> list[Setting]:
    """The keys that have a value, with where each came from. The values of `env` are left out."""
    blank = ServerSpec(spec.id)
    described = []
    for key in SERVER_KEYS:
        value = getattr(spec, key)
        is_default = value == getattr(blank, key)
        if key in spec.sources or not is_default or key in _ALWAYS_DESCRIBED:
            shown = dict.fromkeys(value, REDACTED) if key == "env" else to_plain(value)
            described.append(
                Setting(key, shown, spec.sources.get(key, "default" if is_default else "catalog"))
            )
    return described
