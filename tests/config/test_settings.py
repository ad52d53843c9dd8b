import json
import os
from dataclasses import fields
from pathlib import Path

import jsonschema
import pytest

from lspdeck.config import catalog, trust
from lspdeck.config.catalog import load_catalog
from lspdeck.config.describing import describe_server
from lspdeck.config.files import parse_toml
from lspdeck.config.keys import SERVER_KEYS
from lspdeck.config.schema import settings_schema
from lspdeck.config.settings import SettingsSource, user_file
from lspdeck.config.workspace import find_workspace
from lspdeck.model.errors import Invalid
from lspdeck.model.limits import SETTINGS_FILE_BYTES
from lspdeck.model.server import ServerSpec
from lspdeck.state.folders import cache_folder
from tests.config.support import CUSTOM, settings_of
from tests.support.files import write, write_settings

REPOSITORY = Path(__file__).parents[2]


def test_the_workspace_is_the_nearest_project_folder(root):
    write(
        root, {".git/HEAD": "", "tree/.git": "gitdir: x", "tree/a/b": "", "own/.lspdeck.toml": "", "c/d": ""}
    )
    found = [find_workspace(str(root / name)) for name in ("c", "tree/a", "own")]
    assert found == [str(root), str(root / "tree"), str(root / "own")]
    assert find_workspace(str(root), "c") == str(root / "c")


def test_the_home_folder_is_never_found_as_the_workspace(home):
    write(home, {".git/HEAD": "", "notes/a.py": ""})
    assert find_workspace(str(home / "notes")) == str(home.resolve() / "notes")


def test_a_root_must_be_a_folder(root):
    with pytest.raises(Invalid, match="no such folder: gone"):
        find_workspace(str(root), "gone")


def test_an_override_replaces_only_the_keys_that_it_names(root):
    write_settings('[servers.rust-glancer]\ncommand = "/opt/glancer"\ninit_options = { mine = 1 }')
    spec, builtin = settings_of(root).server("rust-glancer"), load_catalog()["rust-glancer"]
    assert builtin.init_options
    assert (spec.command, spec.init_options) == ("/opt/glancer", {"mine": 1})
    assert (spec.args, spec.weight, spec.origin) == (builtin.args, builtin.weight, "builtin")


def test_aliases_stand_for_ids_in_any_letter_case(root):
    write_settings('disabled = ["Rust"]\n[servers.pyright]\nweight = 3')
    settings = settings_of(root)
    assert settings.server("pyright").weight == settings.servers["pyright-langserver"].weight == 3
    assert settings.servers["rust-analyzer"].disabled
    with pytest.raises(Invalid, match=r"unknown server gpls; did you mean gopls\?"):
        settings.server("gpls")


def test_extends_takes_the_overridden_parent_without_its_identity(root):
    write_settings(
        'disabled = ["pyright"]\n[servers.second]\nextends = "first"\n'
        '[servers.first]\nextends = "pyright"\nfile_types = [".sage", "*.pyx"]\n'
        "[servers.pyright]\nmax_failures = 7"
    )
    spec = settings_of(root).server("second")
    assert (spec.command, spec.file_types, spec.max_failures) == ("pyright-langserver", ("sage", "pyx"), 7)
    assert (spec.origin, spec.weight, spec.disabled, spec.aliases) == ("custom", None, False, ())


