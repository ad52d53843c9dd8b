"""The latest diagnostics that a server has pushed for each file."""

import os
import time
from dataclasses import dataclass
from typing import Any

from lspdeck.client.uris import to_path

_MOST_FILES = 20_000


@dataclass(frozen=True, slots=True)
class Push:
    items: list[dict[str, Any]]
    version: int | None
    at: float


class Pushes:
    def __init__(self) -> None:
        self.latest: dict[str, Push] = {}
        self.are_versioned = False

    def receive(self, params: dict[str, Any]) -> None:
        path, version = os.path.normpath(to_path(params["uri"])), params.get("version")
        self.are_versioned |= version is not None
        self.latest.pop(path, None)
        self.latest[path] = Push(params.get("diagnostics") or [], version, time.monotonic())
        if len(self.latest) > _MOST_FILES:
            del self.latest[next(iter(self.latest))]
