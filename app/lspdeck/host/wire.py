"""What crosses the socket: one JSON object a line. A warm call imports this module.

A connection carries one exchange at a time, and closing it cancels the exchange.

    {"request": {...}, "sent": ..., "wants": [...]}   any number of {"progress": ...}, then {"outcome": ...}
    {"watch": true}                                   {"event": NAME, "fields": {...}} without end
    {"leave": "now" | "if-unused"}                    {"leaving": true | false}; every release knows this one
"""

from __future__ import annotations

import json
import os
import time

from lspdeck.model.errors import DeckError, Failed, Refused
from lspdeck.model.limits import MEGABYTE, REQUEST_BYTES
from lspdeck.model.operations import OPERATIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from lspdeck.host.address import Address

ATTEMPTS = 3
"""How many hosts may be lost over one call."""
GRACE_SECS = 10.0
"""How long past a call's timeout a host may take, since stopping a server has a deadline of its own."""
POLL_SECS = 0.01
LONGEST_TIMEOUT_SECS = 86400
TOO_LARGE = f"the request is over the limit of {REQUEST_BYTES // MEGABYTE} MB"

_ENCODER = json.JSONEncoder(separators=(",", ":"), default=str)


class Reply:
    """An answer as the host rendered it. `answer` is its JSON form, for a caller that wanted it."""

    __slots__ = ("answer", "exit_status", "outcome", "text", "warnings")

    def __init__(
        self,
        outcome: str,
        exit_status: int,
        text: str,
        warnings: list[str],
        answer: dict[str, Any] | None = None,
    ) -> None:
        self.outcome = outcome
        self.exit_status = exit_status
        self.text = text
        self.warnings = warnings
        self.answer = answer or {}


def encode(message: dict[str, Any]) -> bytes:
    return _ENCODER.encode(message).encode() + b"\n"


def encode_request(request: dict[str, Any], wants: Iterable[str]) -> bytes:
    """The line to send, and to send again after a lost connection: the id keeps a write from happening twice.

    A caller may want `answer`, `progress`, `colour` and `everything`.
    """
    row = OPERATIONS.get(request["operation"])
    if row and row.kind == "edit" and not request.get("edit_id"):
        request["edit_id"] = os.urandom(12).hex()
    environment = request.get("environment")
    request["environment"] = dict(os.environ if environment is None else environment)
    line = encode({"request": request, "sent": time.monotonic(), "wants": list(wants)})
    if len(line) > REQUEST_BYTES:
        raise Refused(TOO_LARGE)
    return line


def lost(address: Address) -> DeckError:
    last_words = _last_line(address.log)
    cause = f": {last_words} (see {address.log})" if last_words else ""
    return Failed(f"the host ended {ATTEMPTS} times before it answered{cause}")


def silent(address: Address, seconds: float) -> DeckError:
    pid = _last_line(address.lock)
    host = f"the host (pid {pid})" if pid else "the host"
    return Failed(
        f"{host} did not answer within {seconds:g} s; if it is suspended or stuck, resume or end it"
    )


def _last_line(path: str) -> str:
    try:
        with open(path, errors="replace") as file:
            return file.read().strip().rpartition("\n")[2]
    except OSError:
        return ""
