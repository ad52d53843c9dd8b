"""The model's dataclasses as the JSON that users and the socket see."""

from dataclasses import fields, is_dataclass
from typing import Any

# Scripts rely on these keys being present, so they stay when null. Other null fields are left out.
_ALWAYS_PRESENT = {
    "Diagnostic": {"code", "source"},
    "Failure": {"exit_code", "retry_in_secs"},
    "Route": {"server", "root"},
    "ServerRow": {"pid", "failure"},
    "Setting": {"value"},
}


def to_plain(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [to_plain(item) for item in value]
    if not is_dataclass(value):
        return value
    kept = _ALWAYS_PRESENT.get(type(value).__name__, ())
    items = ((field.name, getattr(value, field.name)) for field in fields(value))
    return {name: to_plain(item) for name, item in items if item is not None or name in kept}
