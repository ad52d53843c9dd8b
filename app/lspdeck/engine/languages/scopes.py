"""Which files a server searches unasked. Project settings often leave out tests, scripts or other packages.

A scope names the project that a file surely belongs to, or None. Erring towards None only costs time.
"""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from lspdeck.config.files import parse_toml
from lspdeck.config.jsonc import parse_json
from lspdeck.model.errors import Invalid
from lspdeck.model.nested import lookup
from lspdeck.model.server import ServerSpec
from lspdeck.routing.facts import Facts, remembered
from lspdeck.routing.plan import Assignment
from lspdeck.routing.project import exists, read_manifest, read_project_file
from lspdeck.workspace.globs import matches_glob
from lspdeck.workspace.paths import shown_path
from lspdeck.workspace.text import read_bytes

_TYPESCRIPT = (".ts", ".tsx", ".mts", ".cts")
_TY_EXCLUSIONS = re.compile(r"(^|/)(dist|\.?venv|_build|buck-out|__pypackages__|node_modules|\.[nt]ox)/")
_HEADERS = (".h", ".hpp", ".hxx")


def project_of(facts: Facts, assignment: Assignment, path: str) -> str | None:
    scope = _SCOPES.get(assignment.spec.project_scope or "")
    return scope(facts, assignment.root, path) if scope else assignment.root


def is_left_unchecked(facts: Facts, assignment: Assignment, path: str) -> bool:
    """Whether the project's settings make the server call the file clean, whatever it holds."""
    relative = shown_path(path, assignment.root)
    if assignment.spec.project_scope == "pyright":
        return any(
            _covers(glob, relative) for glob in _texts(_pyright_rules(facts, assignment.root).get("ignore"))
        )
    return assignment.spec.project_scope == "ty" and not _ty_takes(facts, assignment.root, relative)


def searches_open_files(spec: ServerSpec) -> bool:
    """Whether opening a stray brings it into a search. Otherwise the question must be asked from within it.

    ty never looks past its project, and clangd may guess another language for each file that it has no
    command for, which makes one function two symbols.
    """
    return spec.project_scope not in ("ty", "clangd")


def _pyright(facts: Facts, root: str, path: str) -> str | None:
    rules = _pyright_rules(facts, root)
    return root if "extends" not in rules and _is_included(rules, shown_path(path, root)) else None


@remembered
def _pyright_rules(facts: Facts, root: str) -> dict[str, Any]:
    if exists(f"{root}/pyrightconfig.json"):
        return read_manifest(f"{root}/pyrightconfig.json")
    return _table(facts, f"{root}/pyproject.toml", "tool.basedpyright") or _table(
        facts, f"{root}/pyproject.toml", "tool.pyright"
    )


def _ty(facts: Facts, root: str, path: str) -> str | None:
    relative = shown_path(path, root)
    return root if _ty_takes(facts, root, relative) and not _is_hidden(relative) else None


def _ty_takes(facts: Facts, root: str, relative: str) -> bool:
    rules = _table(facts, f"{root}/ty.toml", "src") or _table(facts, f"{root}/pyproject.toml", "tool.ty.src")
    return _is_listed(rules, relative) and not _TY_EXCLUSIONS.search(relative)


def _tsconfig(facts: Facts, root: str, path: str) -> str | None:
    config = _nearest_config(facts, os.path.dirname(path))
    if config is None:
        return None
    rules = _config_rules(facts, config)
    takes_scripts = config.endswith("jsconfig.json") or rules.get("allowJs") or rules.get("checkJs")
    is_type_taken = path.endswith(_TYPESCRIPT) or takes_scripts
    return (
        config if is_type_taken and _is_included(rules, shown_path(path, os.path.dirname(config))) else None
    )


@remembered
def _nearest_config(facts: Facts, folder: str) -> str | None:
    candidates = (
        f"{above}/{name}" for above in facts.upward(folder) for name in ("tsconfig.json", "jsconfig.json")
    )
    return next(filter(exists, candidates), None)


@remembered
def _config_rules(facts: Facts, config: str) -> dict[str, Any]:
    """The keys that decide which files it takes, with those of the files that it extends."""
    folder, rules = os.path.dirname(config), dict[str, Any]()
    waiting, visited = [config], set()
    while waiting:
        if (current := waiting.pop()) in visited:
            continue
        visited.add(current)
        manifest, here = read_manifest(current), os.path.dirname(current)
        for key in ("allowJs", "checkJs"):
            if (value := lookup(manifest, f"compilerOptions.{key}")) is not None:
                rules.setdefault(key, value)
        for key in {"include", "exclude", "files"} & manifest.keys():
            rules.setdefault(
                key, [os.path.relpath(os.path.join(here, glob), folder) for glob in _texts(manifest[key])]
            )
        bases = manifest.get("extends")
        for base in _texts(bases if isinstance(bases, list) else [bases]):
            if base.startswith("."):
                waiting.append(os.path.normpath(os.path.join(here, base.removesuffix(".json") + ".json")))
    if "files" in rules:
        rules["include"] = [*rules.get("include", ()), *rules["files"]]
    return rules


def _clangd(facts: Facts, root: str, path: str) -> str | None:
    compiled = _compiled_files(facts, root)
    return root if path in compiled or (compiled and path.endswith(_HEADERS)) else None


@remembered
def _compiled_files(facts: Facts, root: str) -> set[str]:
    for database in (f"{root}/compile_commands.json", f"{root}/build/compile_commands.json"):
        with suppress(Invalid, LookupError, TypeError):
            entries = parse_json(read_bytes(database).decode(errors="replace"), database)
            return {os.path.realpath(os.path.join(entry["directory"], entry["file"])) for entry in entries}
    return set()


@remembered
def _table(facts: Facts, path: str, dotted: str) -> dict[str, Any]:
    with suppress(Invalid):
        if isinstance(table := lookup(parse_toml(read_project_file(path), path), dotted), dict):
            return table
    return {}


def _is_included(rules: dict[str, Any], relative: str) -> bool:
    return _is_listed(rules, relative) and not _is_hidden(relative)


def _is_listed(rules: dict[str, Any], relative: str) -> bool:
    included = "include" not in rules or any(_covers(glob, relative) for glob in _texts(rules["include"]))
    return included and not any(_covers(glob, relative) for glob in _texts(rules.get("exclude")))


def _is_hidden(relative: str) -> bool:
    return relative.startswith(".") or "/." in relative


def _covers(glob: str, relative: str) -> bool:
    glob = os.path.normpath(glob)
    return glob == "." or matches_glob(glob, relative) or matches_glob(f"{glob}/**", relative)


def _texts(value: object) -> list[str]:
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []


_SCOPES: dict[str, Callable[[Facts, str, str], str | None]] = {
    "pyright": _pyright,
    "ty": _ty,
    "tsconfig": _tsconfig,
    "clangd": _clangd,
    "open-files": lambda *_: None,
}
