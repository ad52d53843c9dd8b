"""`lspdeck setup` as a person runs it."""

import json
import os
import re
import subprocess

import pytest

from lspdeck.agents import program
from lspdeck.agents.integrations import INTEGRATIONS
from lspdeck.config import trust
from lspdeck.model.errors import Failed
from tests.agents.support import Agent, context
from tests.support.command import PROGRAM
from tests.support.files import git, write
from tests.support.manual import page
from tests.support.shop import configure


def test_from_a_virtualenv(lspdeck, shop, monkeypatch):
    outside = os.environ["PATH"]
    monkeypatch.setenv("PATH", f"{os.path.dirname(PROGRAM)}:{outside}")
    configure("[servers.dud]", 'command = "false"', 'file_types = ["dud"]')
    write(shop, {"Gemfile": "", "cart.rb": "", "a.dud": ""})
    status = git(shop, "status", "--porcelain")

    assert f'+            "command": "exec {PROGRAM} hook"' in lspdeck("setup", "claude", "--dry-run").stdout
    assert not (shop / ".claude").exists()
    assert not trust.is_trusted(str(shop))

    run = lspdeck("setup", "claude")
    assert run.returncode == 0
    for line in (f"Trusted {shop}", "✓ ty works", "! dud does not start", "✗ ruby-lsp is missing"):
        assert line in run.stdout
    assert trust.is_trusted(str(shop))
    assert git(shop, "status", "--porcelain") == status

    hooks = json.loads((shop / ".claude/settings.local.json").read_text())["hooks"]
    payload = json.dumps(Agent(lspdeck).payload("Bash", {}))
    write(shop, {"src/new.py": "print(nothing)\n"})
    command = hooks["PostToolUse"][0]["hooks"][0]["command"]
    environment = os.environ | {"PATH": outside}
    reply = subprocess.run(
        command, shell=True, input=payload, text=True, capture_output=True, env=environment
    )
    assert context(json.loads(reply.stdout)).startswith("lspdeck ")

    assert "Removed .claude/settings.local.json" in lspdeck("setup", "claude", "--remove").stdout
    assert "hold no entry" in lspdeck("setup", "claude", "--remove").stdout


def test_on_the_path_it_writes_what_suits_any_machine(lspdeck, shop, tmp_path, monkeypatch):
    (tmp_path / "lspdeck").symlink_to(PROGRAM)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    result = lspdeck.json("setup", "claude")
    assert (result["command"], result["files"]) == ("lspdeck", [".mcp.json", ".claude/settings.json"])
    server = {"type": "stdio", "command": "lspdeck", "args": ["mcp"]}
    assert json.loads((shop / ".mcp.json").read_text()) == {"mcpServers": {"lspdeck": server}}
    assert (shop / ".mcp.json").stat().st_mode == (shop / "pyproject.toml").stat().st_mode


def test_a_machines_path_in_a_shared_file_is_said(lspdeck, shop):
    assert (
        "This machine's path to lspdeck is in opencode.json"
        in lspdeck("setup", "opencode", "--dry-run").stdout
    )


def test_a_bad_file_or_the_home_folder_changes_and_trusts_nothing(lspdeck, shop, home):
    write(shop, {".cursor/hooks.json": "{"})
    for options, cause in (((), "hooks.json is not valid JSON"), (("--root", home), "is not a project")):
        run = lspdeck("setup", "cursor", *options)
        assert run.returncode == 2
        assert cause in run.stderr
    assert not (shop / ".cursor/mcp.json").exists()
    assert trust.trusted_folders() == []


@pytest.mark.parametrize(
    ("command", "cause"), [("/nowhere/lspdeck", "not found"), ("true", "did not answer")]
)
def test_the_proof_fails_for_a_command_that_does_not_work(root, command, cause):
    with pytest.raises(Failed, match=cause):
        program.prove(command, str(root))


def test_the_manual_covers_each_agent_and_tool_and_its_payloads_run(lspdeck, shop):
    text = page("agents.md")
    for agent, integration in INTEGRATIONS.items():
        assert lspdeck("setup", agent, "--remove").returncode == 0
        assert f"lspdeck setup {agent}" in text
        for entry in integration.entries(str(shop), "lspdeck"):
            assert os.path.basename(entry.path) in text
    for tool in lspdeck.json("tools", "--edit-tools"):
        assert f"`{tool['name']}`" in text
    payloads = re.findall(r"lspdeck call '(.+)'", text)
    assert payloads
    for payload in payloads:
        assert lspdeck("call", payload).returncode == 0
