"""Marketplaces: folders and git repositories that list plugins."""

import glob
import os
import re
import shutil
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from lspdeck.config.files import read_text
from lspdeck.config.jsonc import parse_json
from lspdeck.config.keys import NAME, Table, suggestion
from lspdeck.config.settings import plugins_file
from lspdeck.config.workspace import ancestors
from lspdeck.model.errors import Failed, Invalid
from lspdeck.state.folders import data_folder
from lspdeck.state.records import changing_record
from lspdeck.state.stored import load_record

_FETCH_SECONDS = 300
_GIT_URL = re.compile(r"(https?|ssh|git|file)://.+|[\w.-]+@[\w.-]+:.+")
_GITHUB_REPOSITORY = re.compile(r"\w[\w-]*/[\w.-]+")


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
        folder, source = (source, source) if is_folder else (clone, _without_credentials(source))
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


def fetch(source: str, revision: str | None, folder: str, environment: Mapping[str, str]) -> None:
    """Check out one commit of a git repository into a folder that does not exist yet."""
    url = f"https://github.com/{source}" if _GITHUB_REPOSITORY.fullmatch(source) else source
    if not (_GIT_URL.fullmatch(url) or os.path.isabs(url)) or "\0" in f"{url}{revision}":
        raise Invalid(f"{source} is neither a folder nor a git URL")
    # These would point git at the repository that lspdeck was called from, as in a git hook.
    local = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")
    env = {name: value for name, value in environment.items() if name not in local}
    os.makedirs(folder)
    for step in (["init"], ["fetch", "--depth=1", "--", url, revision or "HEAD"], ["checkout", "FETCH_HEAD"]):
        try:
            command = ["git", step[0], "--quiet", *step[1:]]
            subprocess.run(
                command, cwd=folder, env=env, check=True, capture_output=True, timeout=_FETCH_SECONDS
            )
        except FileNotFoundError:
            raise Failed("git is not on PATH; install it, or give a folder") from None
        except subprocess.TimeoutExpired:
            raise Failed(f"git did not fetch {_without_credentials(url)} within {_FETCH_SECONDS} s") from None
        except subprocess.CalledProcessError as error:
            words = error.stderr.decode(errors="replace").strip()
            raise Failed(_without_credentials(f"git could not fetch {url}: {words}")) from None


def read_manifest(folder: str, name: str) -> Table:
    """A marketplace's or plugin's own description; empty when it has none."""
    return read_object(f"{folder}/.claude-plugin/{name}") or read_object(f"{folder}/{name}")


def read_object(path: str) -> Table:
    text = read_text(path)
    data = {} if text is None else parse_json(text, path)
    if not isinstance(data, dict):
        raise Invalid(f"{path} must hold a JSON object")
    return data


def path_within(folder: str, relative: Any) -> str:
    """The real path of something that a manifest names, which must exist inside the manifest's folder."""
    path = os.path.join(folder, str(relative))
    if not os.path.exists(path) or os.path.realpath(folder) not in ancestors(os.path.realpath(path)):
        raise Invalid(f"{relative} does not exist inside {folder}")
    return os.path.realpath(path)


@contextmanager
def new_folder(kind: str) -> Iterator[str]:
    """An unused path in the data folder. If the block fails, whatever it put there is removed."""
    folder = os.path.join(data_folder(), kind, os.urandom(6).hex())
    try:
        yield folder
    except BaseException as error:
        discard(folder, kind)
        if isinstance(error, OSError):
            raise Failed(f"cannot write {folder}: {error}") from None
        raise


def discard(folder: str, kind: str) -> None:
    """Delete a folder that `new_folder` gave out. Any other is the user's, and stays."""
    if os.path.dirname(folder) == os.path.join(data_folder(), kind):
        shutil.rmtree(folder, ignore_errors=True)


def _without_credentials(text: str) -> str:
    return re.sub(r"(https?://)[^/\s]*@", r"\1", text)
