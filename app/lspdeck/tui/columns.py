"""Calls and problems as the lines of a list, for their own tabs and for the glance under the card."""

import json

from textual.content import Content

from lspdeck.model.answer import Diagnostic
from lspdeck.model.events import Call
from lspdeck.present.problems import SEVERITIES, tally
from lspdeck.present.transcript import who
from lspdeck.present.words import clock, milliseconds
from lspdeck.tui.text import (
    BAD,
    BLANK,
    FAINT,
    GOOD,
    MUTED,
    STYLES,
    WARNING,
    cell,
    ending_of,
    fit,
    plain,
    spread,
)

_OUTCOME_STYLES = {"complete": GOOD, "partial": WARNING, "unsupported": WARNING, None: "$text-secondary"}


def call_line(call: Call, width: int) -> Content:
    took = "" if call.duration_ms is None else milliseconds(call.duration_ms)
    room = _call_widths(width)[2] - len(call.operation) - 1
    return _call_columns(
        width,
        plain(clock(call.at), MUTED),
        plain(who(call), MUTED if call.via == "dashboard" else "$text-accent"),
        plain(f"{call.operation} ", "bold") + plain(ending_of(arguments(call), room)),
        plain(", ".join(call.servers), MUTED),
        plain(took.rjust(7)),
        plain(call.outcome or "running…", outcome_style(call.outcome)),
    )


def call_heads(width: int) -> Content:
    return _call_columns(width, *map(plain, ("time", "who", "call", "server", "   took", "outcome")))


def _call_widths(width: int) -> list[int]:
    """On a narrow screen the call's own column keeps its room at the others' cost."""
    widths = [8, 14, 0, 18, 7, 11] if width >= 105 else [8, 10, 0, 8 if width >= 74 else 0, 7, 8]
    widths[2] = width - sum(room + 2 for room in widths if room)
    return widths


def _call_columns(width: int, *values: Content) -> Content:
    columns = zip(values, _call_widths(width), strict=True)
    return BLANK.join(fit(value, room) for value, room in columns if room > 0)[:width]


def outcome_style(outcome: str | None) -> str:
    return _OUTCOME_STYLES.get(outcome, BAD)


def arguments(call: Call) -> str:
    """As they would stand on a command line."""
    words: list[str] = []
    for name, value in call.arguments.items():
        if isinstance(value, list):
            words += map(str, value)
        elif isinstance(value, str):
            words += [value] if name != "server_root" else [f"in {value}"] * (value != ".")
        elif isinstance(value, dict):
            words.append(json.dumps(value, ensure_ascii=False))
        elif value:
            words.append(f"--{name.replace('_', '-')}" + ("" if value is True else f" {value}"))
    return " ".join(words)


def problem_line(found: Diagnostic, place: Content, width: int) -> Content:
    word, colour = SEVERITIES[found.severity]
    line = cell(word, 5, STYLES[colour]) + place + plain(found.message[:width].partition("\n")[0])
    code = plain(found.code or "", FAINT)
    return spread(line, code, width) if line.cell_length + code.cell_length + 2 <= width else line


def file_line(path: str, problems: list[Diagnostic], width: int) -> Content:
    """A file with its tally, in the colour of its first problem."""
    counts = plain(tally(problems), STYLES[SEVERITIES[problems[0].severity][1]])
    return spread(plain(ending_of(path, width - len(counts) - 2)), counts, width)
