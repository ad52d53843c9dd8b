"""The files that a server has asked to hear about."""

from dataclasses import dataclass
from typing import Any

from lspdeck.client.uris import to_path
from lspdeck.workspace.globs import matches_glob

CHANGE_TYPES = {"created": 1, "modified": 2, "deleted": 3}
_KIND_BITS = {"created": 1, "modified": 2, "deleted": 4}


@dataclass(frozen=True, slots=True)
class Interest:
    base: str
    glob: str
    kinds: int

    def wants(self, path: str, change: str) -> bool:
        if not self.kinds & _KIND_BITS[change] or not path.startswith(self.base):
            return False
        return matches_glob(self.glob, path[len(self.base) :])


def parse_watchers(options: dict[str, Any]) -> list[Interest]:
    watchers = []
    for watcher in options.get("watchers") or ():
        pattern, kinds = watcher["globPattern"], watcher.get("kind") or 7
        if isinstance(pattern, str):
            watchers.append(Interest("", pattern if pattern.startswith("/") else "**/" + pattern, kinds))
        else:
            base = pattern["baseUri"]
            folder = to_path(base if isinstance(base, str) else base["uri"])
            watchers.append(Interest(folder.rstrip("/") + "/", pattern["pattern"], kinds))
    return watchers
