"""The right to host a workspace: a lock that ends with its process, and the socket that callers wait on."""

from __future__ import annotations

import fcntl
import os
import socket
from contextlib import suppress

from lspdeck.host.address import Address
from lspdeck.model.errors import Invalid


class Claim:
    """The socket listens from the moment of the claim, so callers can queue while the host still loads."""

    def __init__(self, address: Address, lock: int, listener: socket.socket) -> None:
        self.address = address
        self.listener = listener
        self.lock = lock

    @classmethod
    def take(cls, address: Address) -> Claim | None:
        """None while another process holds it. Whatever a dead host left behind is replaced."""
        if not os.path.isdir(address.workspace):
            raise Invalid(f"the workspace {address.workspace} is not a folder, or no longer exists")
        try:
            address.secure_folder()
            lock = os.open(address.lock, os.O_RDWR | os.O_CREAT, 0o600)
        except OSError as error:
            raise address.unusable(error) from None
        claim = cls(address, lock, socket.socket(socket.AF_UNIX))
        try:
            # A leaving host removes the lock file, and a lock on the removed one counts for nothing.
            if try_lock(lock) and names(address.lock, lock):
                claim._listen()
                return claim
        except OSError as error:
            claim.close()
            raise address.unusable(error) from None
        claim.close()
        return None

    def _listen(self) -> None:
        _remove(self.address.socket)
        self.listener.bind(self.address.socket)
        os.chmod(self.address.socket, 0o600)
        self.listener.listen(socket.SOMAXCONN)

    def sign(self) -> None:
        """Record this process as the host, for messages about it."""
        with suppress(OSError):
            os.ftruncate(self.lock, 0)
            os.pwrite(self.lock, str(os.getpid()).encode(), 0)

    def is_reachable(self) -> bool:
        """False once something, such as a cleaner of temporary files, has removed the lock or the socket."""
        return names(self.address.lock, self.lock) and os.path.exists(self.address.socket)

    def remove_files(self) -> None:
        if names(self.address.lock, self.lock):
            with suppress(OSError):
                if not os.path.getsize(self.address.log):
                    os.unlink(self.address.log)
            _remove(self.address.socket)
            _remove(self.address.lock)

    def close(self) -> None:
        """Let go. The claim lives on in a process that has inherited it."""
        self.listener.close()
        os.close(self.lock)


def try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def names(path: str, descriptor: int) -> bool:
    """Whether the path still leads to this open file or folder."""
    try:
        return os.path.samestat(os.stat(path), os.fstat(descriptor))
    except OSError:
        return False


def _remove(path: str) -> None:
    with suppress(FileNotFoundError):
        os.unlink(path)
