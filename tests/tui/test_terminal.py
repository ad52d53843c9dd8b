"""The real command on a real terminal."""

import subprocess
import sys

import psutil
import pytest

from tests.support.command import Terminal
from tests.support.files import write
from tests.support.waiting import PATIENCE_SECS, is_gone, until


@pytest.fixture
def terminal(shop, lspdeck, tmp_path, monkeypatch):
    write(tmp_path, {"editor": '#!/bin/sh\necho "editing at $1"\nread line\necho "$line = 1" > "$2"\n'})
    monkeypatch.setenv("VISUAL", f"sh {tmp_path}/editor")
    size = {"TERM": "xterm-256color", "COLUMNS": "80", "LINES": "24"}
    with Terminal(lspdeck, env=size, start_new_session=True) as terminal:
        yield terminal


def test_an_open_editor_stalls_no_agent_and_quitting_leaves_no_process(terminal, lspdeck):
    terminal.see("hosting")
    terminal.type("4:src/app.py:3\re")
    terminal.see("editing at +3")
    assert "def total" in lspdeck("hover", "total").stdout
    assert lspdeck.host().pid == terminal.process.pid
    terminal.type("written_meanwhile\n")
    terminal.see("Outline")

    family = psutil.Process(terminal.process.pid).children(recursive=True)
    assert lspdeck.server("ty") in family
    terminal.type("q")
    terminal.see("\x1b[?1049l")
    assert terminal.process.wait(PATIENCE_SECS) == 0
    until(lambda: all(map(is_gone, family)))


def test_the_first_frame_loads_no_engine_and_no_other_pane(shop):
    program = (
        "import sys; from lspdeck.tui.dashboard import Dashboard; from lspdeck.tui.live import first_status\n"
        "assert Dashboard(first_status(sys.argv[1]), None).frame.live.status.servers; print(*sys.modules)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", program, shop], check=True, capture_output=True, text=True
    ).stdout
    late = (
        "pygls",
        "pygments",
        "lspdeck.model.answer",
        "lspdeck.engine",
        "lspdeck.client",
        "lspdeck.tui.dialogs",
        "lspdeck.tui.panes.explore",
    )
    assert [name for name in loaded.split() if name.startswith(late)] == []
