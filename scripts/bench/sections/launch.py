"""From launch to the first frame that holds the dashboard's card."""

from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from scripts.bench import scratch
from scripts.bench.generated import SIZES, generated
from scripts.bench.plan import Plan
from scripts.bench.session import Session
from scripts.bench.sheet import Sheet, holding, in_turn
from scripts.bench.terminal import Terminal
from scripts.bench.verdict import Verdict, scaled

TITLE = "Dashboard, launch to a painted card"
WORK = "first frame"


def measure(plan: Plan, sheet: Sheet) -> None:
    lspdeck = scratch.lspdeck()
    programs = [
        ("lspdeck", [lspdeck], "pyright-langserver"),
        ("bare table", [lspdeck.with_name("python"), scratch.PROGRAMS / "bare_table.py"], "server-9"),
    ]
    if plan.peers:
        programs.append(("posting", [scratch.peer("posting") / "bin" / "posting"], "Collection"))
    for subject, size in SIZES.items():
        root = generated(size)
        with ExitStack() as stack:
            # Each keeps its home, so that only the round that warms up is a first run.
            sessions = {name: stack.enter_context(Session(name, root)) for name, _, _ in programs}
            for number in (-1, *plan.rounds(7)):
                for name, command, sign in in_turn(programs, number):
                    paint = partial(_first_frame, sessions[name], command, sign)
                    sheet.counting(number).time(subject, WORK, name, paint, holding(sign))
                    sessions[name].end_processes()


def judge(sheet: Sheet) -> Iterator[Verdict]:
    for basis, factor, rule in (
        ("bare table", 1.3, "1.3 × bare table"),
        ("posting", 1 / 2.5, "posting / 2.5"),
    ):
        for subject in sheet.cells:
            limit = scaled(sheet.median(subject, WORK, basis), factor)
            yield Verdict(TITLE, subject, sheet.median(subject, WORK, "lspdeck"), limit, rule)


def _first_frame(session: Session, command: list[Path], sign: str) -> str:
    return Terminal(session, *command).painted(sign)
