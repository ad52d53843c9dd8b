"""Paths as callers write them and as answers print them."""

import os


def is_inside(path: str, folder: str) -> bool:
    """Whether an absolute, normalised path is the folder or lies below it."""
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def shown_path(path: str, workspace: str) -> str:
    """Relative to the workspace, and absolute outside it."""
    if not is_inside(path, workspace):
        return path
    return path[len(workspace) :].lstrip("/") or "."


def resolve_path(written: str, workspace: str, cwd: str | None = None) -> str:
    """The real path of a file that a caller named, from its own folder or else from the workspace."""
    from_workspace = os.path.join(workspace, written)
    from_caller = os.path.join(cwd, written) if cwd and is_inside(cwd, workspace) else from_workspace
    only_in_workspace = not os.path.lexists(from_caller) and os.path.lexists(from_workspace)
    return os.path.realpath(from_workspace if only_in_workspace else from_caller)


def stamp_of(path: str) -> tuple[int, ...]:
    """Changes when the file is written or replaced, or its permissions change. Empty when it is not there."""
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return ()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_mode
