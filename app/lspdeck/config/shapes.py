"""The kinds of value that a setting can hold. Each both checks a value and describes it as JSON Schema."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

_DEEPEST = 32
_LONGEST_WAIT = 10**9


class Shape(NamedTuple):
    wanted: str
    """Completes "KEY must be ..."."""
    schema: dict[str, Any]
    accepts: Callable[[Any], bool]
    convert: Callable[[Any], Any] = lambda value: value


def _is_text(value: Any) -> bool:
    """JSON can spell a NUL or half a surrogate pair, which no command line or settings file can hold."""
    if not isinstance(value, str) or "\0" in value:
        return False
    return value.isascii() or not re.search("[\ud800-\udfff]", value)


def _is_json(value: Any, depth: int = 0) -> bool:
    if isinstance(value, dict | list):
        items = [*value, *value.values()] if isinstance(value, dict) else value
        return depth < _DEEPEST and all(_is_json(item, depth + 1) for item in items)
    if isinstance(value, float):
        return abs(value) < float("inf")
    return value is None or isinstance(value, int) or _is_text(value)


def _is_pattern(value: Any) -> bool:
    try:
        return _is_text(value) and bool(re.compile(value))
    except (re.error, OverflowError, RecursionError):
        return False


def _is_address(value: Any) -> bool:
    return matching(_ADDRESS, "").accepts(value) and 0 < int(value.rpartition(":")[2]) < 65536


def matching(pattern: str, wanted: str) -> Shape:
    return Shape(
        wanted,
        {"type": "string", "pattern": f"^{pattern}$"},
        lambda value: _is_text(value) and re.fullmatch(pattern, value) is not None,
    )


def one_of(*names: str) -> Shape:
    return Shape(f"one of {', '.join(names)}", {"enum": list(names)}, lambda value: value in names)


def whole_number(least: int) -> Shape:
    return Shape(
        f"a whole number, {least} or more",
        {"type": "integer", "minimum": least},
        lambda value: type(value) is int and value >= least,
    )


def list_of(item: Shape, wanted: str) -> Shape:
    return Shape(
        wanted,
        {"type": "array", "items": item.schema},
        lambda value: isinstance(value, list) and all(map(item.accepts, value)),
        lambda value: tuple(map(item.convert, value)),
    )


def record(build: Callable[..., Any], **parts: Shape) -> Shape:
    """A table with exactly these keys, which become the arguments of `build`."""
    properties = {name: part.schema for name, part in parts.items()}
    return Shape(
        f"a table with {', '.join(parts)}",
        {"type": "object", "properties": properties, "required": list(parts), "additionalProperties": False},
        lambda value: (
            isinstance(value, dict)
            and value.keys() == parts.keys()
            and all(part.accepts(value[name]) for name, part in parts.items())
        ),
        lambda value: build(**{name: part.convert(value[name]) for name, part in parts.items()}),
    )


_ADDRESS = r"\S+:[0-9]{1,5}"

FLAG = Shape("true or false, without quotes", {"type": "boolean"}, lambda value: isinstance(value, bool))
INTEGER = Shape("a whole number", {"type": "integer"}, lambda value: type(value) is int)
TEXT = Shape("a string", {"type": "string"}, _is_text)
WORD = Shape(
    "a string that is not empty", {"type": "string", "minLength": 1}, lambda v: _is_text(v) and v != ""
)
TEXTS = list_of(TEXT, 'a list of strings, such as ["--stdio"]')
WORDS = list_of(WORD, 'a list of names, such as ["one", "two"]')
PATTERN = Shape("a regular expression", {"type": "string", "format": "regex"}, _is_pattern)
ADDRESS = matching(_ADDRESS, 'an address such as "localhost:2087"')._replace(accepts=_is_address)
SECONDS = Shape(
    "a number of seconds, 0 or more, without quotes",
    {"type": "number", "minimum": 0, "maximum": _LONGEST_WAIT},
    lambda value: type(value) in (int, float) and 0 <= value <= _LONGEST_WAIT,
)
DEADLINE = Shape(
    "a number of seconds above 0, without quotes",
    {"type": "number", "exclusiveMinimum": 0, "maximum": _LONGEST_WAIT},
    lambda value: SECONDS.accepts(value) and value > 0,
)
TEXT_TABLE = Shape(
    'a table of strings, such as { NAME = "value" }',
    {"type": "object", "additionalProperties": {"type": "string"}},
    lambda value: (
        isinstance(value, dict)
        and all(WORD.accepts(name) and "=" not in name and _is_text(item) for name, item in value.items())
    ),
)
JSON_TABLE = Shape(
    f"a table of values that JSON can hold (no dates, at most {_DEEPEST} levels)",
    {"type": "object"},
    lambda value: isinstance(value, dict) and _is_json(value),
)
