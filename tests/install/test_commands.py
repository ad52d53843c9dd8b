import json
import os

from lspdeck.config.catalog import load_catalog
from lspdeck.config.settings import user_file
from tests.install.helpers import TY, WORKS, npm_gives
from tests.support.command import Terminal
from tests.support.files import write, write_settings


def test_the_listing_marks_and_aligns_and_starts_nothing(machine, lspdeck, tmp_path):
    for program in ("nixd", "nil", "helm-ls"):
        machine.script(program, f"touch {tmp_path}/ran")
    write_settings('disabled = ["zls"]\n[servers.mine]\ncommand = "mine"\nfile_types = ["mine"]')
    result = lspdeck("check")
    lines = {line.split()[1]: " ".join(line.split()) for line in result.stdout.splitlines()}
    assert result.returncode == 0
    assert list(lines) == sorted([*load_catalog(), "mine"])
    assert lines["helm-ls"] == "✓ helm-ls (found: helm-ls)"
    assert lines["nil"] == "✗ nil (found: nil) (superseded by nixd) (needs trust)"
    assert lines["zls"] == "✗ zls (needs: zls) (disabled)"
    assert lines["mine"] == "✗ mine (needs: mine) (custom)"
    assert len({line.index("(") for line in result.stdout.splitlines()}) == 1

    rows = {row["id"]: row for row in lspdeck.json("check")}
    assert rows["mine"] == {
        "id": "mine",
        "command": "mine",
        "origin": "custom",
        "file_types": ["mine"],
        "available": False,
        "disabled": False,
        "needs_trust": False,
    }
    assert rows["nil"]["superseded_by"] == "nixd"
    assert not (tmp_path / "ran").exists()


def test_the_listing_has_colour_only_on_a_terminal(machine, lspdeck):
    for program in ("nixd", "nil"):
        machine.script(program, "exit 1")
    with Terminal(lspdeck, "check") as terminal:
        shown = terminal.read()
    for mark in ("\x1b[32m✓\x1b[0m nixd", "\x1b[33m✗\x1b[0m nil", "\x1b[31m✗\x1b[0m zls"):
        assert mark in shown
    with Terminal(lspdeck, "check", env={"NO_COLOR": "1"}) as terminal:
        assert "\x1b" not in terminal.read()


def test_the_listing_loads_nothing_heavy(lspdeck):
    loaded = lspdeck.modules("check")
    assert "lspdeck.routing.listing" in loaded
    assert not loaded & {"asyncio", "pygls", "rich", "textual", "tomlkit", "psutil"}


def test_the_handshake_decides_the_exit_status(machine, lspdeck):
    machine.script("zls", f'[ "$1" = --version ] && exit 3; exec {TY} server')
    result = lspdeck("check", "zls", "--format", "json")
    row = json.loads(result.stdout)
    assert (result.returncode, row["available"]) == (0, True)
    assert (row["version_check"], row["handshake"]) == ("failed with exit 3", "ok")
    assert lspdeck("check", "zls", "--version-only").returncode == 1

    missing = lspdeck("check", "haskell-language-server", "--format", "json")
    assert missing.returncode == 1 and "version_check" not in json.loads(missing.stdout)


def test_a_failed_check_shows_the_servers_words_as_text(machine, lspdeck):
    machine.script("zls", r"printf 'fatal: \033[2Jno toolchain\n' >&2; exit 1")
    result = lspdeck("check", "zls")
    assert result.returncode == 1
    assert "| fatal: \\x1b[2Jno toolchain" in result.stdout and "\x1b" not in result.stdout


def test_timeout_bounds_the_handshake(machine, lspdeck):
    machine.script("zls", '[ "$1" = --version ] || exec sleep 600')
    assert "within 0.2 s" in lspdeck.json("check", "zls", "--timeout", "0.2")["handshake"]


def test_mistakes_are_invalid(lspdeck):
    mistyped = lspdeck("check", "gopsl")
    assert mistyped.returncode == 2 and "gopls" in mistyped.stderr
    for words in (
        ["install"],
        ["install", "ty", "--missing"],
        ["check", "--version-only"],
        ["uninstall", "ty"],
    ):
        assert lspdeck(*words).returncode == 2, words


def test_the_catalog_tells_what_is_installable(lspdeck):
    rows = {row["id"]: row for row in lspdeck.json("catalog")}
    assert (rows["yamlls"]["installable"], rows["hls"]["installable"]) == (True, False)
    assert rows["yamlls"]["language_ids"] == {"yaml": "yaml", "yml": "yaml"}
    text = lspdeck("catalog").stdout
    assert "lspdeck install yamlls, or by hand: npm install -g yaml-language-server" in text
    assert "ghcup install hls" in text and "lspdeck install hls" not in text


def test_installing_what_is_missing_updating_and_removing(machine, lspdeck, root):
    write(root, {"a.vim": "", "b.hs": ""})
    npm_gives(machine, WORKS)
    result = lspdeck("install", "--missing")
    assert result.returncode == 1
    assert "✗ hls could not be installed" in result.stdout and "✓ vimls is installed" in result.stdout
    assert "added 1 package" in result.stderr

    os.unlink(root / "b.hs")
    assert lspdeck("install", "--missing").stdout.startswith("No server is missing")
    assert [(row["id"], row["passed"]) for row in lspdeck.json("install", "--update")] == [("vimls", True)]
    assert lspdeck.json("uninstall", "vimls") == {"id": "vimls", "removed": True}
    assert lspdeck.json("install", "--update") == []


def test_a_configured_path_that_is_missing_leads_to_the_settings_not_to_an_install(lspdeck, root):
    write_settings('[servers.vimls]\ncommand = "/nowhere/vimls"')
    write(root, {"a.vim": "let x = 1\n"})
    for words in (("check", "vimls"), ("hover", "a.vim:1:5"), ("start", "vimls")):
        run = lspdeck(*words)
        assert f"correct `command` in {user_file()}" in run.stdout + run.stderr
