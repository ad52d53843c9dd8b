"""The blocking caller, for a process that lives for one call. It loads next to nothing."""

from __future__ import annotations

import json
import time

from lspdeck.host import wire
from lspdeck.host.address import Address
from lspdeck.host.wire import Reply
from lspdeck.model.errors import Unavailable
from lspdeck.model.operations import DEFAULT_TIMEOUT

TYPE_CHECKING = False
if TYPE_CHECKING:
    import _socket
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

    from lspdeck.host.claim import Claim


class NoHost(Unavailable):
    """No host is running, and the caller may not start one."""


class Link:
    def __init__(self, workspace: str, *, start_host: bool = True) -> None:
        self._address = Address(workspace)
        self._start_host = start_host

    def call(
        self,
        operation: str,
        arguments: dict[str, Any],
        *,
        caller: str = "cli",
        via: str = "cli",
        timeout: float = DEFAULT_TIMEOUT,
        grace: float = wire.GRACE_SECS,
        cwd: str | None = None,
        read_only: bool = False,
        with_answer: bool = False,
        on_progress: Callable[[dict[str, Any]], None] | None = None,
        view: Iterable[str] = (),
    ) -> Reply:
        """Return or raise a DeckError within `timeout + grace` seconds, the start of a host included.

        `view` may hold `colour` and `everything`, which shape the text.
        """
        request = {
            "operation": operation,
            "arguments": arguments,
            "caller": caller,
            "via": via,
            "timeout": timeout,
            "cwd": cwd,
            "read_only": read_only,
        }
        wants = [*view, *["answer"] * with_answer, *["progress"] * bool(on_progress)]
        line = wire.encode_request(request, wants)
        deadline = time.monotonic() + timeout + grace
        try:
            for _ in range(wire.ATTEMPTS):
                for message in exchange(self._connect(deadline), line, deadline):
                    if "progress" not in message:
                        return Reply(**message)
                    if on_progress:
                        on_progress(message["progress"])
        except TimeoutError:
            raise wire.silent(self._address, timeout + grace) from None
        raise wire.lost(self._address)

    def _connect(self, deadline: float) -> _socket.socket:
        if self._start_host:
            while (connection := dial(self._address)) is None:
                time.sleep(min(wire.POLL_SECS, _left(deadline)))
        elif (connection := self._address.connect()) is None:
            raise NoHost("no host is running for this workspace")
        return connection


def dial(address: Address, start: Callable[[Claim], None] | None = None) -> _socket.socket | None:
    """Connect, and if there is no host, start one: headless by default. None while one is coming or going."""
    if connection := address.connect():
        return connection
    from lspdeck.host.claim import Claim
    from lspdeck.host.launch import start_headless

    if claim := Claim.take(address):
        # Connecting first means that a host that cannot start shows as a lost connection.
        connection = address.connect()
        (start or start_headless)(claim)
    return connection


def exchange(connection: _socket.socket, line: bytes, deadline: float) -> Iterator[dict[str, Any]]:
    """Send a line, then yield the host's messages until the connection is lost. Raises TimeoutError."""
    try:
        connection.settimeout(_left(deadline))
        connection.sendall(line)
        pending = bytearray()
        while chunk := connection.recv(1 << 16):
            pending += chunk
            if b"\n" in chunk:
                *whole, pending = pending.split(b"\n")
                yield from map(json.loads, whole)
            connection.settimeout(_left(deadline))
    except ConnectionError:
        return
    finally:
        connection.close()


def _left(deadline: float) -> float:
    left = deadline - time.monotonic()
    if left <= 0:
        raise TimeoutError
    return left