def test_a_known_program_under_a_new_id_still_needs_trust(root):
    write_settings('[servers.ours]\ncommand = "/opt/bin/rust-analyzer"\nfile_types = ["rs"]')
    spec = settings_of(root).server("ours")
    assert (spec.runs_project_code, spec.readiness, spec.root_markers) == (True, "server-status", ())


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("idle_timeout = 5", "unknown key idle_timeout; did you mean idle_timeout_secs?"),
        ("[servers.gopls]\ncomand = 'x'", "unknown key servers.gopls.comand; did you mean command?"),
        ("[servers.gopls]\nread_only = true", "servers.gopls.read_only; move it above the first table"),
        ("[servers.gopls]\nenabled = false", "write disabled = true"),
        ("enabled = 'false'", "enabled must be true or false"),
        ("idle_timeout_secs = -1", "idle_timeout_secs must be a number of seconds"),
        ("idle_timeout_secs = nan", "idle_timeout_secs must be a number of seconds"),
        ("after_edit = 'some'", "after_edit must be one of new, all"),
        ("disabled = ['eslnt']", "disabled names an unknown server eslnt; did you mean eslint?"),
        ("servers = { gopls = 1 }", "servers.gopls must be a table"),
        ("[servers.gopls]\ncommand = 'gopls serve'", "its arguments go in args"),
        ("[servers.gopls]\ncommand = ['gopls']", "its arguments go in args"),
        ("[servers.gopls]\nargs = 'serve'", "servers.gopls.args must be a list of strings"),
        ("[servers.gopls]\nweight = true", "weight must be a whole number"),
        ("[servers.gopls]\ntcp = 'localhost:99999'", "tcp must be an address"),
        ("[servers.gopls]\nenv = { A = 1 }", "env must be a table of strings"),
        ("[servers.gopls]\nsettings = { a = 2020-01-01 }", "settings must be a table of values that JSON"),
        ("[servers.gopls]\nreadiness_pattern = '('", "must be a regular expression"),
        ("[servers.gpls]\nargs = []", "servers.gpls needs command (or tcp); did you mean gopls?"),
        ("[servers.mine]", "servers.mine needs command"),
        ("[servers.mine]\ncommand = 'x'", "servers.mine needs file_types"),
        ("[servers.'../up']\ncommand = 'x'", "the id in servers.../up must be"),
        ("[servers.a]\nextends = 'nope'", "servers.a.extends names an unknown server nope"),
        ("[servers.a]\nextends = 'b'\n[servers.b]\nextends = 'a'", "servers.b.extends leads back to a"),
        ("enabled = ", "is not valid TOML"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("enabled = true".encode("utf-16"), "save it as UTF-8"),
        ("#" * (SETTINGS_FILE_BYTES + 1), "over the limit of 4 MB"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_a_mistake_names_file_key_and_cure(root, text, message):
    write_settings(text)
    with pytest.raises(Invalid) as caught:
        settings_of(root)
    assert str(caught.value).startswith(user_file())
    assert message in str(caught.value)


def test_line_ends_and_a_byte_order_mark_make_no_difference(root):
    write_settings("\ufeff" + CUSTOM.replace("\n", "\r\n"))
    assert settings_of(root).server("mine").command == "mine-ls"


def test_settings_follow_the_file_and_outlast_a_mistake(root):
    source = SettingsSource(str(root))
    file = write_settings("idle_timeout_secs = 1")
    first, written = source.current(), file.stat()
    assert source.current() is first

    write_settings("idle_timeout_secs = 2")
    os.utime(file, ns=(written.st_atime_ns, written.st_mtime_ns))
    assert source.current().idle_timeout_secs == 2

    write_settings("idle_timeout_secs = 'x'")
    assert source.current().idle_timeout_secs == 2
    assert "idle_timeout_secs must be" in source.current().error

    file.unlink()
    assert (source.current().idle_timeout_secs, source.current().error) == (600, None)


def test_the_workspace_file_goes_over_the_users(root):
    write_settings(
        'read_only = true\ndisabled = ["ruff", "ty"]\n[servers.gopls]\nweight = 1\nenv = { KEY = "secret" }'
    )
    write(root, {".lspdeck.toml": "[servers.gopls]\nweight = 2\n[servers.ty]\ndisabled = false"})
    trust.grant(root)
    settings = settings_of(root)
    assert (settings.read_only, settings.server("ruff").disabled, settings.server("ty").disabled) == (
        True,
        True,
        False,
    )
    described = {row.key: (row.value, row.source) for row in describe_server(settings.server("gopls"))}
    assert described["weight"] == (2, str(root / ".lspdeck.toml"))
    assert described["env"] == ({"KEY": "<redacted>"}, user_file())
    assert described["command"] == ("gopls", "catalog")


def test_only_the_user_can_turn_auto_install_on(root):
    write(root, {".lspdeck.toml": "auto_install = true"})
    trust.grant(root)
    with pytest.raises(Invalid, match="only your own settings can turn auto_install on"):
        settings_of(root)


def test_the_remembered_catalog_is_never_stale_and_may_be_damaged(root, monkeypatch):
    monkeypatch.setattr(catalog, "CATALOG_FOLDER", str(root))
    load_afresh = load_catalog.__wrapped__
    for command in ("first", "first", "other"):
        write(root, {"one.toml": f'command = "{command}"\nfile_types = ["one"]'})
        assert load_afresh()["one"].command == command
    write(cache_folder(), {"catalog.json": "{"})
    assert load_afresh()["one"].command == "other"


def test_every_field_of_a_server_is_a_key_or_derived():
    assert {field.name for field in fields(ServerSpec)} - SERVER_KEYS.keys() == {"id", "origin", "sources"}


def test_the_published_schema_is_current():
    published = json.loads((REPOSITORY / "docs/settings.schema.json").read_text())
    assert published == settings_schema(), "run `lspdeck config schema > docs/settings.schema.json`"


def test_the_schema_accepts_the_catalog_and_refuses_unknown_keys():
    validator = jsonschema.Draft7Validator(settings_schema())
    entries = {
        path.stem: parse_toml(path.read_text(), "") for path in (REPOSITORY / "catalog").glob("*.toml")
    }
    assert entries.keys() == load_catalog().keys()
    validator.validate({"servers": entries})
    assert not validator.is_valid({"servers": {"gopls": {"comand": "x"}}})


def test_tables_are_laid_over_the_catalog_and_over_each_other(root):
    write_settings(
        '[servers.yamlls]\nsettings.yaml.keyOrdering = true\n[servers.clangd]\nlanguage_ids.h = "cpp"'
    )
    write(root, {".lspdeck.toml": "[servers.yamlls]\nsettings.yaml.format.enable = false"})
    trust.grant(str(root))
    settings = settings_of(root)
    yaml = settings.server("yamlls").settings["yaml"]
    assert (yaml["keyOrdering"], yaml["format"]["enable"], yaml["schemaStore"]["enable"]) == (
        True,
        False,
        False,
    )
    assert [settings.server("clangd").language_id(name) for name in ("a.h", "a.cc")] == ["cpp", "cpp"]


def test_required_flags_outlast_new_arguments_unless_those_name_them(root):
    write_settings('[servers.clangd]\nargs = ["--rename-file-limit=9"]')
    assert settings_of(root).server("clangd").all_args == ("--rename-file-limit=9", "--use-dirty-headers")
