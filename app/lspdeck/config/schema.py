"""The JSON Schema of settings files, for editors. It is made from the tables that validate them."""

from dataclasses import MISSING, fields

from lspdeck.config.keys import NAME, SERVER_KEYS, SETTINGS_KEYS, Keys, Table
from lspdeck.config.settings import Settings
from lspdeck.model.server import ServerSpec


def settings_schema() -> Table:
    schema = _table_schema(SETTINGS_KEYS, Settings)
    schema["properties"]["servers"] |= {
        "propertyNames": NAME.schema,
        "additionalProperties": {"$ref": "#/definitions/server"},
    }
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "lspdeck settings",
        **schema,
        "definitions": {"server": _table_schema(SERVER_KEYS, ServerSpec)},
    }


def _table_schema(keys: Keys, model: type[Settings | ServerSpec]) -> Table:
    properties = {
        key: {"description": description, **shape.schema} for key, (shape, description) in keys.items()
    }
    for field in fields(model):
        if field.name in keys and field.default not in (MISSING, None, "", ()):
            default = field.default
            properties[field.name]["default"] = list(default) if isinstance(default, tuple) else default
    return {"type": "object", "properties": properties, "additionalProperties": False}
