"""What a host and a dashboard cost while three servers are up and nobody asks anything."""

import time
from collections.abc import Callable, Iterator

import psutil

from scripts.bench import scratch
from scripts.bench.deck import headless_host
from scripts.bench.plan import Plan
from scripts.bench.polyglot import Polyglot
from scripts.bench.processes import MEGABYTE, cpu_secs
from scripts.bench.session import Session
from scripts.bench.sheet import Sheet
from scripts.bench.terminal import Terminal
from scripts.bench.verdict import Verdict

TITLE = "Idle, with three servers up"
_HEADLESS = "headless host"
_SETTLING_SECS = 3


def measure(plan: Plan, sheet: Sheet) -> None:
    with Session("idle") as session:
        workspace = Polyglot(session, plan.projects)

        def watch(processes: dict[str, psutil.Process], wait: Callable[[float], object]) -> None:
            wait(_SETTLING_SECS)
            began, before = time.monotonic(), {name: cpu_secs([one]) for name, one in processes.items()}
            wait(len(plan.rounds(10)))
            for name, one in processes.items():
                share = (cpu_secs([one]) - before[name]) / (time.monotonic() - began)
                sheet.record(name, "processor", "lspdeck", 100 * share, "% of a core")
                sheet.record(name, "memory", "lspdeck", one.memory_info().rss / MEGABYTE, "MB")

        workspace.start_servers()
        dashboard = Terminal(session, scratch.lspdeck())
        dashboard.painted("running")
        attached = psutil.Process(dashboard.process.pid)
        watch({_HEADLESS: headless_host(session.home), "attached dashboard": attached}, dashboard.watch)
        session.end_processes()

        dashboard = workspace.hosting_dashboard()
        watch({"hosting dashboard": psutil.Process(dashboard.process.pid)}, dashboard.watch)


def judge(sheet: Sheet) -> Iterator[Verdict]:
    for name in sheet.cells:
        yield Verdict(TITLE, name, sheet.median(name, "processor", "lspdeck"), 1, "under 1%", "% of a core")
    yield Verdict("Memory", _HEADLESS, sheet.median(_HEADLESS, "memory", "lspdeck"), 60, "under 60 MB", "MB")
