"""The files that a server has asked to hear about."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from lspdeck.client.uris import to_path

CHANGE_TYPES = {"created": 1, "modified": 2, "deleted": 3}
_KIND_BITS = {"created": 1, "modified": 2, "deleted": 4}
_GLOB_TOKEN = re.compile(r"\*\*/|\*\*|\[[^\]]+\]|.", re.DOTALL)
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


@dataclass(frozen=True, slots=True)
class Watcher:
    base: str
    glob: str
    kinds: int

    def wants(self, path: str, change: str) -> bool:
        if not self.kinds & _KIND_BITS[change] or not path.startswith(self.base):
            return False
        return matches_glob(self.glob, path[len(self.base) :])


def parse_watchers(options: dict[str, Any]) -> list[Watcher]:
    watchers = []
    for watcher in options.get("watchers") or ():
        pattern, kinds = watcher["globPattern"], watcher.get("kind") or 7
        if isinstance(pattern, str):
            watchers.append(Watcher("", pattern if pattern.startswith("/") else "**/" + pattern, kinds))
        else:
            base = pattern["baseUri"]
            folder = to_path(base if isinstance(base, str) else base["uri"])
            watchers.append(Watcher(folder.rstrip("/") + "/", pattern["pattern"], kinds))
    return watchers


def matches_glob(glob: str, path: str) -> bool:
    # Servers put their root into globs unescaped, so a bracket in a folder's name must match itself too.
    folder, wildcard, rest = glob.partition("/*")
    if wildcard and path.startswith(folder + "/"):
        glob, path = "*" + rest, path[len(folder) + 1 :]
    return glob == path or _compile(glob).fullmatch(path) is not None


@lru_cache(maxsize=1024)
def _compile(glob: str) -> re.Pattern[str]:
    """The protocol's glob syntax, whose braces and `**` fnmatch lacks."""
    parts, depth = [], 0
    for token in _GLOB_TOKEN.findall(glob):
        if token == "{":
            depth += 1
            parts.append("(?:")
        elif depth and token in ",}":
            depth -= token == "}"
            parts.append("|" if token == "," else ")")
        elif len(token) > 2 and token.startswith("["):
            parts.append(token.replace("[!", "[^", 1))
        else:
            parts.append(_WILDCARDS.get(token) or re.escape(token))
    try:
        return re.compile("".join(parts), re.DOTALL)
    except re.error:
        # Hearing of too many files is harmless; hearing of too few leaves the server stale.
        return re.compile(".*", re.DOTALL)
