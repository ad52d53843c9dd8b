"""Asking hosts to leave."""

import time
from contextlib import suppress

from lspdeck.host import wire
from lspdeck.host.address import Address
from lspdeck.host.claim import try_lock
from lspdeck.host.link import exchange


def shut_down(workspace: str, timeout: float) -> list[bool]:
    """End the workspace's hosts, of any release, and wait until they and their servers are gone.

    Returns, for each host that was running, whether it left. A dashboard stays, and stops its servers.
    """
    results = []
    for address in Address(workspace).releases():
        try:
            with suppress(FileNotFoundError):
                results += _shut_down(address, time.monotonic() + timeout)
        except TimeoutError:
            raise wire.silent(address, timeout) from None
    return results


def _shut_down(address: Address, deadline: float) -> list[bool]:
    left: list[bool] = []
    with open(address.lock, "rb") as lock:
        while not try_lock(lock.fileno()):
            if not left and (connection := address.connect()):
                for message in exchange(connection, wire.encode({"leave": "now"}), deadline):
                    if not message["leaving"]:
                        return [False]
                    left.append(True)
            if time.monotonic() > deadline:
                raise TimeoutError
            time.sleep(wire.POLL_SECS)
    return left


def retire_other_releases(address: Address) -> None:
    """After an upgrade, the earlier host need not keep its servers for callers that will not come."""
    for other in address.releases():
        if other.socket != address.socket and (connection := other.connect()):
            with suppress(OSError):
                connection.send(wire.encode({"leave": "if-unused"}))
            connection.close()
