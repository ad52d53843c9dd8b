"""The folder that a server runs from: found by its markers, then adjusted to how the project is built."""

import os
import re
from collections.abc import Callable
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from lspdeck.model.server import ServerSpec
from lspdeck.routing.facts import Facts, remembered
from lspdeck.routing.project import (
    has_marker,
    nearest_virtualenv,
    read_manifest,
    read_project_file,
    read_toml,
)
from lspdeck.workspace.paths import is_inside, shown_path

_PACKAGE_FOLDERS = ("/node_modules/", "/site-packages/")


class Root(NamedTuple):
    folder: str
    marker: str | None
    """The path of the marker that was found; None when the server serves without one."""


def routing_folder(facts: Facts, path: str) -> str:
    """Where the search for a file's markers starts. Libraries belong to the project that uses them."""
    if not is_inside(path, facts.workspace):
        return facts.workspace
    for name in _PACKAGE_FOLDERS:
        if (start := path.find(name, len(facts.workspace))) >= 0:
            return path[:start]
    return facts.workspace if path == facts.workspace else os.path.dirname(path)


@remembered
def find_root(facts: Facts, server_id: str, folder: str) -> Root | None:
    """The root for the files of a folder; None when a strict server finds no marker."""
    spec = facts.settings.servers[server_id]
    marked = _marked(facts, server_id, facts.workspace) or _nearest_marked(facts, server_id, folder)
    if marked is None and spec.strict and spec.root_markers:
        return None
    root = marked or Root(facts.workspace, None)
    return Root(_adjust(facts, spec, root.folder, folder), root.marker)


@remembered
def _marked(facts: Facts, server_id: str, folder: str) -> Root | None:
    for marker in facts.settings.servers[server_id].root_markers:
        if has_marker(facts, folder, marker):
            return Root(folder, os.path.join(folder, marker))
    return None


def _nearest_marked(facts: Facts, server_id: str, folder: str) -> Root | None:
    return next(filter(None, (_marked(facts, server_id, above) for above in facts.upward(folder))), None)


def _adjust(facts: Facts, spec: ServerSpec, root: str, folder: str) -> str:
    if spec.toolchain == "python":
        virtualenv = nearest_virtualenv(facts, folder)
        return max(root, os.path.dirname(virtualenv), key=len) if virtualenv else root
    if root == facts.workspace or spec.toolchain is None:
        return root
    return _shared_root(facts, spec.toolchain, root)


@remembered
def _shared_root(facts: Facts, toolchain: str, root: str) -> str:
    """The Cargo, Go or npm workspace that a project is a member of; else the project itself."""
    has_member = _MEMBERSHIP.get(toolchain, _npm_has_member)
    return next((above for above in facts.upward(root) if has_member(above, shown_path(root, above))), root)


def _cargo_has_member(folder: str, member: str) -> bool:
    # Cargo refuses a crate below a workspace that neither lists nor excludes it, so `members` adds nothing.
    workspace = read_toml(f"{folder}/Cargo.toml").get("workspace")
    return isinstance(workspace, dict) and not _matches(member, workspace.get("exclude"))


def _go_has_member(folder: str, member: str) -> bool:
    words = re.findall(r'//.*|"([^"\n]*)"|([^\s()"]+)', read_project_file(f"{folder}/go.work"))
    return member in (os.path.normpath(quoted or bare) for quoted, bare in words if quoted or bare)


def _npm_has_member(folder: str, member: str) -> bool:
    listed = read_manifest(f"{folder}/package.json").get("workspaces")
    patterns = listed.get("packages") if isinstance(listed, dict) else listed
    if not isinstance(patterns, list):
        pnpm = read_project_file(f"{folder}/pnpm-workspace.yaml")
        patterns = re.findall(r"""^[ \t]*-[ \t]*["']?([^"'\s#]+)""", pnpm, re.MULTILINE)
    excluded = [pattern[1:] for pattern in patterns if str(pattern).startswith("!")]
    return _matches(member, patterns) and not _matches(member, excluded)


def _matches(member: str, patterns: Any) -> bool:
    """Whether a relative path is, or lies below, a folder that one of the globs names."""
    globs = [os.path.normpath(str(pattern)) for pattern in patterns] if isinstance(patterns, list) else []
    return any(fnmatchcase(f"{member}/", f"{glob}/*") for glob in globs)


_MEMBERSHIP: dict[str, Callable[[str, str], bool]] = {"rust": _cargo_has_member, "go": _go_has_member}
