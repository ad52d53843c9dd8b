"""What a front end asks, and the interface that it asks through."""

from collections.abc import AsyncIterator, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from lspdeck.model.answer import Answer
from lspdeck.model.events import Event, Progress
from lspdeck.model.operations import DEFAULT_TIMEOUT


@dataclass(slots=True)
class Request:
    """A row of the table of operations, with its arguments by parameter name.

    A `target` is text in one of the four forms, or a zero-based position as the `lsp` tool gives it:
    `{"file": ..., "line": ..., "character": ...}` (UTF-16) or with `"byte_column"` (UTF-8).
    """

    operation: str
    arguments: dict[str, Any] = field(default_factory=dict)
    caller: str = "cli"
    via: str = "python"
    """The front end: `cli`, `mcp`, `hook`, `dashboard` or `python`."""
    timeout: float = DEFAULT_TIMEOUT
    cwd: str | None = None
    """Relative paths are looked up here first, then in the workspace."""
    environment: Mapping[str, str] | None = None
    """The caller's environment, which a server started for this request gets. None means the host's."""
    read_only: bool = False
    edit_id: str | None = None
    """Set on a write, so that sending it again after a lost connection cannot apply it twice."""


OnProgress = Callable[[Progress], None]


class Deck(Protocol):
    """What front ends see. The engine implements it, and so does its proxy over the socket."""

    async def call(self, request: Request, on_progress: OnProgress | None = None) -> Answer:
        """Never raises: every failure is an outcome. Cancelling the call cancels the request."""

    def events(self) -> AsyncIterator[Event]:
        """Everything that happens from now on. A reader that lags loses the oldest events."""
