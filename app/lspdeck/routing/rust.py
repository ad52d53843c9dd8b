"""Keeping Rust servers off the network without losing the standard library."""

import os
from contextlib import suppress

from lspdeck.config.workspace import ancestors
from lspdeck.model.nested import lookup
from lspdeck.routing.binaries import on_path
from lspdeck.routing.facts import Facts
from lspdeck.routing.plan import Plan
from lspdeck.routing.project import exists, names_in, read_project_file, read_toml
from lspdeck.state.folders import data_folder, workspace_key

_LIBRARY = "lib/rustlib/src/rust/library"
_NO_SOURCES = "the standard library's sources are missing; run `rustup component add rust-src`"


def rust(facts: Facts, plan: Plan) -> None:
    plan.env |= {"CARGO_NET_OFFLINE": "true", "RUSTUP_AUTO_INSTALL": "0"}
    if plan.spec.diagnostics_strategy == "cargo-check":
        # lspdeck starts each check itself, so that no two overlap and navigation waits for none.
        plan.init_options["checkOnSave"] = False
        # Priming analyses every crate ahead of any question, and holds up the first one for seconds.
        plan.init_options["cachePriming"] = {"enable": False}
    if not facts.settings.trusted or _is_set_up_by_hand(plan):
        return
    library = plan.env.get("RUST_SRC_PATH") or (
        (sysroot := _sysroot(facts, plan)) and f"{sysroot}/{_LIBRARY}"
    )
    if library and exists(f"{library}/core"):
        plan.env["RUST_SRC_PATH"] = _without_manifest(facts, library)
        plan.facts["standard_library"] = library
    elif library:
        plan.notes.append(_NO_SOURCES)


def _is_set_up_by_hand(plan: Plan) -> bool:
    tables = (plan.spec.init_options, lookup(plan.spec.settings, "rust-analyzer") or {})
    names_library = any(
        lookup(table, f"cargo.{key}") for table in tables for key in ("sysroot", "sysrootSrc")
    )
    return names_library or "CARGO_NET_OFFLINE" in plan.spec.env


def _without_manifest(facts: Facts, library: str) -> str:
    """A folder of links to the library's crates.

    Given the library's own Cargo.toml, rust-analyzer wants to download its dependencies, and offline it
    then resolves not even `Option`. Given only the crates, it puts them together by itself.
    """
    view = os.path.join(data_folder(), "rust-library", workspace_key(library))
    crates = {name for name in names_in(facts, library) if not name.startswith(("Cargo.", "."))}
    try:
        for name in crates.difference(names_in(facts, view)):
            os.makedirs(view, mode=0o700, exist_ok=True)
            with suppress(FileExistsError):
                os.symlink(f"{library}/{name}", f"{view}/{name}")
    except OSError:
        return library
    return view


def _sysroot(facts: Facts, plan: Plan) -> str | None:
    """What `rustc --print sysroot` would say, where that can be told without running it."""
    rustc = on_path(facts, "rustc")
    if rustc is None:
        return None
    prefix = os.path.dirname(os.path.dirname(os.path.realpath(rustc)))
    if not exists(f"{os.path.dirname(rustc)}/rustup") and exists(f"{prefix}/lib/rustlib"):
        return prefix
    env = plan.env | plan.spec.env
    home = env.get("RUSTUP_HOME") or os.path.expanduser("~/.rustup")
    channel = env.get("RUSTUP_TOOLCHAIN") or _rustup_channel(plan.root, home)
    installed = sorted(names_in(facts, f"{home}/toolchains"))
    # `nightly` is nightly-HOST, not nightly-DATE-HOST.
    named = (name for name in installed if f"{name}-".startswith(f"{channel}-"))
    matches = [name for name in named if not name[len(channel) + 1 :][:1].isdigit()]
    return f"{home}/toolchains/{matches[0]}" if matches else None


def _rustup_channel(root: str, home: str) -> str:
    settings = read_toml(f"{home}/settings.toml")
    for folder in ancestors(root):
        plain = f"{folder}/rust-toolchain"
        pinned = read_toml(plain) or read_toml(f"{plain}.toml")
        if channel := lookup(settings, f"overrides.{folder}") or lookup(pinned, "toolchain.channel"):
            return str(channel)
        if channel := read_project_file(plain).strip():
            return channel
    return str(settings.get("default_toolchain"))
