"""Marketplaces: folders and git repositories that list plugins."""

import glob
import os
from collections.abc import Mapping
from typing import NamedTuple

from lspdeck.config.keys import NAME, Table
from lspdeck.config.plugins.copies import discard, new_folder
from lspdeck.config.plugins.fetching import fetch, without_credentials
from lspdeck.config.plugins.manifests import read_manifest
from lspdeck.config.settings import plugins_file
from lspdeck.model.errors import Invalid
from lspdeck.model.spelling import suggestion
from lspdeck.state.stored import changing_record, load_record


class Marketplace(NamedTuple):
    name: str
    source: str
    """A folder, which is read where it lies, or a git URL."""
    folder: str

    def offers(self) -> dict[str, Table]:
        """The entries of its plugins, by name. Without a manifest, its plugins are its folders."""
        manifest = read_manifest(self.folder, "marketplace.json")
        if not manifest:
            patterns = ("*/.lsp.json", "plugins/*/.lsp.json")
            found = [
                os.path.dirname(path) for name in patterns for path in glob.glob(name, root_dir=self.folder)
            ]
            return {os.path.basename(path): {"source": f"./{path}"} for path in sorted(found)}
        entries, metadata = manifest.get("plugins"), manifest.get("metadata")
        if not isinstance(entries, list):
            raise Invalid(f"the marketplace.json of {self.source} needs a list named plugins")
        base = metadata.get("pluginRoot") if isinstance(metadata, dict) else None
        offers = {
            entry["name"]: entry
            for entry in entries
            if isinstance(entry, dict) and NAME.accepts(entry.get("name"))
        }
        for entry in offers.values():
            if base and isinstance(entry.get("source"), str) and not entry["source"].startswith("./"):
                entry["source"] = f"{base}/{entry['source']}"
        return offers


def marketplaces() -> dict[str, Marketplace]:
    stored = load_record(plugins_file()).get("marketplaces", {})
    return {name: Marketplace(name, **stored[name]) for name in sorted(stored)}


def find_marketplace(name: str) -> Marketplace:
    known = marketplaces()
    if name not in known:
        cure = suggestion(name, known) or "; add it with `lspdeck plugin marketplace add`"
        raise Invalid(f"unknown marketplace {name}{cure}")
    return known[name]


def add_marketplace(source: str, environment: Mapping[str, str]) -> Marketplace:
    """From an absolute folder, a git URL or GitHub's `owner/repository`. Adding one again updates it."""
    is_folder = os.path.isabs(source) and not source.endswith(".git")
    with new_folder("marketplaces") as clone:
        if not is_folder:
            fetch(source, None, clone, environment)
        elif not os.path.isdir(source):
            raise Invalid(f"no such folder: {source}")
        folder, source = (source, source) if is_folder else (clone, without_credentials(source))
        name = read_manifest(folder, "marketplace.json").get("name")
        added = Marketplace(name or os.path.basename(source.rstrip("/")).removesuffix(".git"), source, folder)
        if not NAME.accepts(added.name):
            raise Invalid(f"{source}: the name in its marketplace.json must be {NAME.wanted}")
        if not added.offers():
            raise Invalid(f"{source} lists no plugins; a marketplace has .claude-plugin/marketplace.json")
        with changing_record(plugins_file()) as record:
            earlier = record.setdefault("marketplaces", {}).get(added.name)
            if earlier and earlier["source"] != source:
                raise Invalid(
                    f"a marketplace named {added.name} comes from {earlier['source']}; remove it first"
                )
            record["marketplaces"][added.name] = {"source": source, "folder": folder}
    if earlier:
        discard(earlier["folder"], "marketplaces")
    return added


def remove_marketplace(name: str) -> None:
    """Plugins that were installed from it stay."""
    folder = find_marketplace(name).folder
    with changing_record(plugins_file()) as record:
        record["marketplaces"].pop(name, None)
    discard(folder, "marketplaces")
