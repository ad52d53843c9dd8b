"""The one shape of every answer. Lines and columns count from 1, columns in Unicode characters.

Paths are relative to the workspace, and absolute outside it.
"""

from dataclasses import dataclass, field
from typing import Literal, cast

from lspdeck.model.errors import DeckError
from lspdeck.model.inspection import Inspection, Traffic
from lspdeck.model.status import Route, Status

Outcome = Literal["complete", "partial", "unavailable", "unsupported", "failed", "refused", "invalid"]
Severity = Literal["error", "warning", "info", "hint"]

LINE_CHARACTERS = 400
"""The most of a source line that an answer holds."""


def around(line: str, index: int, length: int = LINE_CHARACTERS) -> str:
    """The line, or of a longer one the part that has this index at its middle."""
    if len(line) <= length:
        return line
    start = max(index - length // 2, 0)
    return "…" * (start > 0) + line[start : start + length] + "…" * (start + length < len(line))


@dataclass(slots=True)
class Location:
    path: str
    line: int
    column: int
    text: str
    """The source line."""
    name: str | None = None
    """The calling or called function, or the related type."""


@dataclass(slots=True)
class Symbol:
    name: str
    kind: str
    path: str
    line: int
    column: int
    """Where the name stands."""
    end_line: int
    depth: int = 0
    """Nesting in an outline, which lists a parent before its children."""
    container: str | None = None
    detail: str | None = None


@dataclass(slots=True)
class Span:
    """A fold or a selection range."""

    line: int
    column: int
    end_line: int
    end_column: int
    text: str
    """Its first line."""
    kind: str | None = None


@dataclass(slots=True)
class Diagnostic:
    path: str
    line: int
    column: int
    severity: Severity
    message: str
    code: str | None = None
    source: str | None = None
    unused: bool = False
    """True for a finding of unused or unreachable code."""


@dataclass(slots=True)
class FileChange:
    path: str
    change: Literal["modified", "created", "deleted", "renamed"]
    old_path: str | None = None


@dataclass(slots=True)
class Action:
    number: int
    title: str
    kind: str | None = None


@dataclass(slots=True)
class Answer:
    """An outcome with its payload. Fields that an operation does not fill stay None and out of its JSON."""

    outcome: Outcome = "complete"
    servers: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    locations: list[Location] | None = None
    symbols: list[Symbol] | None = None
    """An outline or search hits; with `invalid`, the candidates for an ambiguous name."""
    text: str | None = None
    ranges: list[Span] | None = None
    diagnostics: list[Diagnostic] | None = None
    checked: int | None = None
    """How many files were checked for `diagnostics`."""

    fixed: int | None = None
    older: int | None = None
    omitted: int | None = None
    """`changed`: problems that are gone, that were there before, and new ones past the cap."""
    lists_older: bool | None = None
    """True when `diagnostics` holds the older problems too."""

    files: list[FileChange] | None = None
    diff: str | None = None
    applied: bool | None = None
    actions: list[Action] | None = None
    report: "Answer | None" = None
    """The `changed` report that ends an applied edit."""

    warnings: list[str] | None = None
    """For the person rather than the model, each once per caller: a missing server and how to install it."""

    status: Status | None = None
    route: Route | None = None
    inspection: Inspection | None = None
    traffic: Traffic | None = None
    paths: list[str] | None = None

    @classmethod
    def from_error(cls, error: DeckError) -> "Answer":
        return cls(cast(Outcome, error.outcome), notes=[str(error)])

    def weaken(self, note: str) -> None:
        """Record that something is still open, so that the payload cannot pass for the whole answer."""
        if self.outcome == "complete":
            self.outcome = "partial"
        self.note(note)

    def note(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)

    def exit_status(self, operation: str) -> int:
        if self.outcome != "complete":
            return 2 if self.outcome == "invalid" else 3
        lists_error = any(found.severity == "error" for found in self.diagnostics or ())
        return int(lists_error and operation in ("diagnostics", "changed"))
