"""The state of servers and routes. Roots are relative to the workspace; times are Unix times."""

from dataclasses import dataclass, field
from typing import Literal

State = Literal["starting", "ready", "failed", "broken", "stopped", "idle", "superseded", "missing"]


@dataclass(slots=True)
class Failure:
    cause: str
    """What went wrong, in plain words."""
    cure: str | None = None
    exit_code: int | None = None
    """Negative for a signal."""
    stderr: str = ""
    at: float = 0.0
    retry_in_secs: float | None = None
    """From the moment this was read. 0 means at the next request; None, not before `restart`."""


@dataclass(slots=True)
class ServerRow:
    """One row of the status card."""

    id: str
    state: State
    command: str
    root: str = "."
    pid: int | None = None
    failure: Failure | None = None
    """The failure that explains a `failed` or `broken` state."""
    last_failure: Failure | None = None
    """An earlier failure, perhaps under another host, of a server that is not failing now."""
    origin: str = "builtin"
    superseded_by: str | None = None
    needs_trust: bool = False
    diagnostics_only: bool = False
    incidental: bool = False
    """Missing, and detected only through `.git` or `package.json` with no file of its types here."""
    install_hint: str | None = None
    progress: str | None = None
    notes: list[str] = field(default_factory=list)
    facts: dict[str, str] = field(default_factory=dict)
    """What the server works with, such as its interpreter or where its TypeScript came from."""


@dataclass(slots=True)
class Status:
    root: str
    """The workspace, as an absolute path."""
    servers: list[ServerRow] = field(default_factory=list)
    enabled: bool = True
    trusted: bool = False
    settings_error: str | None = None
    notes: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Candidate:
    id: str
    reason: str


@dataclass(slots=True)
class Route:
    """Why a file goes where it goes."""

    path: str
    server: str | None
    root: str | None
    diagnostics_servers: list[str] = field(default_factory=list)
    candidates: list[Candidate] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


@dataclass(slots=True)
class InstallCheck:
    """The result of `check ID`. Both probes are None when the binary does not resolve."""

    id: str
    passed: bool
    path: str | None = None
    version_check: str | None = None
    version: str | None = None
    handshake: str | None = None
    failure: Failure | None = None
