"""Earlier versions of files, from git. A checkout's settings can name programs to run, and none is run.

Every function blocks. Paths are absolute, and only those inside the workspace count.
"""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import PurePath

from lspdeck.config.checkouts import repository_top
from lspdeck.config.workspace import home_folder
from lspdeck.model.errors import Failed
from lspdeck.model.limits import SOURCE_FILE_BYTES
from lspdeck.workspace.paths import is_inside, shown_path

_TIMEOUT_SECS = 20
_SAFE_SETTINGS = ("core.fsmonitor=", "core.hooksPath=/dev/null", "safe.bareRepository=explicit")
_SAFE_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    # A partial clone would fetch the objects that it lacks.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
}


def head(workspace: str) -> str | None:
    """The current commit; None without git, a repository or a first commit."""
    try:
        return _git(workspace, "rev-parse", "--verify", "HEAD^{commit}").decode().strip()
    except Failed:
        return None


def differing(workspace: str, commit: str) -> set[str]:
    """The files that may differ from the commit: modified, deleted, or untracked and not ignored."""
    staged = ("diff-index", "--cached", "--name-only", "--relative", "--no-renames", "-z", commit, "--")
    unstaged = ("ls-files", "--modified", "--others", "--exclude-standard", "-z")
    names = _git(workspace, *staged) + _git(workspace, *unstaged, settings=_without_filters(workspace))
    # A nested repository is listed as a folder.
    paths = {os.path.join(workspace, name) for name in _split(names) if not name.endswith("/")}
    for folder, its_commit in _submodules(workspace, commit).items():
        paths = (paths - {folder}) | differing(folder, its_commit)
    return paths


def tracked_though_ignored(workspace: str) -> frozenset[str]:
    """The files that were added in spite of an ignore rule, with the folders that lead to them."""
    try:
        names = _split(_git(workspace, "ls-files", "--cached", "--ignored", "--exclude-standard", "-z"))
    except Failed:
        return frozenset()
    # A hidden file is there only to keep an ignored folder in the repository.
    paths = [PurePath(name) for name in names if not os.path.basename(name).startswith(".")]
    return frozenset(os.path.join(workspace, step) for path in paths for step in (path, *path.parents[:-1]))


def read(workspace: str, commit: str, paths: Iterable[str]) -> dict[str, bytes | None]:
    """Each file as the commit has it; None where it has no such file, or one over the size limit."""
    contents: dict[str, bytes | None] = dict.fromkeys(paths)
    asked = [path for path in contents if is_inside(path, workspace) and "\n" not in path]
    if not asked:
        return contents
    questions = b"".join(os.fsencode(f"{commit}:./{shown_path(path, workspace)}\n") for path in asked)
    replies = _git(workspace, "cat-file", "--batch-check", stdin=questions).split(b"\n")
    blobs = {}
    for path, reply in zip(asked, replies, strict=False):
        blob = re.fullmatch(rb"(\w+) blob (\d+)", reply)
        if blob and int(blob[2]) <= SOURCE_FILE_BYTES:
            blobs[path] = blob[1], int(blob[2])
    stream = _git(
        workspace, "cat-file", "--batch", stdin=b"".join(name + b"\n" for name, _ in blobs.values())
    )
    end = -1
    for path, (_, length) in blobs.items():
        start = stream.index(b"\n", end + 1) + 1
        end = start + length
        contents[path] = stream[start:end]
    for folder, its_commit in _submodules(workspace, commit).items():
        contents |= read(folder, its_commit, (path for path in asked if is_inside(path, folder)))
    return contents


def _submodules(workspace: str, commit: str) -> dict[str, str]:
    """The submodules that are checked out, each with the commit that this commit records for it."""
    if not os.path.exists(os.path.join(repository_top(workspace) or workspace, ".gitmodules")):
        return {}
    found = {}
    for entry in _split(_git(workspace, "ls-tree", "-r", "-d", "-z", commit)):
        details, _, name = entry.partition("\t")
        _, kind, its_commit = details.split()
        folder = os.path.join(workspace, name)
        is_below = os.path.realpath(folder) == folder != workspace
        if kind == "commit" and is_below and os.path.exists(os.path.join(folder, ".git")):
            found[folder] = its_commit
    return found


def _without_filters(workspace: str) -> list[str]:
    """Settings that switch off every filter, which git would run to compare a file's content."""
    keys = _split(_git(workspace, "config", "--list", "--name-only", "-z"))
    filters = [key for key in keys if key.startswith("filter.")]
    if any("=" in key for key in filters):
        raise Failed("git has a filter with `=` in its name, which cannot be switched off")
    return [f"{key}=" for key in filters]


def _split(output: bytes) -> list[str]:
    return os.fsdecode(output).split("\0")[:-1]


def _git(workspace: str, *arguments: str, stdin: bytes = b"", settings: Iterable[str] = ()) -> bytes:
    top = repository_top(workspace)
    if top is None:
        raise Failed("the workspace is not in a git repository")
    # A home folder can be a repository, and the programs in it are still the user's own.
    checkout = workspace if top == home_folder() else top
    search_path = os.pathsep.join(
        folder
        for folder in os.get_exec_path()
        if os.path.isabs(folder) and not is_inside(os.path.realpath(folder), checkout)
    )
    program = shutil.which("git", path=search_path)
    if program is None:
        raise Failed("git is not installed")
    options = [word for setting in (*_SAFE_SETTINGS, *settings) for word in ("-c", setting)]
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    try:
        finished = subprocess.run(
            [program, *options, *arguments],
            cwd=workspace,
            env={**inherited, **_SAFE_ENVIRONMENT, "PATH": search_path},
            input=stdin,
            capture_output=True,
            timeout=_TIMEOUT_SECS,
        )
    except subprocess.TimeoutExpired:
        raise Failed(f"git {arguments[0]} did not finish in {_TIMEOUT_SECS} s") from None
    except OSError as error:
        raise Failed(f"cannot run git: {error.strerror}") from None
    if finished.returncode:
        raise Failed(f"git {arguments[0]} failed: {finished.stderr.decode(errors='replace').strip()}")
    return finished.stdout
