"""The errors that lspdeck expects. Each stands for an outcome, and its message names the cause."""

TRUST_CURE = "run `lspdeck trust`"


class DeckError(Exception):
    """The root of the tree. Front ends show the message, never a traceback."""

    outcome = "failed"


class Invalid(DeckError):
    """Bad arguments, target or configuration."""

    outcome = "invalid"


class Unavailable(DeckError):
    """No server can take the file."""

    outcome = "unavailable"


class Unsupported(DeckError):
    """The server lacks the operation."""

    outcome = "unsupported"


class LeftOut(Unsupported):
    """The project keeps the file from its server, which would call it clean whatever it holds."""


class Failed(DeckError):
    """Something died, hung or erred."""

    outcome = "failed"


class Refused(DeckError):
    """Read-only mode, missing trust, a conflict or a limit."""

    outcome = "refused"


class Unfinished(DeckError):
    """The deadline came while the server was still starting or working."""

    outcome = "partial"
