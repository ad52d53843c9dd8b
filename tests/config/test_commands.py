import json
import os
import sys
from pathlib import Path

from lspdeck.config.settings import user_file
from tests.config.support import CUSTOM
from tests.support.files import write, write_settings

FOREIGN = json.dumps(
    {"lsp": {"mine": {"command": ["mine-ls"], "extensions": [".py"], "env": {"A": "secret"}}}}
)


def test_config_show_names_sources_and_hides_env(lspdeck):
    write_settings("read_only = true\n" + CUSTOM + 'env = { TOKEN = "secret" }')
    shown = lspdeck.json("config", "show")
    assert shown["settings"]["read_only"] == {"value": True, "source": user_file()}
    assert shown["settings"]["enabled"] == {"value": True, "source": "default"}
    text = lspdeck("config", "show").stdout
    assert "TOKEN" in text
    assert "secret" not in text + json.dumps(shown)


def test_a_mistake_is_exit_status_2_without_a_traceback(lspdeck):
    write_settings("enabld = true")
    result = lspdeck("config", "show")
    assert result.returncode == 2
    assert result.stderr.endswith("unknown key enabld; did you mean enabled?\n")


def test_an_outside_file_goes_into_the_users_settings(lspdeck, home):
    source = write(home, {"other.json": FOREIGN}) / "other.json"
    dry = lspdeck("config", "import", source, "--dry-run").stdout
    assert "+[servers.mine]" in dry
    assert "secret" not in dry
    assert not os.path.exists(user_file())
    assert "mine routes after" in lspdeck("config", "import", source).stdout
    assert "secret" in Path(user_file()).read_text()


def test_a_workspaces_file_stays_in_the_workspace_and_needs_trust(lspdeck, root):
    write(root, {"opencode.json": FOREIGN})
    assert "lspdeck trust" in lspdeck("config", "import", "opencode.json").stdout
    assert not os.path.exists(user_file())
    assert lspdeck.json("config", "show")["servers"] == {}
    assert ".lspdeck.toml, for mine: mine-ls" in lspdeck("trust").stdout
    assert list(lspdeck.json("config", "show")["servers"]) == ["mine"]


def test_an_import_does_not_follow_a_checkouts_symlink_into_the_users_settings(lspdeck, root):
    own = write_settings("# mine\n")
    (write(root, {"opencode.json": FOREIGN}) / ".lspdeck.toml").symlink_to(own)
    assert lspdeck("config", "import", "opencode.json").returncode == 2
    assert own.read_text() == "# mine\n"


def test_trust_is_listed_and_revoked(lspdeck, root):
    lspdeck("trust", "--dry-run")
    assert lspdeck.json("trust", "list") == []
    lspdeck("trust")
    assert lspdeck.json("trust", "list") == [str(root)]
    assert [lspdeck("trust", "revoke").returncode for _ in range(2)] == [0, 2]
    assert lspdeck.json("trust", "list") == []


def test_a_plugins_own_program_answers_under_its_origin(lspdeck, root, home):
    server = {"command": "./run", "extensionToLanguage": {".py": "python"}, "weight": 50}
    launcher = f'#!/bin/sh\nexec "{Path(sys.executable).with_name("ty")}" server\n'
    plugin = write(home / "shop/plugins/snake", {".lsp.json": json.dumps({"snake": server}), "run": launcher})
    (plugin / "run").chmod(0o755)
    write(root, {"a.py": "total = 1\nprint(total)\n"})

    assert lspdeck("plugin", "marketplace", "add", home / "shop").returncode == 0
    assert lspdeck("plugin", "install", "snake@shop").stdout == "Installed snake@shop, with snake.\n"
    answer = lspdeck.json("definition", "a.py:2:total")
    assert (answer["servers"], answer["locations"][0]["line"]) == (["snake"], 1)
    assert lspdeck.json("status")["servers"][0]["origin"] == "plugin:snake@shop"

    assert lspdeck("plugin", "remove", "snake").returncode == 0
    assert lspdeck.json("plugin", "list") == []
    assert lspdeck.json("why", "a.py")["server"] != "snake"
