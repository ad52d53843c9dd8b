"""What the engine tells those who watch."""

from dataclasses import dataclass, field
from typing import Any

from lspdeck.model.answer import Diagnostic, Outcome
from lspdeck.model.status import ServerRow


@dataclass(slots=True)
class Progress:
    """How far one call has come. It goes to that caller alone."""

    message: str
    done: int | None = None
    total: int | None = None


@dataclass(slots=True)
class ServerChanged:
    """A started server has a new state or new progress."""

    row: ServerRow


@dataclass(slots=True)
class ServerMissing:
    """A call needed this server for this file, and it is not installed."""

    id: str
    path: str


@dataclass(slots=True)
class StatusStale:
    """Settings, trust, installs, project markers or the host changed, or events were lost: ask again."""


@dataclass(slots=True)
class ProblemsChanged:
    """These are now all the errors and warnings of this file."""

    path: str
    diagnostics: list[Diagnostic]


@dataclass(slots=True)
class Call:
    """One call by anyone. It is announced as it starts, with no outcome, and again as it ends.

    Ended calls are also the lines of the transcript.
    """

    id: str
    at: float
    caller: str
    via: str
    operation: str
    arguments: dict[str, Any]
    outcome: Outcome | None = None
    duration_ms: float | None = None
    text: str | None = None
    """The answer as text, as it was returned."""
    servers: dict[str, str] = field(default_factory=dict)
    """Each server that answered, with its origin."""
    files: list[str] = field(default_factory=list)


Event = ServerChanged | ServerMissing | StatusStale | ProblemsChanged | Call
