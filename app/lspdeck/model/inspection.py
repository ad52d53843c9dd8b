"""Everything that can be known about one server, for `logs` and the dashboard's inspector."""

from dataclasses import dataclass, field
from typing import Any, Literal

from lspdeck.model.status import ServerRow


@dataclass(slots=True)
class Moment:
    at: float
    state: str
    detail: str | None = None


@dataclass(slots=True)
class Usage:
    """One sample over the whole process tree."""

    memory_bytes: int
    cpu_percent: float
    processes: int


@dataclass(slots=True)
class Latency:
    method: str
    count: int
    median_ms: float
    p95_ms: float


@dataclass(slots=True)
class Setting:
    key: str
    value: Any
    source: str


@dataclass(slots=True)
class Inspection:
    """Nothing here holds a configured `env` value."""

    row: ServerRow
    argv: list[str] = field(default_factory=list)
    """The command line, starting with the resolved path."""
    environment: dict[str, str] = field(default_factory=dict)
    version: str | None = None
    stderr: list[str] = field(default_factory=list)
    """The tail of its error output and log messages."""
    timeline: list[Moment] = field(default_factory=list)
    usage: list[Usage] = field(default_factory=list)
    """Oldest first. A sample is taken when someone asks, at most once a second."""
    latencies: list[Latency] = field(default_factory=list)
    capabilities: dict[str, bool] = field(default_factory=dict)
    """By operation name."""
    settings: list[Setting] = field(default_factory=list)


@dataclass(slots=True)
class Exchange:
    """A request with its reply, or a notification."""

    number: int
    at: float
    direction: Literal["sent", "received"]
    method: str
    state: Literal["notification", "waiting", "answered", "failed", "cancelled"]
    duration_ms: float | None = None
    subject: str | None = None
    """The file concerned, or an error's message."""
    message: str | None = None
    reply: str | None = None
    """The JSON, only when asked for; a long one is cut."""


@dataclass(slots=True)
class Traffic:
    revision: int
    """Pass as `after` to get only what is new or answered since."""
    exchanges: list[Exchange] = field(default_factory=list)
