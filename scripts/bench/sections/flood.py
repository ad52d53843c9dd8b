"""From a key to its repaint, while a server logs 1,000 lines a second and Problems has 10,000 rows."""

import json
import random
import re
import sys
from collections.abc import Iterator

from scripts.bench import scratch
from scripts.bench.deck import SETTINGS
from scripts.bench.plan import Plan
from scripts.bench.session import Session
from scripts.bench.sheet import Sheet, holding
from scripts.bench.terminal import ENTER, Terminal
from scripts.bench.verdict import Verdict

TITLE = "Key to repaint under a log flood"
_SUBJECT = "10,000 problems"
# Long enough that the keys stay in one file, whose heading would be a row without a problem.
_FILES, _LINES = 20, 500
_SERVER = """
[servers.flooding]
command = {python}
args = [{program}]
file_types = ["flood"]
"""
_PAGE_DOWN = "\x1b[6~"


def measure(plan: Plan, sheet: Sheet) -> None:
    pauses = random.Random(1)
    with Session("flood") as session:
        dashboard = _flooded(session)

        def press(work: str, key: str, sign: str, dwell: float = 0.1) -> None:
            # Uneven pauses, so that keys meet the dashboard's own timers in every phase.
            dashboard.watch(pauses.uniform(0.03, dwell))
            sheet.time(_SUBJECT, work, "lspdeck", lambda: dashboard.press(key, sign), holding())

        dashboard.press("3", "10,?000 errors")
        dashboard.watch(0.5)
        page = dashboard.press(_PAGE_DOWN * 2, r"problem \d{5}")
        # With the cursor on the last row, each key brings one more problem into view.
        last = max(map(int, re.findall(r"problem (\d{5})", page + dashboard.watch(0.5))))
        for number in plan.rounds(100):
            press("down a row in Problems", "j", f"problem {last + 1 + number:05}")
        for _ in plan.rounds(20):
            press("Problems to the card", "1", "Latest calls")
            press("the card to the log", ENTER, "Output")
            press("the log to Problems", "3", r"problem \d{5}", dwell=0.8)


def judge(sheet: Sheet) -> Iterator[Verdict]:
    for work, row in sheet.cells[_SUBJECT].items():
        keys = row["lspdeck"]
        yield Verdict(TITLE, work, keys.p95 if keys.is_right else None, 50, "p95 under 50 ms")


def _flooded(session: Session) -> Terminal:
    program = json.dumps(str(scratch.PROGRAMS / "flooding_server.py"))
    session.configure(SETTINGS, _SERVER.format(python=json.dumps(sys.executable), program=program))
    for file in range(_FILES):
        lines = (f"{file * _LINES + line:05}\n" for line in range(_LINES))
        (session.root / f"{file:03}.flood").write_text("".join(lines))
    dashboard = Terminal(session, scratch.lspdeck())
    dashboard.painted("flooding")
    dashboard.press("3", "No problems")
    dashboard.press("w", "10,?000 errors")
    dashboard.press("1", "Latest calls")
    # The panes load when first shown, and the notice of the check's end takes a while to leave.
    dashboard.press(ENTER, "indexed item")
    dashboard.watch(2)
    return dashboard
