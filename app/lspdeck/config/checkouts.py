"""Git repositories and their worktrees, as their files show them. A warm call imports this module."""

import os

from lspdeck.config.files import read_text
from lspdeck.config.workspace import ancestors
from lspdeck.model.errors import Invalid


def repository_top(folder: str) -> str | None:
    return next((above for above in ancestors(folder) if os.path.lexists(f"{above}/.git")), None)


def is_worktree(folder: str) -> bool:
    """A submodule's `.git` is a file too, but points into `modules`."""
    return _is_worktree_entry(_git_folder(folder))


def place_in_main_checkout(workspace: str) -> str | None:
    """For a folder in a git worktree, the same folder in the repository that the worktree belongs to."""
    top = repository_top(workspace)
    if top is None or not _is_worktree_entry(entry := _git_folder(top)):
        return None
    # Anyone can write a .git file that claims a repository, so the repository must point back.
    back = os.path.join(entry, _pointer(f"{entry}/gitdir"))
    if os.path.realpath(os.path.dirname(back)) != top:
        return None
    return os.path.dirname(os.path.dirname(entry)).removesuffix("/.git") + workspace[len(top) :]


def main_checkout(workspace: str) -> str:
    """The top of the repository, which for a git worktree is that of the checkout it belongs to."""
    top = repository_top(workspace) or workspace
    return place_in_main_checkout(top) or top


def _git_folder(top: str) -> str:
    pointer = _pointer(f"{top}/.git").removeprefix("gitdir:").strip()
    return pointer and os.path.realpath(os.path.join(top, pointer))


def _is_worktree_entry(git_folder: str) -> bool:
    return os.path.basename(os.path.dirname(git_folder)) == "worktrees"


def _pointer(path: str) -> str:
    """The path that a file of git's holds; empty when it holds none."""
    try:
        text = (read_text(path) or "").strip()
    except Invalid:
        return ""
    return "" if "\0" in text else text
