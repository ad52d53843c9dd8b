"""A bounded look at the workspace: which folders hold which names, and which file types occur."""

import os
import time
from collections import deque
from fnmatch import filter as matching_names
from itertools import islice

from lspdeck.routing.facts import Facts, remembered
from lspdeck.routing.project import has_marker

_MARKER_DEPTH = 2
# Budgets are in names read. Opening a folder costs as much as reading this many.
_FOLDER_COST = 8
_NAMES_PER_FOLDER = 2000
_BUDGET_FOR_MARKERS = 12_000
_BUDGET_FOR_FILE_TYPES = 4000
_COARSEST_CLOCK_SECS = 3
_SKIPPED = {"node_modules", "__pycache__", "site-packages", "venv", "target", "dist", "vendor"}


class Survey:
    def __init__(self, workspace: str) -> None:
        self.folders_by_name: dict[str, list[str]] = {}
        """For each name within reach of the markers, the folders that hold it, shallowest first."""
        self.crowded: list[str] = []
        """Folders within that reach whose names were not all read."""
        self.samples: dict[str, str] = {}
        """One file for each extension, or for each name that has none."""
        self.cut_short = False
        """Whether folders within reach of the markers were left unread."""
        self._spent = 0
        self._began = time.time()
        self._folders: list[str] = []
        waiting = deque([(workspace, 0)])
        while waiting:
            folder, depth = waiting.popleft()
            near = depth <= _MARKER_DEPTH
            if self._spent >= (_BUDGET_FOR_MARKERS if near else _BUDGET_FOR_FILE_TYPES):
                self.cut_short = near
                break
            waiting.extend((below, depth + 1) for below in sorted(self._read(folder, near)))

    def still_holds(self) -> bool:
        """A name that comes or goes moves its folder's time, which is a tenth of the cost to read."""
        try:
            return all(
                os.stat(folder).st_ctime < self._began - _COARSEST_CLOCK_SECS for folder in self._folders
            )
        except OSError:
            return False

    def _read(self, folder: str, near: bool) -> list[str]:
        """Take in one folder, and return the folders in it that are worth reading."""
        self._folders.append(folder)
        try:
            with os.scandir(folder) as listing:
                entries = list(islice(listing, _NAMES_PER_FOLDER))
        except OSError:
            return []
        self._spent += _FOLDER_COST + len(entries)
        if near and len(entries) == _NAMES_PER_FOLDER:
            self.crowded.append(folder)
        below = []
        for entry in entries:
            name = entry.name
            if near:
                self.folders_by_name.setdefault(name, []).append(folder)
            if not entry.is_dir(follow_symlinks=False):
                self.samples.setdefault(name.rpartition(".")[2], entry.path)
            elif name not in _SKIPPED and (name[0] != "." or name == ".github"):
                below.append(entry.path)
        return below


_latest: dict[str, Survey] = {}


@remembered
def survey(facts: Facts) -> Survey:
    if not ((found := _latest.get(facts.workspace)) and found.still_holds()):
        found = _latest[facts.workspace] = Survey(facts.workspace)
    return found


@remembered
def marked_folders(facts: Facts, marker: str) -> list[str]:
    """The folders that hold a marker, down to two levels beneath the workspace."""
    found = survey(facts)
    first = marker.partition("/")[0]
    names = sorted(matching_names(found.folders_by_name, first)) if "*" in first else [first]
    folders = [folder for name in names for folder in found.folders_by_name.get(name, ())]
    if "*" not in marker:
        folders += found.crowded
    return [folder for folder in dict.fromkeys(folders) if has_marker(facts, folder, marker)]
