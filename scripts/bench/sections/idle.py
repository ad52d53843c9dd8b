"""What a host and a dashboard cost while three servers are up and nobody asks anything."""

import shutil
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

import psutil

from scripts.bench import scratch
from scripts.bench.deck import SETTINGS, command, headless_host
from scripts.bench.plan import Plan
from scripts.bench.processes import MEGABYTE, cpu_secs
from scripts.bench.session import Session
from scripts.bench.sheet import Sheet
from scripts.bench.survey import calls_in
from scripts.bench.terminal import Terminal
from scripts.bench.verdict import Verdict

TITLE = "Idle, with three servers up"
_HEADLESS = "headless host"
_SETTLING_SECS = 3


def measure(plan: Plan, sheet: Sheet) -> None:
    targets = [f"{project.name}/{calls_in(project)[0].target}" for project in plan.projects]
    with Session("idle") as session:
        session.configure(SETTINGS, 'disabled = ["ruff"]\n')
        for project in plan.projects:
            shutil.copytree(
                project.folder(), session.root / project.name, ignore=shutil.ignore_patterns(".git")
            )

        def start_servers() -> None:
            for target in targets:
                command(session, "references", target)
                command(session, "diagnostics", target.partition(":")[0])

        def watch(processes: dict[str, psutil.Process], wait: Callable[[float], object]) -> None:
            wait(_SETTLING_SECS)
            began, before = time.monotonic(), {name: cpu_secs([one]) for name, one in processes.items()}
            wait(len(plan.rounds(10)))
            for name, one in processes.items():
                share = (cpu_secs([one]) - before[name]) / (time.monotonic() - began)
                sheet.record(name, "processor", "lspdeck", 100 * share, "% of a core")
                sheet.record(name, "memory", "lspdeck", one.memory_info().rss / MEGABYTE, "MB")

        start_servers()
        dashboard = Terminal(session, scratch.lspdeck())
        dashboard.painted("running")
        attached = psutil.Process(dashboard.process.pid)
        watch({_HEADLESS: headless_host(session.home), "attached dashboard": attached}, dashboard.watch)
        session.end_processes()

        dashboard = Terminal(session, scratch.lspdeck())
        dashboard.painted("pyright")
        # Time to become the host, which it does after the first frame.
        dashboard.watch(2)
        with ThreadPoolExecutor() as pool:
            starting = pool.submit(start_servers)
            while not starting.done():
                dashboard.watch(0.2)
            starting.result()
        watch({"hosting dashboard": psutil.Process(dashboard.process.pid)}, dashboard.watch)


def judge(sheet: Sheet) -> Iterator[Verdict]:
    for name in sheet.cells:
        yield Verdict(TITLE, name, sheet.median(name, "processor", "lspdeck"), 1, "under 1%", "% of a core")
    yield Verdict("Memory", _HEADLESS, sheet.median(_HEADLESS, "memory", "lspdeck"), 60, "under 60 MB", "MB")
