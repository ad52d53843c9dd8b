"""Changing other programs' settings files without disturbing them."""

import json
import re
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lspdeck.agents import setup
from lspdeck.agents.integrations import INTEGRATIONS
from lspdeck.agents.jsonedit import rewrite_json
from lspdeck.config.jsonc import parse_json
from lspdeck.model.errors import Invalid
from tests.support.files import commit_all, git, write

THEIRS = """\
// The team's settings.
{
\t"mcpServers": {
\t\t"other": {"command": "a//b"} // Not ours.
\t},
\t"mcp": {"other": {},},
\t/* Formatting first. */
\t"hooks": {
\t\t"PostToolUse": [
\t\t\t{"matcher": "Edit", "hooks": [{"type": "command", "command": "lspdeck-like hook"}]},
\t\t]
\t},
\t"version": 1,
\t"name": "café"
}
"""
THEIR_TOML = """\
model = "any"

[mcp_servers.other] # Not ours.
command = "x"

# The team's choice.
[features]
hooks = true

[mcp_servers.later]
command = "y"
"""
FILES = {
    "claude": [".mcp.json", ".claude/settings.json"],
    "codex": [".codex/config.toml", ".codex/hooks.json"],
    "gemini": [".gemini/settings.json"],
    "cursor": [".cursor/mcp.json", ".cursor/hooks.json"],
    "opencode": ["opencode.jsonc"],
}


def connect(agent, root, program="lspdeck"):
    drafts, _ = setup.drafts_for_setup(INTEGRATIONS[agent], str(root), program)
    for draft in drafts:
        setup.write(draft, str(root))
    return drafts


def disconnect(agent, root):
    for draft in setup.drafts_for_removal(INTEGRATIONS[agent], str(root)):
        setup.write(draft, str(root))


