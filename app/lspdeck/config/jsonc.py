"""JSON as editors and agents save it, with comments and trailing commas."""

import json
import re
from typing import Any

from lspdeck.model.errors import Invalid

# Strings are matched only to be skipped. An unclosed string or comment matches to its end, to be read once.
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENT = re.compile(_STRING + r"|(//[^\r\n]*|/\*[\s\S]*?\*/)|/\*[\s\S]*")
_TRAILING_COMMA = re.compile(_STRING + r"|(,)(?=\s*[\]}])")


def parse_json(text: str, shown: str) -> Any:
    """Raises Invalid, calling the file `shown`."""
    try:
        return json.loads(_TRAILING_COMMA.sub(_blank, blank_comments(text)))
    except ValueError as error:
        raise Invalid(f"{shown} is not valid JSON: {error}") from None
    except RecursionError:
        raise Invalid(f"{shown} is nested too deeply") from None


def blank_comments(text: str) -> str:
    """The text with spaces for its comments, so that every offset and line number stays as it was."""
    return _COMMENT.sub(_blank, text)


def _blank(match: re.Match[str]) -> str:
    return re.sub(r"[^\r\n]", " ", match[0]) if match[1] else match[0]
