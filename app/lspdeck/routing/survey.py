"""A bounded look at the workspace: which folders hold which names, and which file types occur."""

import os
from collections import deque
from fnmatch import filter as matching_names
from typing import NamedTuple

from lspdeck.routing.facts import Facts, remembered
from lspdeck.routing.project import has_marker

_MARKER_DEPTH = 2
_MARKER_FOLDERS = 2000
_FURTHER_FOLDERS = 200
_FURTHER_ENTRIES = 5000
_MOST_ENTRIES = 50_000
_SKIPPED = {"node_modules", "__pycache__", "site-packages", "venv", "target", "dist", "vendor"}


class Survey(NamedTuple):
    folders_by_name: dict[str, list[str]]
    """For each name within reach of the markers, the folders that hold it, shallowest first."""
    samples: dict[str, str]
    """One file for each extension, or for each name that has none."""


@remembered
def survey(facts: Facts) -> Survey:
    found = Survey({}, {})
    waiting = deque([(facts.workspace, 0)])
    folders = entries = 0
    while waiting and entries < _MOST_ENTRIES:
        folder, depth = waiting.popleft()
        near = depth <= _MARKER_DEPTH
        if folders >= _MARKER_FOLDERS or (
            not near and (folders >= _FURTHER_FOLDERS or entries >= _FURTHER_ENTRIES)
        ):
            break
        folders += 1
        below = []
        try:
            with os.scandir(folder) as listing:
                for entry in listing:
                    name = entry.name
                    if near:
                        found.folders_by_name.setdefault(name, []).append(folder)
                    if not entry.is_dir(follow_symlinks=False):
                        found.samples.setdefault(name.rpartition(".")[2], entry.path)
                    elif name not in _SKIPPED and (name[0] != "." or name == ".github"):
                        below.append(entry.path)
                    if (entries := entries + 1) >= _MOST_ENTRIES:
                        break
        except OSError:
            continue
        waiting.extend((path, depth + 1) for path in sorted(below))
    return found


def marked_folders(facts: Facts, marker: str) -> list[str]:
    """The folders that hold a marker, down to two levels beneath the workspace."""
    index = survey(facts).folders_by_name
    first = marker.partition("/")[0]
    names = sorted(matching_names(index, first)) if "*" in first else [first]
    folders = dict.fromkeys(folder for name in names for folder in index.get(name, ()))
    return [folder for folder in folders if has_marker(facts, folder, marker)]
