import json
import os
import shutil
from pathlib import Path

import pytest

from lspdeck.config.plugins.installed import install_folder, install_offer, installed_plugins, remove_plugin
from lspdeck.config.plugins.marketplaces import add_marketplace, marketplaces, remove_marketplace
from lspdeck.model.errors import Failed, Invalid
from lspdeck.state.folders import data_folder
from tests.config.support import settings_of
from tests.support.files import commit_all, git, write, write_settings


def definition(command="fortls", extension=".f90", **keys):
    return {"command": command, "extensionToLanguage": {extension: "some-language"}, **keys}


def marketplace(folder, *plugins, **files):
    manifest = {"name": "shop", "owner": {"name": "test"}, "plugins": plugins}
    return write(folder, {".claude-plugin/marketplace.json": json.dumps(manifest), **files})


def stored(kind):
    return list(Path(data_folder()).glob(f"{kind}/*"))


@pytest.fixture
def plugin(tmp_path):
    server = definition("${CLAUDE_PLUGIN_ROOT}/bin/run", args=["server.py", "--stdio"])
    return write(
        tmp_path / "fortran-lsp",
        {".lsp.json": json.dumps({"fortran": server}), "bin/run": "", "server.py": ""},
    )


def test_a_plugin_is_copied_and_may_refer_to_its_own_files(root, plugin):
    installed = install_folder(str(plugin))
    shutil.rmtree(plugin)
    spec = settings_of(root).server("fortran")
    assert spec.origin == "plugin:fortran-lsp@local"
    assert (spec.command, spec.args) == (
        f"{installed.folder}/bin/run",
        (f"{installed.folder}/server.py", "--stdio"),
    )
    assert os.path.isfile(spec.command)

    remove_plugin("fortran-lsp")
    assert "fortran" not in settings_of(root).servers
    assert installed_plugins() == stored("plugins") == []


def test_a_failed_update_leaves_the_earlier_plugin(plugin):
    earlier = install_folder(str(plugin))
    write(plugin, {".lsp.json": json.dumps({"fortran": {"command": "fortls"}})})
    with pytest.raises(Invalid, match="needs file_types"):
        install_folder(str(plugin))
    assert installed_plugins() == [earlier]
    assert stored("plugins") == [Path(earlier.folder)]


def test_a_plugin_that_the_settings_rely_on_stays(plugin):
    install_folder(str(plugin))
    write_settings('disabled = ["fortran"]')
    with pytest.raises(Invalid, match=r"cannot remove .*disabled names an unknown server fortran"):
        remove_plugin("fortran-lsp")
    assert len(installed_plugins()) == 1


def test_two_plugins_cannot_define_one_server(plugin):
    install_folder(str(plugin))
    with pytest.raises(Invalid, match="fortran-lsp@local already defines fortran"):
        install_folder(str(plugin.rename(plugin.with_name("second"))))


def test_a_server_defined_in_the_marketplace_adds_to_the_built_in_entry(root, tmp_path):
    servers = {"pyright": definition("pyright-langserver", ".pyw", args=["--stdio"], startupTimeout=120000)}
    entry = {
        "name": "pyright-lsp",
        "version": "1.0.0",
        "source": "./plugins/p",
        "strict": False,
        "lspServers": servers,
    }
    add_marketplace(str(marketplace(tmp_path / "m", entry, **{"plugins/p/README.md": ""})), os.environ)
    assert install_offer("pyright-lsp@shop", os.environ).version == "1.0.0"
    spec = settings_of(root).server("pyright-langserver")
    assert (spec.origin, spec.file_types) == ("plugin:pyright-lsp@shop", ("py", "pyi", "pyw"))
    assert (spec.readiness, spec.startup_timeout_secs) == ("log-message", 120)


def test_a_known_program_under_a_new_name_goes_ahead_of_its_built_in_entry(root, plugin):
    write(plugin, {".lsp.json": json.dumps({"go": definition("gopls", ".go", settings={"a": 1})})})
    install_folder(str(plugin))
    ranked = [spec.id for spec in settings_of(root).ranked]
    assert ranked.index("go") < ranked.index("gopls")


def test_a_marketplace_and_its_plugins_may_come_from_git(root, tmp_path):
    manifest = {"name": "far", "lspServers": "./servers.json"}
    files = {
        "sub/.claude-plugin/plugin.json": json.dumps(manifest),
        "sub/servers.json": json.dumps({"far": definition()}),
    }
    commit_all(remote := write(tmp_path / "remote", files))
    pinned = git(remote, "rev-parse", "HEAD").strip()
    commit_all(write(remote, {"sub/servers.json": "{}"}))
    source = {"source": "git-subdir", "url": remote.as_uri(), "path": "sub", "sha": pinned}
    commit_all(shop := marketplace(tmp_path / "m", {"name": "far", "source": source}))

    add_marketplace(shop.as_uri(), os.environ)
    add_marketplace(shop.as_uri(), os.environ)
    install_offer("far", os.environ)
    assert len(stored("marketplaces")) == 1

    remove_marketplace("shop")
    assert (marketplaces(), stored("marketplaces")) == ({}, [])
    assert settings_of(root).server("far").origin == "plugin:far@shop"


def test_a_folder_of_plugins_needs_no_manifest_and_is_never_deleted(plugin):
    market = add_marketplace(str(plugin.parent), os.environ)
    assert list(market.offers()) == ["fortran-lsp"]
    remove_marketplace(market.name)
    assert plugin.exists()


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        ("escape@shop", r"\.\./fortran-lsp does not exist inside"),
        ("escap@shop", r"did you mean escape@shop\?"),
        ("escape@shpo", r"unknown marketplace shpo; did you mean shop\?"),
        ("empty@shop", "defines no language server"),
        ("option@shop", "neither a folder nor a git URL"),
        ("packed@shop", "comes from npm; only folders and git"),
    ],
)
def test_a_bad_plugin_is_refused_with_the_cause(plugin, wanted, message):
    entries = [
        {"name": "escape", "source": "../fortran-lsp"},
        {"name": "empty", "source": "./"},
        {"name": "option", "source": {"source": "url", "url": "--upload-pack=true"}},
        {"name": "packed", "source": {"source": "npm", "package": "packed"}},
    ]
    add_marketplace(str(marketplace(plugin.parent / "m", *entries)), os.environ)
    with pytest.raises(Invalid, match=message):
        install_offer(wanted, os.environ)
    assert installed_plugins() == stored("plugins") == []


def test_a_failed_fetch_leaves_nothing_behind(tmp_path):
    with pytest.raises(Failed, match="git could not fetch"):
        add_marketplace((tmp_path / "gone").as_uri(), os.environ)
    assert stored("marketplaces") == []
