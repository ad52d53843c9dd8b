"""What differs when a person is there."""

import os
import signal
import subprocess

import psutil
import pytest

from tests.support.command import PROGRAM, Terminal
from tests.support.files import write
from tests.support.shop import MANY_FILES, configure
from tests.support.waiting import until


def shown(lspdeck, *words, **options):
    with Terminal(lspdeck, *words, **options) as terminal:
        return terminal.read()


@pytest.mark.parametrize("hosted", [False, True])
def test_colour_is_for_a_terminal_that_wants_it(lspdeck, shop, hosted):
    if hosted:
        lspdeck("stop")
    assert "\x1b[32m✓" in shown(lspdeck, "status")
    assert shown(lspdeck, "status", env={"NO_COLOR": "1"}) == lspdeck("status").stdout
    assert "\x1b" not in lspdeck("status").stdout + shown(lspdeck, "status", env={"TERM": "dumb"})


def test_checking_a_folder_shows_a_bar_that_is_erased(lspdeck, shop):
    write(shop, MANY_FILES)
    bar, _, answer = shown(lspdeck, "diagnostics", "many").rpartition("\r\x1b[K")
    assert "####] 100/100 " in bar
    assert answer == "no errors or warnings; 100 files checked\n"
    assert lspdeck("diagnostics", "many").stderr == ""


@pytest.mark.parametrize(("reply", "status"), [("y", 0), ("", 3)])
def test_a_refusal_for_want_of_trust_asks_and_tries_again(lspdeck, shop, reply, status):
    configure("[servers.ty]", "runs_project_code = true")
    assert lspdeck("hover", "src/app.py:3:total").returncode == 3
    with Terminal(lspdeck, "hover", "src/app.py:3:total") as terminal:
        assert "lspdeck trust" in terminal.read(through="[y/N]")
        terminal.type(reply + "\n")
        assert ("def total" in terminal.read()) == (status == 0)
        assert terminal.process.wait() == status
    assert lspdeck("hover", "src/app.py:3:total").returncode == status


def test_ctrl_c_ends_the_call_quietly_and_spares_the_host(lspdeck, shop):
    lspdeck("touch", "src/app.py")
    host, server = lspdeck.host(), lspdeck.server("ty")
    server.suspend()
    with lspdeck.spawn("hover", "src/app.py:3:total", start_new_session=True) as process:
        until(lambda: psutil.Process(process.pid).net_connections("unix"))
        os.killpg(process.pid, signal.SIGINT)
        assert (process.communicate(), process.returncode) == (("", ""), 130)
    server.resume()
    assert lspdeck("hover", "src/app.py:3:total").returncode == 0
    assert lspdeck.host() == host


@pytest.mark.parametrize(
    ("line", "found"),
    [
        ("ren", ["rename", "rename-file"]),
        ("restart --timeout 3 gop", ["gopls"]),
        ("status --format ''", ["text", "json"]),
        ("format a.py --d", ["--dry-run"]),
        ("config sh", ["show"]),
        ("completion z", ["zsh"]),
        ("symbols sr", []),
    ],
)
def test_completion_in_bash(lspdeck, line, found):
    script = f"""
        eval "$(lspdeck completion bash)"
        COMP_WORDS=(lspdeck {line}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
        _lspdeck; echo "${{COMPREPLY[@]}}"
    """
    environment = os.environ | {"PATH": f"{os.path.dirname(PROGRAM)}:{os.environ['PATH']}"}
    output = subprocess.check_output(["bash", "-c", script], cwd=lspdeck.root, env=environment, text=True)
    assert output.split() == found
