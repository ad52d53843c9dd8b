"""How long servers and their descendants outlive a host that had no chance to stop them."""

import json
import sys
import time
from collections.abc import Callable, Iterator

import psutil

from scripts.bench import scratch
from scripts.bench.deck import command, headless_host
from scripts.bench.plan import Plan
from scripts.bench.polyglot import Polyglot
from scripts.bench.processes import living_in
from scripts.bench.session import Session
from scripts.bench.sheet import Sheet
from scripts.bench.verdict import Verdict

TITLE = "Until the last process is gone"
_LIMIT_SECS = 3
_SCRIPT = scratch.REPOSITORY / "tests/support/scripted_server.py"
_STUBBORN = f"""
[servers.stubborn]
command = {json.dumps(sys.executable)}
args = ["-I", {json.dumps(str(_SCRIPT))}, "will-not-leave"]
file_types = ["fake"]
"""


def measure(plan: Plan, sheet: Sheet) -> None:
    with Session("endings") as session:
        workspace = Polyglot(session, plan.projects, _STUBBORN)

        def time_ending(work: str, end: Callable[[], object]) -> None:
            command(session, "start", "stubborn")
            sheet.record(work, "processes", "lspdeck", len(living_in(session.home)), "processes")
            sheet.time(work, "time", "lspdeck", lambda: _left_after(end, session), lambda left: not left)
            session.end_processes()

        for _ in plan.rounds(3):
            workspace.start_servers()
            time_ending("`kill -9` of a headless host", headless_host(session.home).kill)
            time_ending("`kill -9` of a hosting dashboard", workspace.hosting_dashboard().process.kill)
            time_ending("its terminal is closed", workspace.hosting_dashboard().close)


def judge(sheet: Sheet) -> Iterator[Verdict]:
    for work, row in sheet.cells.items():
        series = row["time"]["lspdeck"]
        slowest = max(series.samples) if series.is_right else None
        yield Verdict(TITLE, work, slowest, _LIMIT_SECS * 1000, f"the slowest within {_LIMIT_SECS} s")


def _left_after(end: Callable[[], object], session: Session) -> str:
    """The names of the processes that are still there long after the limit."""
    end()
    deadline = time.monotonic() + 3 * _LIMIT_SECS
    while (left := living_in(session.home)) and time.monotonic() < deadline:
        time.sleep(0.005)
    return " ".join(map(psutil.Process.name, left))
