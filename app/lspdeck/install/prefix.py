"""A server's own folder. Each install is a build in it, and `bin` links to the one in use.

Virtualenvs and conda environments cannot be moved, so a build is made where it stays, and the link turns
to it in one step. Whenever an install stops, even by `kill -9`, the earlier build is still whole.
"""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from lspdeck.model.errors import Failed, Refused
from lspdeck.state.folders import managed_prefix
from lspdeck.state.locks import locked


class Prefix:
    def __init__(self, server_id: str) -> None:
        self.folder = managed_prefix(server_id)
        self.programs = os.path.join(self.folder, "bin")
        self._server_id = server_id

    def is_installed(self) -> bool:
        return os.path.isdir(self.programs)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep out other installs of this server. A fault of the disk in the meantime becomes Failed."""
        lock = os.path.join(os.path.dirname(self.folder), f".{self._server_id}.lock")
        try:
            with locked(lock, 0, Refused(f"another install of {self._server_id} is running")):
                yield
        except OSError as error:
            raise Failed(f"cannot change {error.filename or self.folder}: {error.strerror}") from None

    def new_build(self) -> str:
        """A folder that holds an empty `bin`."""
        os.makedirs(self.folder, exist_ok=True)
        build = tempfile.mkdtemp(prefix="build-", dir=self.folder)
        os.mkdir(os.path.join(build, "bin"))
        return build

    def use(self, build: str) -> None:
        link = os.path.join(build, "link")
        os.symlink(os.path.join(os.path.basename(build), "bin"), link)
        os.replace(link, self.programs)

    def sweep(self) -> None:
        """Remove every build but the one in use."""
        in_use = os.path.dirname(os.path.realpath(self.programs))
        with suppress(OSError):
            for entry in os.scandir(self.folder):
                if entry.name.startswith("build-") and os.path.realpath(entry) != in_use:
                    shutil.rmtree(entry, ignore_errors=True)
            os.rmdir(self.folder)

    def remove(self) -> None:
        # With the link gone first, a removal that is interrupted leaves no half server to be found.
        if os.path.islink(self.programs):
            os.unlink(self.programs)
        shutil.rmtree(self.folder)
