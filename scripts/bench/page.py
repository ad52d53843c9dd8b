"""Putting the last results into the performance page, between its markers."""

import os
import platform
import re
from pathlib import Path

import psutil

from scripts.bench import results, tables
from scripts.bench.chart import chart
from scripts.bench.results import SECTIONS
from scripts.bench.scratch import REPOSITORY
from scripts.bench.sheet import Sheet

PAGE = REPOSITORY / "docs" / "performance.md"


def write(page: Path = PAGE) -> None:
    main, held_out = results.saved("main"), results.saved("held-out")
    if missing := SECTIONS.keys() - main.keys():
        raise SystemExit(f"the page needs every section; first run --only {' '.join(sorted(missing))}")
    parts = {
        "machine": _machine([*main.values(), *held_out.values()]),
        "targets": _targets(main),
        "held-out": _targets(held_out) if held_out else "Not measured.",
        **{name: tables.figures(sheet) for name, sheet in main.items()},
    }
    text = page.read_text()
    for name, part in parts.items():
        before, opening, rest = text.partition(f"<!-- {name} -->\n")
        _, closing, after = rest.partition(f"<!-- /{name} -->")
        if not closing:
            raise SystemExit(f"{page} lacks the markers for {name}")
        text = f"{before}{opening}\n{part}\n\n{closing}{after}"
    page.write_text(text)
    page.with_suffix(".svg").write_text(chart(main))


def _targets(sheets: dict[str, Sheet]) -> str:
    return tables.verdicts(
        verdict for name, sheet in sheets.items() for verdict in SECTIONS[name].judge(sheet)
    )


def _machine(sheets: list[Sheet]) -> str:
    model = re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text())
    return (
        f"Measured on {' and '.join(sorted({sheet.day for sheet in sheets}))}, on "
        f"{len(os.sched_getaffinity(0))} cores ({model[1] if model else platform.machine()}) with "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB of memory, "
        f"{platform.freedesktop_os_release()['PRETTY_NAME']} and Python {platform.python_version()}."
    )
