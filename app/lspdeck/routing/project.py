"""What a project holds: markers, virtualenvs and Node packages. Everything here only reads."""

import os
from fnmatch import filter as matching_names
from typing import Any, NamedTuple

from lspdeck.config.files import parse_toml, read_text
from lspdeck.config.jsonc import parse_json
from lspdeck.config.workspace import ancestors
from lspdeck.model.errors import Invalid
from lspdeck.routing.facts import Facts, remembered

YARN_SDK = ".yarn/sdks/typescript"

VIRTUALENV_NAMES = (".venv", "venv", "env", ".env")


class Package(NamedTuple):
    """An installed Node package."""

    folder: str
    version: str

    @property
    def major(self) -> int:
        digits = self.version.partition(".")[0]
        return int(digits) if digits.isdecimal() and len(digits) < 9 else 0


def exists(path: str) -> bool:
    # Several times faster than os.path.exists for a missing file, since it raises nothing.
    return os.access(path, os.F_OK)


@remembered
def has_marker(facts: Facts, folder: str, marker: str) -> bool:
    if "*" not in marker:
        return exists(f"{folder}/{marker}")
    below, pattern = os.path.split(marker)
    return bool(matching_names(names_in(facts, os.path.join(folder, below)), pattern))


@remembered
def names_in(facts: Facts, folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


@remembered
def nearest_virtualenv(facts: Facts, folder: str) -> str | None:
    for name in VIRTUALENV_NAMES:
        if exists(f"{folder}/{name}/pyvenv.cfg"):
            return os.path.join(folder, name)
    above = facts.upward(folder)[1:]
    return nearest_virtualenv(facts, above[0]) if above else None


@remembered
def yarn_pnp_root(facts: Facts, root: str) -> str | None:
    return next((folder for folder in facts.upward(root) if exists(f"{folder}/.pnp.cjs")), None)


@remembered
def project_typescript(facts: Facts, root: str) -> Package | None:
    """The TypeScript that the project installed: Yarn's SDK under Plug'n'Play, else the nearest."""
    if (pnp_root := yarn_pnp_root(facts, root)) and (sdk := read_package(f"{pnp_root}/{YARN_SDK}")):
        return sdk
    found = (read_package(f"{folder}/node_modules/typescript") for folder in facts.upward(root))
    return next(filter(None, found), None)


def package_beside(program: str, name: str) -> Package | None:
    """The package that Node would give this program, or this other package, for `require(name)`."""
    for folder in ancestors(os.path.realpath(program)) if os.path.isabs(program) else ():
        if package := read_package(os.path.join(folder, "node_modules", name)):
            return package
    return None


def read_package(folder: str) -> Package | None:
    version = read_manifest(f"{folder}/package.json").get("version")
    return Package(folder, version) if isinstance(version, str) else None


def read_manifest(path: str) -> dict[str, Any]:
    """A project's JSON file; empty when it is missing or broken, which is for its own tools to report."""
    text = read_project_file(path)
    try:
        manifest = parse_json(text, path) if text else {}
    except Invalid:
        return {}
    return manifest if isinstance(manifest, dict) else {}


def read_toml(path: str) -> dict[str, Any]:
    text = read_project_file(path)
    try:
        return parse_toml(text, path) if text else {}
    except Invalid:
        return {}


def read_project_file(path: str) -> str:
    try:
        return read_text(path) or ""
    except Invalid:
        return ""
