"""Servers that lspdeck installs into its own data folder, one prefix each."""

import asyncio
import os
from collections.abc import Callable

from lspdeck.install.needs import manual_command
from lspdeck.install.prefix import Prefix
from lspdeck.install.recipes import find_installer, toolchain_name
from lspdeck.model.errors import Invalid, Refused, Unavailable
from lspdeck.model.server import Recipe, ServerSpec
from lspdeck.model.status import InstallCheck
from lspdeck.routing.binaries import binary_of
from lspdeck.routing.facts import Facts
from lspdeck.routing.plan import confine


async def install(facts: Facts, spec: ServerSpec, on_output: Callable[[str], None]) -> InstallCheck:
    """Install or update, by the first recipe that gives a server which passes its handshake.

    Until one does, what was installed before stays as it is. Raises a DeckError when no recipe can be tried.
    """
    # This loads the protocol's libraries, which the dashboard must paint without.
    from lspdeck.install.builds import Build

    ways = _usable_recipes(facts, spec)
    prefix = Prefix(spec.id)
    with prefix.locked():
        try:
            for recipe, installer in ways:
                folder = prefix.new_build()
                check = await Build(facts, spec, folder, on_output).make(recipe, installer)
                if check.passed and check.path:
                    prefix.use(folder)
                    check.path = os.path.join(prefix.programs, os.path.basename(check.path))
                    break
                check.path = None
                if check.failure and len(ways) > 1:
                    on_output(f"The {recipe.via} recipe failed: {check.failure.cause}")
        finally:
            await asyncio.to_thread(prefix.sweep)
    used = binary_of(Facts(facts.workspace, facts.settings, facts.environment), spec, facts.workspace)
    if check.passed and used and used != check.path:
        on_output(f"Note: {used} is found first, so it is used rather than this install")
    return check


def uninstall(spec: ServerSpec) -> None:
    prefix = Prefix(spec.id)
    with prefix.locked():
        if not os.path.isdir(prefix.folder):
            raise Invalid(f"{spec.id} was not installed by lspdeck, so there is nothing to remove")
        prefix.remove()


def is_managed(spec: ServerSpec) -> bool:
    return Prefix(spec.id).is_installed()


def _usable_recipes(facts: Facts, spec: ServerSpec) -> list[tuple[Recipe, str]]:
    """Each with the program that follows it."""
    by_hand = f"install it by hand: {manual_command(spec)}"
    if spec.tcp or "/" in spec.command:
        raise Refused(f"{spec.id} is set to use {spec.tcp or spec.command}, so an install would not be used")
    if not spec.install:
        raise Unavailable(f"lspdeck has no recipe for {spec.id}; {by_hand}")
    search_path = confine(facts, dict(facts.environment)).get("PATH", os.defpath)
    ways = [(recipe, found) for recipe in spec.install if (found := find_installer(recipe, search_path))]
    if not ways:
        toolchains = ", or ".join(map(toolchain_name, spec.install))
        raise Unavailable(f"installing {spec.id} needs {toolchains} on PATH; get that, or {by_hand}")
    return ways
