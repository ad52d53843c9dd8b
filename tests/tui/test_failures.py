"""Each common cause, brought about for real, is on the card at once and explained one key later."""

import os
import signal

import pytest

from tests.install.helpers import TY
from tests.support.deck import configure
from tests.support.files import write
from tests.support.servers import require
from tests.tui.driver import dashboard

OLD_NODE = "echo 'Error [ERR_UNKNOWN_BUILTIN_MODULE]: No such built-in module: node:fs' >&2; exit 1"
SHIM = "echo \"error: Unknown binary 'rust-analyzer' in official toolchain 'stable'.\" >&2; exit 1"
CAUSES = {
    "shim": (
        f"#!/bin/sh\n{SHIM}\n",
        {"extends": "rust-analyzer", "runs_project_code": False},
        "rustup component add",
    ),
    "interpreter": ("#!/usr/bin/env no-such-node\n", {}, "install no-such-node"),
    "old node": (f"#!/bin/sh\n{OLD_NODE}\n", {}, "install a current Node.js"),
    "arguments": (f"#!/bin/sh\nexec {TY} server --wrong\n", {}, "it rejected its arguments"),
    "not LSP": ("#!/bin/sh\nyes | tr -d '\\n'\n", {}, "is not LSP"),
    "timeout": ("#!/bin/sh\nexec sleep 600\n", {"startup_timeout_secs": 0.2}, "timed out"),
    "unknown": ("#!/bin/sh\necho 'the moon is full' >&2\nexit 7\n", {}, "exit status 7"),
}


def only_server(folder, script, mode=0o755, **keys):
    write(folder, {"server": script})
    (folder / "server").chmod(mode)
    table = {"command": str(folder / "server"), "file_types": ["x"], "root_markers": []}
    configure(only=[], servers={"mine": table | keys})


@pytest.mark.parametrize("cause", CAUSES)
async def test_a_server_that_cannot_start(root, tmp_path, cause):
    script, keys, explanation = CAUSES[cause]
    only_server(tmp_path, script, **keys)
    async with dashboard(root) as ui:
        ui.press("s")
        await ui.see("! mine (failed)", "! 1")
        ui.press("enter")
        await ui.see("Output")
        await ui.read(explanation)


async def test_no_execute_permission_is_mended_by_the_cure(root, tmp_path):
    only_server(tmp_path, f"#!/bin/sh\nexec {TY} server\n", 0o644)
    async with dashboard(root) as ui:
        ui.press("s")
        await ui.read("no execute permission")
        await ui.read("chmod +x")
        (tmp_path / "server").chmod(0o755)
        ui.press("r")
        await ui.see("mine ● running")
        await ui.see_no("! 1")


async def test_missing_typescript(root):
    require("typescript-language-server")
    options = {"init_options": {"tsserver": {"path": str(root.parent / "absent")}}}
    configure(only=["typescript-language-server"], servers={"typescript-language-server": options})
    write(root, {"package.json": "{}", "a.ts": ""})
    async with dashboard(root) as ui:
        ui.press("s", "enter")
        await ui.see("(failed)", "TypeScript", "missing")


async def test_a_kill_raises_one_toast_and_outlasts_the_host(shop):
    async with dashboard(shop) as ui:
        ui.press("s")
        await ui.see("ty ● running")
        os.kill(ui.pane.row.pid, signal.SIGKILL)
        await ui.see("! ty (failed)", "killed by SIGKILL", "! 1")
        ui.live.reread_status()
        ui.press("5")
        await ui.see("start ty", "! 1")
        assert [toast for toast in ui.toasts if "failed" in toast] == ["ty failed: it was killed by SIGKILL"]
    async with dashboard(shop) as ui:
        await ui.see("ty (idle)", " ago: it was killed by SIGKILL")
        ui.press("enter")
        await ui.see("signal 9 (SIGKILL)")


async def test_the_countdown_runs_and_the_bug_report_hides_secrets(root, tmp_path):
    only_server(tmp_path, '#!/bin/sh\necho "my key is $KEY" >&2\nexit 1\n', env={"KEY": "open-sesame"})
    async with dashboard(root) as ui:
        ui.press("s")
        first = await ui.until(lambda: next((line for line in ui.lines if "Retry " in line), None))
        await ui.until(lambda: first not in ui.lines or "next request" in first)
        ui.press("enter")
        await ui.see("my key is", "Timeline")
        ui.press("y")
        report = await ui.until(lambda: ui.app.clipboard)
        assert "my key is" in report and "KEY" in report
        assert "open-sesame" not in report + ui.text
