"""Giving TypeScript, Vue and Astro servers the right TypeScript."""

import os
from dataclasses import replace
from itertools import chain

from lspdeck.config.workspace import ancestors
from lspdeck.model.errors import TRUST_CURE
from lspdeck.model.nested import lookup, merged
from lspdeck.model.server import Cause
from lspdeck.routing.binaries import binary_of, on_path, passed_over_note
from lspdeck.routing.facts import Facts
from lspdeck.routing.plan import Assignment, Plan
from lspdeck.routing.project import (
    YARN_SDK,
    Package,
    exists,
    package_beside,
    project_typescript,
    read_package,
    yarn_pnp_root,
)

_SERVER = "typescript-language-server"
# Where that server looks for a TypeScript to run when it is given none.
_PROJECT_PLACES = ("node_modules/typescript", YARN_SDK, ".pnpm/sdks/typescript", ".vscode/pnpify/typescript")
_VUE_PLUGIN = "@vue/typescript-plugin"
_NO_YARN_SDK = (
    "degraded: this Yarn Plug'n'Play project has no TypeScript SDK, so its packages will not resolve; "
    "run `corepack yarn dlx @yarnpkg/sdks base` once"
)


def tsserver(facts: Facts, plan: Plan) -> None:
    """The path is always given: left to itself, the server runs whatever TypeScript the workspace holds."""
    plan.init_options = {
        # Type acquisition downloads packages.
        "disableAutomaticTypingAcquisition": True,
        # The syntax server answers while the project loads, and knows only the open file.
        # With the server's own watcher, each change on disk costs a reload of the projects.
        "tsserver": {"useSyntaxServer": "never", "useClientFileWatcher": True},
    }
    if library := _library(facts, plan, lookup(plan.spec.init_options, "tsserver.path")):
        plan.init_options["tsserver"]["path"] = f"{library}/tsserver.js"
    if pnp_root := yarn_pnp_root(facts, plan.root):
        plan.stamped.append(f"{pnp_root}/.pnp.cjs")
        if YARN_SDK in plan.facts.get("typescript_path", ""):
            # Yarn's patch crashes a tsserver whose client does the watching.
            plan.init_options["tsserver"]["useClientFileWatcher"] = False
            # Only for this editor does it give a file inside a package's archive a URI that survives.
            plan.init_options["hostInfo"] = "neovim"


def native(facts: Facts, plan: Plan) -> None:
    plan.settings["js/ts"] = {"tsserver": {"automaticTypeAcquisition": {"enabled": False}}}
    plan.package_folders += _node_modules(facts, plan.root)
    if package := package_beside(plan.binary, "typescript"):
        own = project_typescript(facts, plan.root)
        is_own = own is not None and os.path.realpath(own.folder) == os.path.realpath(package.folder)
        _record(facts, plan, package, "workspace" if is_own else "fallback")


def astro(facts: Facts, plan: Plan) -> None:
    if library := _library(facts, plan, lookup(plan.spec.init_options, "typescript.tsdk")):
        plan.init_options["typescript"] = {"tsdk": library}


def vue(facts: Facts, plan: Plan) -> None:
    """Vue's server leaves everything that needs types to a TypeScript server that has Vue's plugin."""
    given = next((arg.removeprefix("--tsdk=") for arg in plan.spec.args if arg.startswith("--tsdk=")), None)
    library = _library(facts, plan, given)
    if library and not given:
        plan.args.append(f"--tsdk={library}")
    spec = facts.settings.servers[_SERVER]
    binary = binary_of(facts, spec, plan.root) or _program_beside(plan.binary, _SERVER)
    server_package = package_beside(plan.binary, "@vue/language-server")
    plugin = package_beside(server_package.folder if server_package else plan.binary, _VUE_PLUGIN)
    if binary is None:
        plan.obstacle = Cause(
            "", f"Vue's server needs {_SERVER} beside it", f"run `lspdeck install {_SERVER}`"
        )
    elif plugin is None:
        plan.obstacle = Cause("", f"{_VUE_PLUGIN} was not found", f"run `lspdeck install {plan.spec.id}`")
    else:
        entry = {"name": _VUE_PLUGIN, "location": os.path.realpath(plugin.folder), "languages": ["vue"]}
        options = merged({"tsserver": {"fallbackPath": library}} if library else {}, spec.init_options)
        options["plugins"] = [*options.get("plugins", ()), entry]
        helper = replace(spec, file_types=("vue", *spec.file_types), init_options=options)
        plan.companion = Assignment(helper, plan.root, binary)


