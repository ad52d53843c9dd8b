"""Whatever a settings file holds, reading it gives settings or a message, never another exception."""

import json
from contextlib import suppress
from dataclasses import replace

import tomlkit
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lspdeck.config.describing import describe_server
from lspdeck.config.importing import draft_import
from lspdeck.config.jsonc import blank_comments, parse_json
from lspdeck.config.keys import SERVER_KEYS, SETTINGS_KEYS
from lspdeck.config.settings import build_settings, parse_layer, user_file
from lspdeck.model.errors import Invalid
from lspdeck.model.plain import to_plain
from tests.support.files import write, write_settings

in_one_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])

FOREIGN_KEYS = [
    *("adapter", "args", "command", "documentLanguageId", "enabled", "endpoint", "env", "extensions"),
    *("extensionToLanguage", "initialization", "language", "markers", "maxRestarts", "name"),
    *("restartOnCrash", "startupTimeout", "transport"),
]

names = st.sampled_from(["gopls", "rust", "mine", "other", "stdio", ".x", "a:1", ""]) | st.text(max_size=4)
values = st.recursive(
    names | st.booleans() | st.integers() | st.floats(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(names, inner, max_size=3),
    max_leaves=5,
)


def tables(keys):
    return st.dictionaries(st.sampled_from(list(keys)), values, max_size=3)


@given(
    tables(SETTINGS_KEYS)
    | st.fixed_dictionaries({"servers": st.dictionaries(names, tables(SERVER_KEYS), max_size=2)})
)
def test_any_table_is_good_settings_or_is_refused_with_the_file_named(table):
    try:
        built = build_settings([parse_layer(tomlkit.dumps(table), "given.toml")])
    except Invalid as error:
        assert str(error).startswith("given.toml")
    else:
        for spec in built.ranked:
            assert spec.file_types
            json.dumps(to_plain(describe_server(spec)) if spec.sources else None, allow_nan=False)


@in_one_folder
@given(
    values
    | st.dictionaries(names, tables(FOREIGN_KEYS), max_size=2)
    | st.lists(tables(FOREIGN_KEYS), max_size=2)
)
def test_any_foreign_block_imports_as_good_settings_or_is_refused_with_the_file_named(root, block):
    source = str(write(root, {"given.json": json.dumps({"lsp": block})}) / "given.json")
    try:
        draft, server_ids = draft_import(source, user_file())
    except Invalid as error:
        assert source in str(error)
    else:
        built = build_settings([parse_layer(draft.after, "merged")])
        assert all(built.server(server_id) for server_id in server_ids)


@given(st.lists(st.text(alphabet='/*",]\\a\n')), st.text(alphabet='/",]\\a '))
def test_comments_and_trailing_commas_never_change_what_json_says(strings, remark):
    items = "".join(f"{json.dumps(item)} /*{remark}*/, //{remark}\r\n" for item in strings)
    assert parse_json(f"[{items}]", "given") == strings


@given(st.text(alphabet='/*",[]{}:\\1 \n'))
def test_blanking_comments_moves_nothing(text):
    blanked = blank_comments(text)
    assert len(blanked) == len(text)
    assert all(new == old or (new == " " and old != "\n") for old, new in zip(text, blanked, strict=True))
    with suppress(Invalid):
        parse_json(text, "given")


options = st.recursive(
    st.booleans() | st.integers(-9, 9) | st.text(st.characters(min_codepoint=1, codec="utf-8"), max_size=4),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text("a.\"' é", max_size=3), inner, max_size=2)
    ),
    max_leaves=5,
)
LAYOUTS = [
    "",
    "servers.gopls.weight = 4\nservers.gopls.settings.a = 1\nread_only = true\n",
    "read_only = true\nservers = { gopls = { weight = 4, settings = { a = 1 } } }\n",
    "read_only = true\n[servers]\ngopls.weight = 4\nty.weight = 1\n",
    "read_only = true\n[servers.gopls]\nweight = 4\nsettings.a = 1\nsettings.b = 2\nmax_failures = 3",
    "read_only = true\n[servers.gopls]\nweight = 4\n[servers.ty]\n[servers.gopls.settings]\na = 1\n",
    "read_only = true\n[servers.gopls.env]\nA = 'b'\n[servers.gopls.settings.deep]\na = 1\n",
]


@in_one_folder
@given(st.sampled_from(LAYOUTS), options)
def test_imported_options_arrive_intact_in_any_layout(root, layout, value):
    write_settings(layout)
    block = {"gopls": {"settings": {"x": value}, "args": []}, "clangd": {"initialization": {"x": value}}}
    source = write(root, {"given.json": json.dumps({"lsp": block})}) / "given.json"
    draft, _ = draft_import(str(source), user_file())
    before, after = (build_settings([parse_layer(text, "")]) for text in (draft.before, draft.after))
    assert after.server("gopls") == replace(before.server("gopls"), settings={"x": value}, args=())
    assert (after.server("clangd").init_options, after.read_only) == ({"x": value}, before.read_only)
    assert draft.diff("config.toml")
