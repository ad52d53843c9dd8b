"""What is known of one folder of the workspace, and which folders are entered."""

import os
from collections.abc import Iterator, Set
from dataclasses import dataclass, field, replace

from lspdeck.config.checkouts import is_worktree, repository_top
from lspdeck.workspace.ignore import BUILD_OUTPUT, NEVER_ENTERED, Rules, repository_rules
from lspdeck.workspace.packages import ENVIRONMENT_MARKERS
from lspdeck.workspace.paths import is_inside
from lspdeck.workspace.stamps import Stamp
from lspdeck.workspace.watches import Watch

_FOREIGN_MARKERS = ENVIRONMENT_MARKERS | {"CACHEDIR.TAG"}
MARKERS = _FOREIGN_MARKERS | {".git", ".gitignore"}
"""Entries that change how the rest of their folder is treated."""


@dataclass(slots=True, eq=False)
class Folder:
    path: str
    zone: str = ""
    """The ignored or linked folder that this one is or lies in. Empty among the project's own files."""
    linked: bool = False
    """It is reached through a symbolic link."""
    inherited: Rules = field(default_factory=Rules)
    rules: Rules = field(default_factory=Rules)
    inode: int | None = None
    watch: Watch | None = None
    foreign: bool = False
    """A virtualenv, a cache or another worktree, of which only the markers are followed."""
    whole: bool = True
    """False when some entries were left out for a limit."""
    files: dict[str, Stamp] = field(default_factory=dict)
    children: dict[str, "Folder"] = field(default_factory=dict)
    links: set[str] = field(default_factory=set)
    listed: list[str] | None = None
    """Its files that are not ignored, until one comes or goes."""

    def path_of(self, name: str) -> str:
        return f"{self.path}/{name}" if self.path != "/" else f"/{name}"

    def target_of(self, name: str) -> str:
        """Where a link leads; `/`, which is never followed, when the link goes away meanwhile."""
        try:
            return os.path.realpath(self.path_of(name))
        except OSError:
            return "/"

    def knows(self, name: str) -> bool:
        return name in self.files or name in self.children or name in self.links

    def rules_given(self, names: Set[str]) -> Rules:
        if self.zone:
            return Rules()
        rules = self.inherited.within(self.path)
        if ".git" in names:
            rules = replace(repository_rules(self.path), tracked=rules.tracked)
        return rules.adding(self.path) if ".gitignore" in names else rules

    def is_foreign_given(self, names: Set[str]) -> bool:
        return not _FOREIGN_MARKERS.isdisjoint(names) or (".git" in names and self._is_nested_worktree())

    def zone_of(self, name: str, is_link: bool) -> str | None:
        """The zone of a subfolder, or None when it is not to be entered."""
        path = self.path_of(name)
        if name in NEVER_ENTERED:
            return None
        # Following at most one link, and none that leads upward, rules out loops.
        if is_link and (self.linked or is_inside(self.path, self.target_of(name))):
            return None
        if not (self.zone or is_link or self.rules.ignores(path, is_folder=True)):
            return ""
        return self.zone or (None if BUILD_OUTPUT.fullmatch(name) else path)

    def own_files(self) -> Iterator[str]:
        """The files here and below that are neither ignored nor links."""
        pending = [self]
        while pending:
            folder = pending.pop()
            if folder.listed is None:
                paths = map(folder.path_of, sorted(folder.files.keys() - folder.links))
                folder.listed = [path for path in paths if not folder.rules.ignores(path)]
            yield from folder.listed
            pending.extend(child for child in folder.children.values() if not child.zone)

    def _is_nested_worktree(self) -> bool:
        return is_worktree(self.path) and repository_top(os.path.dirname(self.path)) is not None