@pytest.mark.parametrize("agent", FILES)
@pytest.mark.parametrize(("mark", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_all_else_stays_twice_is_once_and_removal_restores_each_byte(root, agent, mark, line_end):
    texts = {name: THEIR_TOML if name.endswith(".toml") else THEIRS for name in FILES[agent]}
    before = {name: (mark + text.replace("\n", line_end)).encode() for name, text in texts.items()}
    write(root, before)

    assert len(connect(agent, root)) == len(before)
    for name in before:
        after = (root / name).read_bytes().decode()
        assert after.startswith(mark)
        assert set(re.findall(r"\r?\n", after)) == {line_end}
        assert re.search(r"Not ours.\r?\n", after)
        assert re.search(r'lspdeck"|lspdeck hook', after)
    assert connect(agent, root) == []
    disconnect(agent, root)
    assert {name: (root / name).read_bytes() for name in before} == before


@pytest.mark.parametrize("agent", FILES)
@pytest.mark.parametrize("program", ["lspdeck", "/opt/my tools/lspdeck"])
def test_removal_leaves_no_file_that_setup_made(root, home, agent, program):
    assert connect(agent, root, program)
    assert connect(agent, root, program) == []
    disconnect(agent, root)
    assert list(root.iterdir()) == []


def test_a_moved_program_is_followed_and_the_users_options_stay(root):
    def settings():
        return json.loads((root / ".gemini/settings.json").read_text())

    connect("gemini", root, "/old place/lspdeck")
    changed = settings()
    changed["mcpServers"]["lspdeck"] |= {"args": ["mcp", "--read-only"], "trust": True}
    (group,) = changed["hooks"]["AfterTool"]
    group["hooks"][0]["command"] += " --root ."
    group["hooks"].append({"command": "theirs"})
    write(root, {".gemini/settings.json": json.dumps(changed)})

    connect("gemini", root)
    assert settings()["mcpServers"]["lspdeck"] == {
        "command": "lspdeck",
        "args": ["mcp", "--read-only"],
        "trust": True,
    }
    (group,) = settings()["hooks"]["AfterTool"]
    assert [handler["command"] for handler in group["hooks"]] == ["exec lspdeck hook --root .", "theirs"]
    disconnect("gemini", root)
    assert settings() == {"hooks": {"AfterTool": [group | {"hooks": [{"command": "theirs"}]}]}}


def test_claude_gets_a_machines_path_only_in_unshared_files(root, home):
    own = write(home, {".claude.json": '{\n  "token": "secret",\n  "projects": {}\n}\n'}) / ".claude.json"
    drafts = connect("claude", root, "/opt/lspdeck")
    assert [draft.path for draft in drafts] == [str(own), f"{root}/.claude/settings.local.json"]
    assert (
        json.loads(own.read_text())["projects"][str(root)]["mcpServers"]["lspdeck"]["command"]
        == "/opt/lspdeck"
    )
    assert "secret" not in setup.diff(drafts[0], str(root))

    connect("claude", root)
    assert "lspdeck" not in own.read_text()
    assert sorted(path.name for path in root.rglob("*.json")) == [".mcp.json", "settings.json"]


def test_claude_files_a_worktree_under_its_main_checkout(root, home, tmp_path):
    commit_all(root)
    tree = tmp_path.resolve() / "tree"
    git(root, "worktree", "add", "--quiet", str(tree))
    connect("claude", tree, "/opt/lspdeck")
    assert list(json.loads((home / ".claude.json").read_text())["projects"]) == [str(root)]
    assert (tree / ".claude/settings.local.json").exists()
    assert git(tree, "status", "--porcelain") == ""


def test_removal_spares_the_comment_on_the_next_table(root):
    connect("codex", root)
    file, later = root / ".codex/config.toml", "# Added later.\n[features]\nhooks = true\n"
    file.write_text(f'{file.read_text()}\n[mcp_servers.lspdeck.env]\nA = "b"\n\n{later}')
    disconnect("codex", root)
    assert file.read_text() == later


@pytest.mark.parametrize("text", [THEIR_TOML, 'mcp_servers = {a = {command = "x"}}\n'])
def test_a_moved_program_is_followed_in_toml(root, text):
    write(root, {".codex/config.toml": text})
    connect("codex", root, "/old/lspdeck")
    connect("codex", root)
    servers = tomllib.loads((root / ".codex/config.toml").read_text())["mcp_servers"]
    assert servers.pop("lspdeck")["command"] == "lspdeck"
    assert servers == tomllib.loads(text)["mcp_servers"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        (".codex/hooks.json", '{"hooks": ', "not valid JSON"),
        (".codex/hooks.json", "[]", "does not hold a JSON object"),
        (".codex/hooks.json", '{"hooks": {"PostToolUse": {}}}', "`PostToolUse` is not a list"),
        (".codex/hooks.json", "{}".encode("utf-16"), "not UTF-8"),
        (".codex/config.toml", "[x", "not valid TOML"),
        (".codex/config.toml", "mcp_servers = 1", "`mcp_servers` is not a table"),
    ],
)
def test_a_file_that_cannot_be_read_stops_everything(root, name, text, cause):
    write(root, {name: text})
    with pytest.raises(Invalid, match=cause):
        connect("codex", root)
    assert list((root / ".codex").iterdir()) == [root / name]


_VALUES = st.recursive(
    st.none() | st.integers() | st.text('a"\\/*,]}é \n', max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from("abc/"), inner),
    max_leaves=10,
)
_GAPS = st.sampled_from(["", " ", "\n", "\n\t", " // }, \n", "/* [, */"])


@given(_VALUES, _VALUES, st.data())
def test_any_layout_takes_any_value(present, wanted, data):
    tokens = re.findall(r'"(?:[^"\\]|\\.)*"|[^\s"]\d*(?:ull)?', json.dumps({"kept": 0, "x": present}))
    text = "/* first */" + "".join(token + data.draw(_GAPS) for token in tokens)
    after = rewrite_json(text, {"kept": 0, "x": wanted})
    assert parse_json(after, "") == {"kept": 0, "x": wanted}
    assert after.startswith(text[: text.index('"x"')])
