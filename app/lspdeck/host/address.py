"""Where a workspace's host listens. A warm call imports this module."""

from __future__ import annotations

# `socket` itself takes a tenth of a warm call's time to build its enums.
import _socket
import os
import stat

from lspdeck.model.errors import Failed, Refused
from lspdeck.model.version import VERSION
from lspdeck.state.folders import workspace_key

FOLDER_VARIABLE = "LSPDECK_SOCKET_DIR"
_SANDBOXED = (
    "this process may not connect to a socket, as in an agent's sandbox; "
    "use lspdeck's MCP tools, or run the command outside the sandbox"
)


class Address:
    """The files of one workspace's host. Each release has its own, so no two releases talk to each other."""

    def __init__(self, workspace: str, version: str = VERSION) -> None:
        self.workspace = os.path.realpath(workspace)
        # Not XDG_RUNTIME_DIR or TMPDIR: agents start their tools without them, and must find the same host.
        self.folder = os.environ.get(FOLDER_VARIABLE) or f"/tmp/lspdeck-{os.getuid()}"
        self._prefix = workspace_key(self.workspace) + "-"
        stem = os.path.join(self.folder, self._prefix + version)
        self.socket, self.lock, self.log = f"{stem}.sock", f"{stem}.lock", f"{stem}.log"

    def connect(self) -> _socket.socket | None:
        """A non-blocking connection to the host, or None when none is listening."""
        self.secure_folder()
        connection = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM)
        connection.setblocking(False)
        try:
            connection.connect(self.socket)
        except OSError as error:
            connection.close()
            if isinstance(error, FileNotFoundError | ConnectionError | BlockingIOError):
                return None
            if isinstance(error, PermissionError):
                raise Failed(_SANDBOXED) from None
            raise self.unusable(error) from None
        return connection

    def releases(self) -> list[Address]:
        """The addresses of this workspace's hosts, of any release. Some may be left over from a crash."""
        self.secure_folder()
        names = [name for name in os.listdir(self.folder) if name.startswith(self._prefix)]
        versions = [name[len(self._prefix) : -len(".lock")] for name in names if name.endswith(".lock")]
        return [Address(self.workspace, version) for version in versions]

    def unusable(self, error: OSError) -> Failed:
        cause = error.strerror or error
        return Failed(
            f"cannot keep a socket in {self.folder}: {cause}; name another folder in {FOLDER_VARIABLE}"
        )

    def secure_folder(self) -> None:
        try:
            if not os.path.lexists(self.folder):
                os.makedirs(self.folder, 0o700, exist_ok=True)
            status = os.lstat(self.folder)
        except OSError as error:
            raise self.unusable(error) from None
        if not stat.S_ISDIR(status.st_mode) or status.st_uid != os.getuid() or status.st_mode & 0o077:
            raise Refused(
                f"{self.folder} must be a folder that only you can open, since it holds the host's socket; "
                f"remove it, or name another folder in {FOLDER_VARIABLE}"
            )
