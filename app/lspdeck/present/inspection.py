"""What is known about one server: the text of `logs`, and a report to paste into a bug tracker."""

import json
import platform
import shlex
import signal

from lspdeck.model.inspection import Inspection
from lspdeck.model.version import VERSION
from lspdeck.present.safe import one_line
from lspdeck.present.status import age, retry
from lspdeck.present.words import aligned, clock, count, homely, megabytes


def ending(exit_code: int) -> str:
    """Such as `exit status 1` or `signal 9 (SIGKILL)`."""
    if exit_code >= 0:
        return f"exit status {exit_code}"
    names = {member.value: f" ({member.name})" for member in signal.Signals}
    return f"signal {-exit_code}{names.get(-exit_code, '')}"


def summary(inspection: Inspection) -> list[tuple[str, str]]:
    """The main facts by name, the failure first. They are raw text."""
    row = inspection.row
    facts: list[tuple[str, str | None]] = [("state", row.state + (f" (pid {row.pid})" if row.pid else ""))]
    if failure := row.failure or row.last_failure:
        facts += [
            ("cause" if row.failure else "last failure", f"{failure.cause} ({age(failure)})"),
            ("cure", failure.cure),
            ("ended by", None if failure.exit_code is None else ending(failure.exit_code)),
            ("next", retry(failure) if row.failure else None),
        ]
    facts += [
        ("progress", row.progress),
        ("install", row.install_hint if row.state == "missing" else None),
        ("command", shlex.join(inspection.argv) or row.command),
        ("root", row.root),
        ("origin", row.origin),
        ("version", inspection.version),
        *row.facts.items(),
        *(("note", note) for note in row.notes),
    ]
    if inspection.usage:
        last = inspection.usage[-1]
        tree = f" in {last.processes} processes" if last.processes > 1 else ""
        facts.append(("usage", f"{megabytes(last.memory_bytes)}, {last.cpu_percent:.0f}% CPU{tree}"))
    return [(name, value) for name, value in facts if value]


def error_output(inspection: Inspection) -> list[str]:
    """The live tail, or else what was kept with the failure."""
    failure = inspection.row.failure or inspection.row.last_failure
    return inspection.stderr or (failure.stderr.splitlines() if failure else [])


def inspection_lines(inspection: Inspection) -> list[str]:
    offered = [name for name, present in inspection.capabilities.items() if present]
    lacking = [name for name, present in inspection.capabilities.items() if not present]
    sections = {
        inspection.row.id: aligned(summary(inspection)),
        "Timeline": aligned(
            (f"{clock(moment.at)} {moment.state}", moment.detail or "") for moment in inspection.timeline
        ),
        "Capabilities": aligned(
            (verb, ", ".join(names)) for verb, names in (("offers", offered), ("lacks", lacking)) if names
        ),
        "Latency": aligned(
            (
                row.method,
                f"{count(row.count, 'call')}, median {row.median_ms:.1f} ms, p95 {row.p95_ms:.1f} ms",
            )
            for row in inspection.latencies
        ),
        "Settings": aligned(
            (setting.key, f"{json.dumps(setting.value, ensure_ascii=False)}  ({setting.source})")
            for setting in inspection.settings
        ),
        "Environment": aligned(inspection.environment.items()),
        "Error output": error_output(inspection),
    }
    lines = []
    for title, body in sections.items():
        if body:
            lines += [title, *(f"  {line}" for line in body)]
    return [one_line(line) for line in lines]


def bug_report(inspection: Inspection) -> str:
    """The text of `logs` under the versions in use, with the home folder written as `~`."""
    heading = f"lspdeck {VERSION}, Python {platform.python_version()}, {platform.platform()}"
    return homely("\n".join([heading, "", *inspection_lines(inspection)]))
