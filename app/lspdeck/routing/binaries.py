"""Finding a server's program: a configured path, the project's own, PATH, managed installs, our own."""

import os
import site
import sys
from collections.abc import Iterator
from typing import NamedTuple

from lspdeck.model.errors import TRUST_CURE
from lspdeck.model.server import ServerSpec
from lspdeck.routing.facts import Facts, remembered
from lspdeck.routing.project import (
    exists,
    nearest_virtualenv,
    package_beside,
    project_typescript,
    yarn_pnp_root,
)
from lspdeck.state.folders import managed_prefix

FIRST_NATIVE_TYPESCRIPT = 7


class Located(NamedTuple):
    path: str | None
    passed_over: str | None = None
    """A program that would have been taken in a trusted workspace."""
    unusable: str | None = None
    """Why a program that is there does not count."""


def binary_of(facts: Facts, spec: ServerSpec, root: str) -> str | None:
    """The program to start for this root, or a TCP server's address."""
    return locate(facts, spec.id, root).path


@remembered
def locate(facts: Facts, server_id: str, root: str) -> Located:
    spec = facts.settings.servers[server_id]
    if spec.tcp:
        return Located(spec.tcp)
    if is_ruled_out(facts, spec, root):
        return Located(None, unusable=f"the project's TypeScript is older than {FIRST_NATIVE_TYPESCRIPT}")
    passed_over = unusable = None
    for path, allowed in _places(facts, spec, root):
        if spec.toolchain == "typescript-native" and not _is_native_typescript(path):
            unusable = unusable or f"{facts.shown(path)} is older than TypeScript {FIRST_NATIVE_TYPESCRIPT}"
        elif not allowed:
            passed_over = passed_over or path
        # A configured path is taken as it is, so that starting it reports what is wrong with it.
        elif "/" in spec.command or os.access(path, os.X_OK):
            return Located(path, None if passed_over == path else passed_over)
        else:
            unusable = unusable or f"{facts.shown(path)} has no execute permission"
    return Located(None, passed_over, unusable)


def is_ruled_out(facts: Facts, spec: ServerSpec, root: str) -> bool:
    """TypeScript's native server would not answer as the project's older compiler does."""
    if spec.toolchain != "typescript-native":
        return False
    own = project_typescript(facts, root)
    return own.major < FIRST_NATIVE_TYPESCRIPT if own else yarn_pnp_root(facts, root) is not None


def shown_command(spec: ServerSpec, binary: str | None) -> str:
    """The configured command, or the alternative name that it was found under."""
    name = os.path.basename(binary or "")
    return spec.tcp or (name if name in spec.alternative_commands else spec.command)


def passed_over_note(facts: Facts, path: str) -> str:
    return f"{facts.shown(path)} is passed over because the workspace is not trusted; {TRUST_CURE}"


def why_not_found(facts: Facts, spec: ServerSpec, root: str) -> str:
    located = locate(facts, spec.id, root)
    if located.passed_over:
        return passed_over_note(facts, located.passed_over)
    if located.unusable:
        return located.unusable
    others = f" (nor {', '.join(spec.alternative_commands)})" if spec.alternative_commands else ""
    return f"command {spec.command} not found{'' if '/' in spec.command else ' on PATH'}{others}"


def on_path(facts: Facts, name: str) -> str | None:
    """A helper program that may be run, such as an interpreter."""
    found = _files([folder for folder in _path_entries(facts) if os.path.isabs(folder)], (name,))
    return next((path for path in found if os.access(path, os.X_OK) and not facts.is_off_limits(path)), None)


def _places(facts: Facts, spec: ServerSpec, root: str) -> Iterator[tuple[str, bool]]:
    """The files of the right name, best first, each with whether trust allows it to run."""
    trusted = facts.settings.trusted
    if "/" in spec.command:
        configured = os.path.expanduser(spec.command)
        if os.path.isfile(path := os.path.normpath(os.path.join(facts.workspace, configured))):
            yield path, not facts.is_off_limits(configured)
        return
    names = (spec.command, *spec.alternative_commands)
    for path in _files(_project_folders(facts, root), names):
        yield path, trusted
    for entry in spec.env["PATH"].split(os.pathsep) if "PATH" in spec.env else _path_entries(facts):
        for path in _files([entry if entry.startswith("/") else os.path.join(root, entry)], names):
            yield os.path.normpath(path), trusted or (entry.startswith("/") and not facts.is_off_limits(path))
    managed = [f"{managed_prefix(owner)}/bin" for owner in (spec.id, spec.extends) if owner]
    for path in _files([*managed, *_OWN_FOLDERS], names):
        yield path, True
    running = facts.running.get(spec.id, "")
    if os.path.basename(running) in names and exists(running):
        yield running, not facts.is_off_limits(running)


def _files(folders: list[str], names: tuple[str, ...]) -> list[str]:
    paths = [f"{folder}/{name}" for folder in folders for name in names]
    return [path for path in paths if exists(path) and os.path.isfile(path)]


@remembered
def _path_entries(facts: Facts) -> list[str]:
    return facts.environment.get("PATH", os.defpath).split(os.pathsep)


@remembered
def _project_folders(facts: Facts, root: str) -> list[str]:
    folders = [f"{folder}/node_modules/.bin" for folder in facts.upward(root)]
    if virtualenv := nearest_virtualenv(facts, root):
        folders.append(f"{virtualenv}/bin")
    return [folder for folder in folders if exists(folder)]


def _is_native_typescript(program: str) -> bool:
    package = package_beside(program, "typescript")
    return package is not None and package.major >= FIRST_NATIVE_TYPESCRIPT


# The environment that lspdeck itself runs from is trusted wherever it lies.
_OWN_FOLDERS = [os.path.dirname(sys.executable)]
if site.USER_SITE and __file__.startswith(site.USER_SITE):
    _OWN_FOLDERS.append(f"{site.USER_BASE}/bin")
