"""The work that a server says it is doing."""

import time
from collections import Counter
from typing import Any

_MOST_TOKENS = 200


class Work:
    def __init__(self) -> None:
        self._active: dict[str, dict[str, Any]] = {}
        self._ended: Counter[str] = Counter()
        self.last_ended_at = 0.0

    def update(self, params: dict[str, Any]) -> None:
        token, value = str(params["token"]), params["value"]
        if value["kind"] == "begin" and len(self._active) < _MOST_TOKENS:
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
        for value in reversed(self._active.values()):
            percentage = value.get("percentage")
            parts = (
                value.get("title"),
                value.get("message"),
                None if percentage is None else f"{percentage}%",
            )
            return " ".join(str(part) for part in parts if part)[:200] or "working"
        return None
