"""The model's classes back from their JSON."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

Model = TypeVar("Model")


def from_plain(fields: dict[str, Any], kind: type[Model]) -> Model:
    rebuilt: Model = _structure()(fields, kind)
    return rebuilt


@cache
def _structure() -> Callable[[Any, Any], Any]:
    # Loaded late: callers that want only text never need it.
    import cattrs

    return cattrs.Converter(detailed_validation=False).structure
