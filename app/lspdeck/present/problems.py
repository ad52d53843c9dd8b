"""Diagnostics as text: one block for each file, and a line that sums them up."""

from __future__ import annotations

import re
from collections import Counter
from typing import TYPE_CHECKING

from lspdeck.model.answer import Answer, Diagnostic
from lspdeck.present.places import by_file
from lspdeck.present.words import count

if TYPE_CHECKING:
    from lspdeck.present.ink import Ink

# By severity: the word and its colour.
SEVERITIES = {
    "error": ("ERROR", "red"),
    "warning": ("WARN", "yellow"),
    "info": ("INFO", "cyan"),
    "hint": ("HINT", "dim"),
}
_UNPUNCTUATED_BREAK = re.compile(r"(?<=[\w`'\")\]])[ \t\r]*\n")


def blocks(diagnostics: list[Diagnostic], ink: Ink) -> list[str]:
    lines = []
    for path, group in by_file(diagnostics).items():
        name = path.replace('"', "&quot;")
        lines.append(ink(f'<diagnostics file="{name}">', "bold"))
        lines += [
            f"{ink(*SEVERITIES[found.severity])} [{found.line}:{found.column}] {ink(message(found))}"
            for found in group
        ]
        lines.append(ink("</diagnostics>", "dim"))
    return lines


def message(diagnostic: Diagnostic) -> str:
    """On one line, with its code."""
    text = " ".join(_UNPUNCTUATED_BREAK.sub("; ", diagnostic.message.strip()).split())
    return f"{text} ({diagnostic.code})" if diagnostic.code else text


def tally(diagnostics: list[Diagnostic]) -> str:
    """Such as `2 errors, 1 warning`."""
    numbers = Counter(found.severity for found in diagnostics)
    return ", ".join(
        count(numbers[severity], severity) for severity in sorted(numbers, key=[*SEVERITIES].index)
    )


def diagnostics_lines(answer: Answer, ink: Ink) -> list[str]:
    found = answer.diagnostics or []
    parts = [tally(found) or ("no errors or warnings" if answer.outcome == "complete" else "")]
    if answer.checked is not None:
        parts.append(f"{count(answer.checked, 'file')} checked")
    return [*blocks(found, ink), *_closing(parts)]


def changed_lines(answer: Answer, ink: Ink) -> list[str]:
    found = answer.diagnostics or []
    older = "of them already there" if answer.lists_older else "already there"
    counts = ((answer.omitted, "more not shown"), (answer.fixed, "fixed"), (answer.older, older))
    parts = [tally(found) or ("no new problems" if answer.outcome == "complete" else "")]
    parts += [f"{number} {meaning}" for number, meaning in counts if number]
    return [*blocks(found, ink), *_closing(parts)]


def _closing(parts: list[str]) -> list[str]:
    line = "; ".join(filter(None, parts))
    return [line] if line else []
