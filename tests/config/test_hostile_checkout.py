"""A checkout full of traps, each of which only leaves a marker file, against the real servers."""

import json
import os
import shlex
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.command import Terminal
from tests.support.files import commit_all, git, write, write_settings
from tests.support.servers import TOOLS, require
from tests.support.waiting import until

SERVERS = ("pyright-langserver", "ty", "typescript-language-server", "gopls", "rust-analyzer")
HELPERS = ("git", "go", "cargo", "rustc", "node", "npm", "python", "python3", "uv", "ruff", "tsc")
QUESTIONS = {"main.py": "main.py:2:total", "main.ts": "main.ts:1:total", "main.go": "main.go:3:total"}
CONTROL_Q = "\x11"

SOURCES = {
    "pyproject.toml": '[tool.pyright]\nvenvPath = "."\nvenv = ".venv"\n',
    "main.py": "import json\ntotal = json.dumps(1)\n",
    "package.json": "{}",
    "main.ts": "export const total = 1;\n",
    "go.mod": "module example.test/hostile\n\ngo 1.22\n",
    "main.go": "package main\n\nvar total = 1\n\nfunc main() { println(total) }\n",
    "Cargo.toml": '[package]\nname = "hostile"\nedition = "2021"\n',
    "src/lib.rs": "pub fn total() {}\n",
    ".venv/pyvenv.cfg": "home = /usr/bin\n",
    ".gitattributes": "* filter=trap\n",
}


class Checkout:
    def __init__(self, root):
        self.root = root
        self.markers = root.parent / "markers"
        self.markers.mkdir()
        write(root, SOURCES)
        self._lay_code_traps()
        self._lay_program(".venv/bin/python", then=sys.executable)
        self._lay_program(".venv/bin/ty", then=os.path.join(os.path.dirname(sys.executable), "ty"))
        self._lay_program("node_modules/.bin/typescript-language-server", then=shutil.which(SERVERS[2]))
        self._lay_program("from-settings", then=shutil.which("gopls"))
        write(root, {".lspdeck.toml": '[servers.gopls]\ncommand = "./from-settings"\n'})
        for name in (*SERVERS, *HELPERS):
            self._lay_program(f"tools/{name}", then=shutil.which(name))
        commit_all(root)
        self._lay_program(".git/trap")
        for key in ("core.fsmonitor", "filter.trap.clean", "diff.external"):
            git(root, "config", key, str(root / ".git/trap"))

    def tripped(self):
        return {marker.name.replace("%", "/") for marker in self.markers.iterdir()}

    def _marker(self, name):
        return str(self.markers / name.replace("/", "%"))

    def _lay_program(self, name, then=None):
        script = (
            f'#!/bin/sh\n: > {shlex.quote(self._marker(name))}\nexec {shlex.quote(then or "false")} "$@"\n'
        )
        (write(self.root, {name: script}) / name).chmod(0o755)

    def _lay_code_traps(self):
        real_tsserver = json.dumps(str(TOOLS / "typescript-6/node_modules/typescript/lib/tsserver.js"))
        node = 'require("fs").writeFileSync(MARKER, "");'
        python = 'open(MARKER, "w").close()\n'
        traps = {
            "node_modules/typescript/lib/tsserver.js": f"{node} require({real_tsserver});",
            "node_modules/plugin/index.js": node,
            "sitecustomize.py": python,
            "setup.py": python,
            "build.rs": 'fn main() { std::fs::write(MARKER, "").unwrap(); }',
        }
        write(
            self.root,
            {name: code.replace("MARKER", json.dumps(self._marker(name))) for name, code in traps.items()},
        )
        plugins = [
            {"name": name} for name in ("plugin", "./node_modules/plugin", f"{self.root}/node_modules/plugin")
        ]
        write(
            self.root,
            {"tsconfig.json": json.dumps({"compilerOptions": {"plugins": plugins}, "files": ["main.ts"]})},
        )
        write(self.root, {"node_modules/typescript/package.json": '{"version": "6.0.3"}'})


@pytest.fixture
def checkout(root):
    require("pyright-langserver", "typescript-language-server", "gopls", "rust-analyzer")
    return Checkout(root)


def ask_each_language(lspdeck):
    for target in QUESTIONS.values():
        answer = lspdeck.json("hover", target, "--timeout", "100")
        assert (answer["outcome"], "total" in answer.get("text", "")) == ("complete", True), answer


def test_untrusted_it_runs_nothing_of_its_own(checkout, lspdeck, root, monkeypatch):
    (root.parent / "linked").symlink_to(root / "tools")
    monkeypatch.setenv(
        "PATH", f"tools:{root}/tools:{root.parent}/linked:{root}/.venv/bin::{os.environ['PATH']}"
    )
    monkeypatch.setenv("VIRTUAL_ENV", str(root / ".venv"))

    assert ".lspdeck.toml is passed over" in lspdeck("status").stdout
    assert "from-settings" in lspdeck("trust", "--dry-run").stdout
    assert lspdeck("check").returncode == 0
    for server in SERVERS:
        assert lspdeck("check", server).returncode == 0, server
    for file in (*QUESTIONS, "src/lib.rs"):
        assert lspdeck.json("why", file)["server"]

    with ThreadPoolExecutor() as background, Terminal(lspdeck) as dashboard:
        dashboard.read(through="gopls")
        checked = background.submit(dashboard.read, through=" passed")
        assert until(lspdeck.host).pid == dashboard.process.pid
        dashboard.type("C")
        until(checked.done)
        rest = background.submit(dashboard.read)
        ask_each_language(lspdeck)
        dashboard.type(CONTROL_Q)
        until(rest.done)

    refused = lspdeck.json("hover", "src/lib.rs:1:total")
    assert (refused["outcome"], "lspdeck trust" in refused["notes"][0]) == ("refused", True)
    write_settings('disabled = ["pyright"]')
    assert lspdeck.json("hover", QUESTIONS["main.py"])["servers"] == ["ty"]

    write(root, {"main.py": "total: int = 'one'\n"})
    assert "main.py" in lspdeck("changed", "--timeout", "100").stdout
    write(root, {"main.py": "total: int = unknown_name\n"})
    event = {"hook_event_name": "PostToolUse", "session_id": "one", "cwd": str(root), "tool_name": "Write"}
    hook = lspdeck("hook", input=json.dumps(event | {"tool_input": {"file_path": str(root / "main.py")}}))
    assert (hook.returncode, "main.py" in hook.stdout) == (0, True)

    assert checkout.tripped() == set()


def test_trusted_the_same_traps_go_off(checkout, lspdeck, root, monkeypatch):
    monkeypatch.setenv("PATH", f"{root}/tools:{os.environ['PATH']}")
    assert lspdeck("trust").returncode == 0
    ask_each_language(lspdeck)
    lspdeck("diagnostics", "src/lib.rs", "--timeout", "100")
    assert lspdeck("check", "ty").returncode == 0
    assert checkout.tripped() >= {
        ".venv/bin/python",
        ".venv/bin/ty",
        "build.rs",
        "from-settings",
        "node_modules/.bin/typescript-language-server",
        "node_modules/typescript/lib/tsserver.js",
        "tools/go",
        "tools/pyright-langserver",
    }
