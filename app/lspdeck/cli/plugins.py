"""The `plugin` commands."""

import os

from lspdeck.cli.command import Command, Invocation
from lspdeck.config.plugins.installed import (
    Plugin,
    install_folder,
    install_offer,
    installed_plugins,
    remove_plugin,
)
from lspdeck.config.plugins.marketplaces import Marketplace, add_marketplace, marketplaces, remove_marketplace
from lspdeck.install.needs import how_to_install
from lspdeck.model.operations import Parameter
from lspdeck.present.words import aligned, count
from lspdeck.routing.binaries import binary_of, why_not_found
from lspdeck.routing.facts import current_facts
from lspdeck.routing.listing import routing_notes
from lspdeck.routing.plan import confine


def _install(invocation: Invocation) -> None:

    wanted = invocation.arguments["plugin"]
    folder = _folder(invocation, wanted)
    plugin = install_folder(folder) if folder else install_offer(wanted, _environment(invocation))
    facts = current_facts(invocation.workspace)
    notes = routing_notes(facts, plugin.servers)
    for spec in map(facts.settings.server, plugin.servers):
        if binary_of(facts, spec, facts.workspace) is None:
            notes.append(f"{spec.id}: {why_not_found(facts, spec, facts.workspace)}; {how_to_install(spec)}")
    lines = [f"Installed {plugin.name}, with {', '.join(plugin.servers)}.", *notes]
    invocation.report(_plugin_json(plugin) | {"notes": notes}, *lines)


def _list(invocation: Invocation) -> None:

    plugins = installed_plugins()
    rows = [(f"{plugin.name} {plugin.version or ''}", ", ".join(plugin.servers)) for plugin in plugins]
    invocation.report(list(map(_plugin_json, plugins)), *aligned(rows) or ["No plugin is installed."])


def _remove(invocation: Invocation) -> None:

    plugin = remove_plugin(invocation.arguments["plugin"])
    invocation.report(_plugin_json(plugin), f"Removed {plugin.name}.")


def _add_marketplace(invocation: Invocation) -> None:

    source = invocation.arguments["source"]
    market = add_marketplace(_folder(invocation, source) or source, _environment(invocation))
    lines = [
        f"Added {market.name}, with {count(len(market.offers()), 'plugin')}.",
        f"Install one with `lspdeck plugin install NAME@{market.name}`.",
    ]
    invocation.report(_marketplace_json(market), *lines)


def _list_marketplaces(invocation: Invocation) -> None:

    markets = marketplaces().values()
    lines = []
    for market in markets:
        lines += [f"{market.name} ({market.source})", *(f"  {name}" for name in market.offers())]
    invocation.report(list(map(_marketplace_json, markets)), *lines or ["No marketplace is added."])


def _remove_marketplace(invocation: Invocation) -> None:

    name = invocation.arguments["name"]
    remove_marketplace(name)
    invocation.report({"name": name}, f"Removed {name}. Plugins installed from it stay.")


def _folder(invocation: Invocation, written: str) -> str | None:
    """NAME@MARKET is never taken for a folder that a checkout holds under that name."""
    path = os.path.realpath(os.path.join(invocation.cwd, os.path.expanduser(written)))
    return path if os.path.isdir(path) and ("/" in written or "@" not in written) else None


def _environment(invocation: Invocation) -> dict[str, str]:

    return confine(current_facts(invocation.workspace), dict(os.environ))


def _plugin_json(plugin: Plugin) -> dict[str, object]:
    return plugin._asdict() | {"servers": list(plugin.servers)}


def _marketplace_json(market: Marketplace) -> dict[str, object]:
    return market._asdict() | {"plugins": list(market.offers())}


COMMANDS = (
    Command(
        "plugin install",
        "Install or update a plugin's servers",
        _install,
        Parameter("plugin", "NAME@MARKET, or a folder", "path"),
        examples=["plugin install pyright-lsp@claude-plugins-official", "plugin install ./my-plugin"],
    ),
    Command("plugin list", "List the installed plugins", _list),
    Command("plugin remove", "Remove a plugin", _remove, Parameter("plugin", "NAME or NAME@MARKET")),
    Command(
        "plugin marketplace add",
        "Add or update a marketplace",
        _add_marketplace,
        Parameter("source", "a folder, a git URL, or GitHub's OWNER/REPOSITORY", "path"),
        examples=["plugin marketplace add anthropics/claude-plugins-official"],
    ),
    Command("plugin marketplace list", "List the marketplaces and their plugins", _list_marketplaces),
    Command(
        "plugin marketplace remove",
        "Forget a marketplace",
        _remove_marketplace,
        Parameter("name", "its name"),
    ),
)
