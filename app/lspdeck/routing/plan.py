"""A launch while it is being put together."""

import os
from typing import Any, NamedTuple

from lspdeck.model.server import Cause, ServerSpec
from lspdeck.routing.facts import Facts

_SEARCH_PATHS = ("PATH", "PYTHONPATH", "NODE_PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "GOPATH")
_ENVIRONMENT_FOLDERS = ("VIRTUAL_ENV", "CONDA_PREFIX")


class Assignment(NamedTuple):
    """A server, the absolute root that it runs from, and its program or TCP address."""

    spec: ServerSpec
    root: str
    binary: str


class Plan:
    """What a toolchain adds to a server's entry. The entry's own values win over these."""

    def __init__(self, facts: Facts, assignment: Assignment) -> None:
        self.spec, self.root, self.binary = assignment
        self.args: list[str] = []
        self.env = dict(facts.environment)
        self.init_options: dict[str, Any] = {}
        self.settings: dict[str, Any] = {}
        self.guards: dict[str, Any] = {}
        """Settings that keep an untrusted workspace from running, over which nothing wins."""
        self.facts: dict[str, str] = {}
        self.stamped = [self.binary]
        """Files whose replacement calls for a restart."""
        self.package_folders: list[str] = []
        self.notes: list[str] = []
        self.obstacle: Cause | None = None
        self.companion: Assignment | None = None


def confine(facts: Facts, env: dict[str, str]) -> dict[str, str]:
    """The environment without the ways in which it would load an untrusted workspace's code."""
    if facts.settings.trusted:
        return env
    # A server that is a Python module would otherwise import from its working folder first.
    confined = env | {"PYTHONSAFEPATH": "1"}
    for name in (*_SEARCH_PATHS, *_ENVIRONMENT_FOLDERS):
        entries = confined.pop(name).split(os.pathsep) if name in confined else []
        if kept := [entry for entry in entries if not facts.is_off_limits(entry)]:
            confined[name] = os.pathsep.join(kept)
    confined.setdefault("PATH", os.defpath)
    return confined
