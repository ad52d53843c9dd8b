"""What routing knows about the machine and the workspace: gathered on demand, and kept for one request."""

import os
from collections.abc import Callable, Mapping, Set
from functools import cached_property
from typing import Any, TypeVar, TypeVarTuple

from lspdeck.config.settings import Settings, SettingsSource
from lspdeck.config.workspace import ancestors, home_folder
from lspdeck.model.server import ServerSpec
from lspdeck.workspace.paths import is_inside, shown_path

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")


class Facts:
    """Made anew for each request, so nothing in it is ever stale.

    `running` maps the ids of servers that are up to their binaries, which count as found even where
    this environment lacks them. `broken` holds pairs of an id and an absolute root.
    """

    def __init__(
        self,
        workspace: str,
        settings: Settings,
        environment: Mapping[str, str],
        running: Mapping[str, str] | None = None,
        broken: Set[tuple[str, str]] = frozenset(),
    ) -> None:
        self.workspace = workspace
        self.settings = settings
        self.environment = environment
        self.running = running or {}
        self.broken = broken
        self.memory: dict[tuple[Any, ...], Any] = {}

    def needs_trust(self, spec: ServerSpec) -> bool:
        return spec.runs_project_code and not self.settings.trusted

    def is_off_limits(self, path: str) -> bool:
        """Whether an untrusted workspace decides what this path holds, directly or through a symlink."""
        if self.settings.trusted:
            return False
        if not os.path.isabs(path):
            return True
        if self._holds_home:
            return False
        return any(is_inside(form(path), self.workspace) for form in (os.path.normpath, os.path.realpath))

    def upward(self, folder: str) -> list[str]:
        """The folder and those above it, as far as the workspace."""
        return [above for above in ancestors(folder) if is_inside(above, self.workspace)]

    def shown(self, path: str) -> str:
        return shown_path(path, self.workspace)

    @cached_property
    def _holds_home(self) -> bool:
        """The home folder is no checkout: the programs that its PATH names are the user's own."""
        return is_inside(home_folder(), self.workspace)


def current_facts(workspace: str) -> Facts:
    """For this process, with no server running. Raises Invalid while the settings cannot be read."""
    return Facts(workspace, SettingsSource(workspace).current(), os.environ)


def remembered(find: Callable[[Facts, *Arguments], Result]) -> Callable[[Facts, *Arguments], Result]:
    """Keep a function's results for as long as the facts that it is given."""

    def recall(facts: Facts, *arguments: *Arguments) -> Result:
        key = (find, *arguments)
        if key not in facts.memory:
            facts.memory[key] = find(facts, *arguments)
        result: Result = facts.memory[key]
        return result

    return recall
