"""An inspection as titled sections for the inspector."""

import json
from collections.abc import Sequence

from lspdeck.model.inspection import Inspection, Usage
from lspdeck.present.inspection import summary
from lspdeck.present.status import MARKS
from lspdeck.present.words import clock, homely, megabytes, milliseconds
from lspdeck.tui.text import BLANK, FAINT, GOOD, MUTED, STYLES, Paragraph, cell, facts, plain

Section = tuple[str, list[Paragraph]]

# These are in the advice above the facts, or have a section of their own.
_SAID_ELSEWHERE = ("cause", "cure", "next", "progress", "usage")
_SHIPPED = {"catalog": "Settings from the catalog", "default": "Settings at their defaults"}
_BARS = "▁▂▃▄▅▆▇█"


def happenings(inspection: Inspection, width: int) -> list[Section]:
    known = [
        (name.replace("_", " "), homely(value))
        for name, value in summary(inspection)
        if name not in _SAID_ELSEWHERE
    ]
    earlier = None if inspection.row.failure else inspection.row.last_failure
    return [
        ("", facts([*known, ("its cure", earlier.cure if earlier else None)])),
        ("Usage", _usage(inspection.usage, width)),
        ("Timeline", _timeline(inspection)),
        ("Latency", _latency(inspection)),
    ]


def abilities(inspection: Inspection, width: int) -> list[Section]:
    by_source: dict[str, list[tuple[str, str]]] = {}
    # What someone chose matters more than what came with lspdeck.
    for one in sorted(inspection.settings, key=lambda one: (one.source in _SHIPPED, one.source)):
        by_source.setdefault(one.source, []).append((one.key, json.dumps(one.value, ensure_ascii=False)))
    return [
        ("Capabilities", _capabilities(inspection.capabilities, width)),
        *(
            (_SHIPPED.get(source) or f"Settings from {homely(source)}", facts(pairs))
            for source, pairs in by_source.items()
        ),
        ("Environment", facts((name, homely(value)) for name, value in inspection.environment.items())),
    ]


def sparkline(values: Sequence[float], ceiling: float) -> str:
    return "".join(_BARS[min(int(value / ceiling * len(_BARS)), len(_BARS) - 1)] for value in values)


def _usage(usage: list[Usage], width: int) -> list[Paragraph]:
    if not usage:
        return []
    recent, last = usage[-max(width - 26, 1) :], usage[-1]
    memory, load = [one.memory_bytes for one in recent], [one.cpu_percent for one in recent]
    return facts(
        [
            (
                "memory",
                cell(megabytes(last.memory_bytes), 8)
                + plain(sparkline(memory, max(memory) * 1.5 or 1), "$text-primary"),
            ),
            (
                "CPU",
                cell(f"{last.cpu_percent:.0f}%", 8) + plain(sparkline(load, max(*load, 100)), "$text-accent"),
            ),
            ("tree", f"{last.processes} processes" if last.processes > 1 else None),
        ]
    )


def _timeline(inspection: Inspection) -> list[Paragraph]:
    """Newest first, since that is what a short screen has room for."""
    return [
        (
            cell(clock(moment.at), 8, MUTED)
            + cell(moment.state, 8, STYLES[MARKS.get(moment.state, ("", ""))[1]]),
            plain(moment.detail or ""),
        )
        for moment in reversed(inspection.timeline)
    ]


def _latency(inspection: Inspection) -> list[Paragraph]:
    if not inspection.latencies:
        return []
    columns = "{:>5}  {:>7}  {:>7}".format
    rows = [
        (
            one.method.removeprefix("textDocument/"),
            columns(one.count, milliseconds(one.median_ms), milliseconds(one.p95_ms)),
        )
        for one in sorted(inspection.latencies, key=lambda one: -one.count)
    ]
    return facts([("", plain(columns("calls", "median", "p95"), FAINT)), *rows])


def _capabilities(offered: dict[str, bool], width: int) -> list[Paragraph]:
    room = max(map(len, offered), default=0)
    cells = [
        plain("✓ ", GOOD) + cell(name, room) if present else cell(f"✗ {name}", room + 2, FAINT)
        for name, present in offered.items()
    ]
    across = max((width - 1) // (room + 4), 1)
    return [BLANK.join(cells[start : start + across]) for start in range(0, len(cells), across)]
