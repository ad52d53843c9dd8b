"""The work that a server says it is doing."""

import re
import time
from collections import Counter
from typing import Any

_MOST_TOKENS = 200


class Work:
    def __init__(self, trouble_pattern: str | None) -> None:
        self._trouble_pattern = trouble_pattern
        self._troubles: dict[str, dict[str, Any]] = {}
        self._active: dict[str, dict[str, Any]] = {}
        self._ended: Counter[str] = Counter()
        self.last_ended_at = 0.0

    def update(self, params: dict[str, Any]) -> None:
        token, value = str(params["token"]), params["value"]
        is_trouble = self._trouble_pattern and re.search(self._trouble_pattern, value.get("title") or "")
        if token in self._troubles and value["kind"] == "end":
            del self._troubles[token]
        elif is_trouble or token in self._troubles:
            self._troubles = {token: self._troubles.get(token, {}) | value}
        elif value["kind"] == "begin" and len(self._active) < _MOST_TOKENS:
            self._active[token] = value
        elif value["kind"] == "report" and token in self._active:
            self._active[token] |= value
        elif value["kind"] == "end" and self._active.pop(token, None):
            self.last_ended_at = time.monotonic()
            if token in self._ended or len(self._ended) < _MOST_TOKENS:
                self._ended[token] += 1

    def is_running(self, prefix: str = "") -> bool:
        return any(token.startswith(prefix) for token in self._active)

    def times_ended(self, prefix: str) -> int:
        return sum(count for token, count in self._ended.items() if token.startswith(prefix))

    def describe(self) -> str | None:
        """The latest piece of work, such as `indexing 12/300 4%`."""
        return next(map(_in_words, reversed(self._active.values())), None)

    @property
    def trouble(self) -> str | None:
        return next(map(_in_words, self._troubles.values()), None)


def _in_words(value: dict[str, Any]) -> str:
    percentage = value.get("percentage")
    parts = (value.get("title"), value.get("message"), None if percentage is None else f"{percentage}%")
    return " ".join(" ".join(str(part) for part in parts if part).split())[:400] or "working"
