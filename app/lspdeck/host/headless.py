"""A process that does nothing but host."""

import asyncio
import os
import signal
import socket
import sys

from lspdeck.host.address import Address
from lspdeck.host.claim import Claim
from lspdeck.host.server import Host, Kind
from lspdeck.model.version import VERSION


def main(workspace: str, version: str, lock: str, listener: str) -> None:
    """Take over the claim that `launch.start_headless` handed down."""
    if version != VERSION:
        sys.exit(f"lspdeck {VERSION} has replaced {version}; restart the program that called it")
    for descriptor in (lock, listener):
        os.set_inheritable(int(descriptor), False)
    serve(Claim(Address(workspace), int(lock), socket.socket(fileno=int(listener))), "headless")


def serve(claim: Claim, kind: Kind) -> None:
    """Host until told to leave, by a caller or a signal. The lock is held until the process ends."""

    async def run() -> None:
        leaving = asyncio.Event()
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            # Under nohup, a hang-up is not meant to end anything.
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
                asyncio.get_running_loop().add_signal_handler(number, leaving.set)
        await Host(claim, kind, leaving).run()

    asyncio.run(run())
