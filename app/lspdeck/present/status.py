"""The status card's marks, colours, tags and facts, for the command line and the dashboard.

The pieces are raw text: show them through an ink or `safe.one_line`.
"""

from __future__ import annotations

import math
import time

from lspdeck.present.words import duration

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lspdeck.model.status import Failure, Route, ServerRow, Status
    from lspdeck.present.ink import Ink

# By state: the mark and its colour.
MARKS = {
    "starting": ("✓", "green"),
    "ready": ("✓", "green"),
    "stopped": ("✓", "green"),
    "idle": ("✓", "green"),
    "failed": ("!", "yellow"),
    "broken": ("!", "yellow"),
    "superseded": ("✗", "yellow"),
    "missing": ("✗", "red"),
}


def card(status: Status, ink: Ink, everything: bool = False) -> list[str]:
    """The card's lines. Unless `everything` is asked for, incidental servers fold into one."""
    rows = [row for row in status.servers if everything or not row.incidental]
    width = max((len(ink(label(row))) for row in rows), default=0)
    body = [ink(note, "yellow") for note in card_warnings(status)]
    for row in rows:
        mark, colour = MARKS[row.state]
        body.append(f"{ink(mark, colour)} {ink(label(row)):<{width}}  {ink(f'({fact(row)})', 'dim')}")
        body += [f"    {ink(note, style)}" for note, style in row_notes(row)]
    if not rows and status.enabled:
        body.append("No language server applies here. `lspdeck catalog` lists them all.")
    body += [ink(f"note: {note}", "dim") for note in status.notes]
    if not everything and (closing := folded_line(status.servers)):
        body.append(ink(closing, "dim"))
    return [ink(f"Language servers in {status.root}", "bold"), *(f"  {line}" for line in body)]


def card_warnings(status: Status) -> list[str]:
    """What affects every server."""
    warnings = [] if status.enabled else ["Language servers are switched off (enabled = false)."]
    if status.settings_error:
        warnings.append(f"The last good settings stay in force: {status.settings_error}")
    return warnings


def tags(row: ServerRow) -> list[str]:
    """What sets a row apart from a running or a missing one, so that it reads without colour."""
    found = []
    if row.state == "superseded" and row.superseded_by:
        found.append(f"superseded by {row.superseded_by}")
    elif row.state not in ("ready", "missing"):
        found.append(row.state)
    if row.needs_trust:
        found.append("needs trust")
    if row.origin != "builtin":
        found.append(row.origin)
    return found


def label(row: ServerRow) -> str:
    return " ".join([row.id, *(f"({tag})" for tag in tags(row))])


def fact(row: ServerRow) -> str:
    """Such as `found: gopls, for: ./api`, without the brackets around it."""
    text = f"{'needs' if row.state == 'missing' else 'found'}: {row.command}"
    if row.root == ".":
        return text
    return f"{text}, for: {row.root if row.root.startswith('/') else './' + row.root}"


def row_notes(row: ServerRow, elapsed: float = 0) -> list[tuple[str, str]]:
    """The lines under a row, each with its style, `elapsed` seconds after the row was read."""
    notes = []
    if row.failure:
        notes.append((f"{row.failure.cause.rstrip('.')}; {retry(row.failure, elapsed)}", "yellow"))
        if row.failure.cure:
            notes.append((row.failure.cure, "dim"))
    elif row.last_failure:
        notes.append((f"failed {age(row.last_failure)}: {row.last_failure.cause}", "dim"))
    if row.progress:
        notes.append((row.progress, "dim"))
    return notes + [(note, "yellow") for note in row.notes]


def retry(failure: Failure, elapsed: float = 0) -> str:
    if failure.retry_in_secs is None:
        return "no retry until it is restarted"
    left = math.ceil(failure.retry_in_secs - elapsed)
    return f"retry in {left} s" if left > 0 else "retry at the next request"


def age(failure: Failure) -> str:
    return f"{duration(time.time() - failure.at)} ago"


def folded_line(rows: list[ServerRow]) -> str | None:
    """The closing line that names the incidental servers."""
    ids = dict.fromkeys(row.id for row in rows if row.incidental)
    return f"Not installed, and no files here for them: {', '.join(ids)}" if ids else None


def route_lines(route: Route, ink: Ink) -> list[str]:
    """Where a file goes, then each candidate with its reason."""
    winner = f"{route.server}, rooted at {route.root}" if route.server else "no server"
    if route.diagnostics_servers:
        winner += f"; diagnostics from {', '.join(route.diagnostics_servers)}" + " too" * bool(route.server)
    lines = [ink(f"{route.path}: {winner}", "bold")]
    width = max((len(candidate.id) for candidate in route.candidates), default=0)
    for candidate in route.candidates:
        used = candidate.id == route.server or candidate.id in route.diagnostics_servers
        mark = ink("✓", "green") if used else ink("✗", "dim")
        lines.append(f"  {mark} {ink(candidate.id):<{width}}  {ink(candidate.reason)}")
    return lines + [ink(f"note: {note}", "dim") for note in route.notes]
