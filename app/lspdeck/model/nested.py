"""Tables within tables, as settings, manifests and capabilities come."""

from typing import Any


def lookup(tree: Any, dotted: str) -> Any:
    """The value at a dotted path, whether the keys on the way are nested or hold dots themselves."""
    if not dotted:
        return tree
    if isinstance(tree, dict):
        for key, value in tree.items():
            if (dotted + ".").startswith(key + ".") and (
                found := lookup(value, dotted[len(key) + 1 :])
            ) is not None:
                return found
    return None


def merged(defaults: dict[str, Any], chosen: dict[str, Any]) -> dict[str, Any]:
    result = defaults | chosen
    for key in defaults.keys() & chosen.keys():
        if isinstance(defaults[key], dict) and isinstance(chosen[key], dict):
            result[key] = merged(defaults[key], chosen[key])
    return result