def _library(facts: Facts, plan: Plan, configured: object) -> str | None:
    """The `lib` folder of the TypeScript to use; None when the settings name one, or there is none."""
    plan.package_folders += _node_modules(facts, plan.root)
    if isinstance(configured, str):
        _use_configured(facts, plan, configured)
        return None
    own = project_typescript(facts, plan.root)
    is_sdk = own is not None and own.folder.endswith(YARN_SDK)
    if yarn_pnp_root(facts, plan.root) and not (own and is_sdk and _has_tsserver(own)):
        plan.notes.append(_NO_YARN_SDK)
        plan.facts["degraded"] = "no Yarn SDK"
    usable = own if own and _has_tsserver(own) else None
    if usable and facts.settings.trusted:
        return _record(facts, plan, usable, "yarn-sdk" if is_sdk else "workspace")
    if own and not facts.settings.trusted:
        plan.notes.append(passed_over_note(facts, own.folder))
    if fallback := _fallback(facts, plan):
        return _record(facts, plan, fallback, "fallback")
    # A wrapper script may know of a TypeScript that cannot be seen from here, but prefers the project's.
    is_wrapped = "/node_modules/" not in os.path.realpath(plan.binary)
    places = (f"{folder}/{place}" for folder in facts.upward(plan.root) for place in _PROJECT_PLACES)
    if not is_wrapped or (not facts.settings.trusted and any(map(exists, places))):
        in_project = "add TypeScript 6 or older to the project (`npm install --save-dev typescript@6`)"
        first = TRUST_CURE if own and not facts.settings.trusted else in_project
        cure = f"{first}, or run `lspdeck install {plan.spec.id}`"
        plan.obstacle = Cause("", "there is no TypeScript with a tsserver that it may use", cure)
    return None


def _use_configured(facts: Facts, plan: Plan, configured: str) -> None:
    path = os.path.realpath(os.path.join(plan.root, configured))
    package = next(filter(None, map(read_package, ancestors(path)[:3])), None)
    if package:
        _record(facts, plan, package, "configured")
    else:
        plan.facts |= {"typescript_source": "configured", "typescript_path": configured}
    if facts.settings.trusted:
        return
    # Given a path that does not work, the server turns to the workspace's TypeScript.
    if facts.is_off_limits(configured) or not (package and exists(path) and _has_tsserver(package)):
        cause = f"the configured TypeScript, {configured}, is missing or lies in the untrusted workspace"
        plan.obstacle = Cause("", cause, f"correct the path, or {TRUST_CURE}")


def _fallback(facts: Facts, plan: Plan) -> Package | None:
    """The TypeScript installed with the server, else the one that the settings or PATH offer."""
    offered = lookup(plan.spec.init_options, "tsserver.fallbackPath")
    for place in chain((plan.binary, offered), (on_path(facts, name) for name in ("tsserver", _SERVER))):
        package = package_beside(place, "typescript") if isinstance(place, str) else None
        if package and _has_tsserver(package) and not facts.is_off_limits(package.folder):
            return package
    return None


def _record(facts: Facts, plan: Plan, package: Package, source: str) -> str:
    library = f"{package.folder}/lib"
    plan.facts |= {
        "typescript": package.version,
        "typescript_source": source,
        "typescript_path": facts.shown(library),
    }
    plan.stamped.append(f"{library}/tsserver.js")
    return library


def _has_tsserver(package: Package) -> bool:
    return exists(f"{package.folder}/lib/tsserver.js")


def _program_beside(program: str, name: str) -> str | None:
    package = package_beside(program, name)
    path = package and f"{os.path.dirname(package.folder)}/.bin/{name}"
    return path if path and exists(path) else None


def _node_modules(facts: Facts, root: str) -> list[str]:
    return [path for folder in facts.upward(root) if exists(path := f"{folder}/node_modules")]
