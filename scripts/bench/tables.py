"""Figures and verdicts as Markdown tables, padded so that they also read well in a terminal."""

from collections.abc import Iterable

from scripts.bench.sheet import Series, Sheet
from scripts.bench.verdict import Verdict

_OURS = "lspdeck"


def number(value: float | None) -> str:
    if value is None:
        return ""
    return f"{value:,.0f}" if value >= 20 or value == int(value) else f"{value:.{1 if value >= 2 else 2}f}"


def figures(sheet: Sheet) -> str:
    """A cell is `median (p95)`, and then how many times lspdeck's figure that is."""
    rows = [(subject, work, row) for subject, works in sheet.cells.items() for work, row in works.items()]
    columns = sorted(dict.fromkeys(who for _, _, row in rows for who in row), key=lambda who: who != _OURS)
    lines = []
    for subject, work, row in rows:
        ours, unit = sheet.median(subject, work, _OURS), next(iter(row.values())).unit
        cells = [_cell(row[who], None if who == _OURS else ours) if who in row else "" for who in columns]
        lines.append([subject, work, unit, *cells])
    return _table(["On", "Work", "Unit", *columns], lines)


def verdicts(judged: Iterable[Verdict]) -> str:
    lines = [
        [one.work, one.subject, f"{number(one.ours)} {one.unit}", number(one.limit), one.rule, one.outcome]
        for one in judged
    ]
    return _table(["Work", "On", "lspdeck", "Limit", "Target", "Result"], lines)


def _cell(series: Series, ours: float | None) -> str:
    parts = [number(series.median)] if series.samples else []
    if series.unit == "ms" and len(series.samples) > 1:
        parts.append(f"({number(series.p95)})")
    if series.wrong:
        parts.append(f"**{len(series.wrong)} of {len(series.wrong) + len(series.samples)} wrong**")
    elif ours:
        parts.append(f"{number(series.median / ours)}×")
    return " ".join(parts)


def _table(heads: list[str], lines: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(heads, *lines, strict=True)]
    rows = [heads, ["-" * width for width in widths], *lines]
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)
