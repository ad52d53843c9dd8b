"""Finding the workspace. A warm command line call imports this module, so it loads next to nothing."""

import os

from lspdeck.model.errors import Invalid

SETTINGS_NAME = ".lspdeck.toml"


def find_workspace(cwd: str, root: str | None = None) -> str:
    """`root`; else the nearest project folder at or above `cwd`, never the home folder; else `cwd`."""
    if root is not None:
        folder = os.path.realpath(os.path.join(cwd, os.path.expanduser(root)))
        if not os.path.isdir(folder):
            raise Invalid(f"{root} is not a folder" if os.path.exists(folder) else f"no such folder: {root}")
        return folder
    cwd = os.path.realpath(cwd)
    for folder in ancestors(cwd):
        marked = os.path.exists(f"{folder}/.git") or os.path.exists(f"{folder}/{SETTINGS_NAME}")
        if marked and folder != home_folder():
            return folder
    return cwd


def home_folder() -> str:
    return os.path.realpath(os.path.expanduser("~"))


def ancestors(folder: str) -> list[str]:
    """An absolute folder and those above it, nearest first."""
    found = [folder]
    while (parent := os.path.dirname(found[-1])) != found[-1]:
        found.append(parent)
    return found
