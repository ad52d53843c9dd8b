"""Any answer as text, for people and models alike."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lspdeck.model.answer import Answer, FileChange
from lspdeck.present import places, problems, status
from lspdeck.present.ink import plain
from lspdeck.present.inspection import inspection_lines
from lspdeck.present.words import count

if TYPE_CHECKING:
    from lspdeck.present.ink import Ink

# What a complete answer with an empty payload says.
_NOTHING = {
    "definition": "no definition",
    "type-definition": "no type definition",
    "implementation": "no implementations",
    "references": "no references",
    "hover": "no type or documentation here",
    "highlights": "no uses in this file",
    "callers": "no callers",
    "callees": "no calls",
    "supertypes": "no supertypes",
    "subtypes": "no subtypes",
    "selection": "no ranges here",
    "symbols": "no symbols",
    "folding": "no foldable ranges",
    "search": "no symbols match",
    "call-item": "no function here",
    "actions": "no actions here",
}
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def render(operation: str, answer: Answer, ink: Ink = plain, everything: bool = False) -> str:
    """The first line names any outcome other than `complete`. `everything` unfolds the status card."""
    notes = [" ".join(note.splitlines()) for note in answer.notes]
    lines = _payload(operation, answer, ink, everything)
    if answer.outcome != "complete":
        heading = ink(answer.outcome, "yellow" if answer.outcome == "partial" else "red")
        first = f"{heading}: {ink(notes[0])}" if notes else heading
        return "\n".join([first, *(ink(f"note: {note}", "dim") for note in notes[1:]), *lines])
    if not lines and operation in _NOTHING:
        lines = [_NOTHING[operation]]
    # Notes qualify a payload; with none, as after `stop`, they are the answer.
    lines += [ink(f"note: {note}", "dim") if lines else ink(note) for note in notes]
    return "\n".join(lines) or "done"


def _payload(operation: str, answer: Answer, ink: Ink, everything: bool) -> list[str]:
    lines = []
    if answer.status:
        lines += status.card(answer.status, ink, everything)
    if answer.route:
        lines += status.route_lines(answer.route, ink)
    if answer.inspection:
        lines += inspection_lines(answer.inspection)
    if answer.traffic:
        lines.append(count(len(answer.traffic.exchanges), "message"))
    if answer.paths is not None:
        lines.append(count(len(answer.paths), "file"))
    if answer.text:
        lines += map(ink, _split(answer.text))
    return lines + _places(operation, answer, ink) + _edit(answer, ink) + _problems(operation, answer, ink)


def _places(operation: str, answer: Answer, ink: Ink) -> list[str]:
    lines = []
    if answer.locations:
        lines += places.location_lines(answer.locations, ink)
        if (files := len({hit.path for hit in answer.locations})) > 1:
            lines.append(ink(f"{len(answer.locations)} in {files} files", "dim"))
    if answer.symbols:
        is_outline = operation in ("symbols", "context") and answer.outcome != "invalid"
        if is_outline and answer.text:
            lines.append(ink("symbols:", "bold"))
        lines += (places.outline_lines if is_outline else places.symbol_lines)(answer.symbols, ink)
    if answer.ranges:
        lines += places.span_lines(answer.ranges, ink, columns=operation != "folding")
    return lines


def _edit(answer: Answer, ink: Ink) -> list[str]:
    lines = [
        f"{ink(f'{action.number}.', 'cyan')} {ink(action.title)}"
        + (" " + ink(f"({action.kind})", "dim") if action.kind else "")
        for action in answer.actions or ()
    ]
    if answer.diff and not answer.applied:
        return lines + diff_lines(answer.diff, ink)
    if answer.files and answer.applied:
        lines += [ink(file_change(change)) for change in answer.files]
    elif answer.files:
        lines += [ink(f"not written: {file_change(change)}") for change in answer.files]
    return lines


def _problems(operation: str, answer: Answer, ink: Ink) -> list[str]:
    if answer.report:
        # The outcome of the report must not pass for that of the edit.
        heading = "" if answer.report.outcome == "complete" else "report: "
        return [heading + render("changed", answer.report, ink)]
    if operation == "changed":
        return problems.changed_lines(answer, ink)
    if operation in ("diagnostics", "problems"):
        return problems.diagnostics_lines(answer, ink)
    return problems.blocks(answer.diagnostics or [], ink)


def file_change(change: FileChange) -> str:
    if change.old_path:
        return f"renamed {change.old_path} to {change.path}"
    return f"{change.change} {change.path}"


def diff_lines(diff: str, ink: Ink) -> list[str]:
    return [ink(line, _DIFF_STYLES.get(line[:1], "")) for line in _split(diff)]


def _split(text: str) -> list[str]:
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n")
