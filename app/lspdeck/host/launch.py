"""Starting a headless host."""

import os
import subprocess
import sys
import threading
from contextlib import suppress

from lspdeck.host.claim import Claim
from lspdeck.model.errors import Failed
from lspdeck.model.version import VERSION
from lspdeck.workspace.paths import is_inside

# The fork takes the host out of its caller's process tree, which an agent may kill as a whole.
_PROGRAM = (
    "import os, sys; os.fork() and os._exit(0); sys.path[:0] = sys.argv.pop().split(os.pathsep); "
    "from lspdeck.host.headless import main; main(*sys.argv[1:])"
)


def start_headless(claim: Claim) -> None:
    """Hand the claim to a new process that shares no terminal, pipe or folder with this one."""
    address = claim.address
    descriptors = (claim.lock, claim.listener.fileno())
    arguments = [address.workspace, VERSION, *map(str, descriptors), _import_path(address.workspace)]
    try:
        with suppress(FileNotFoundError):
            if os.path.getsize(address.log):
                os.replace(address.log, f"{address.log}.earlier")
        with open(address.log, "ab") as log:
            process = subprocess.Popen(
                [sys.executable, "-I", "-c", _PROGRAM, *arguments],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd="/",
                pass_fds=descriptors,
                start_new_session=True,
            )
    except OSError as error:
        raise Failed(f"cannot start a host: {error}") from None
    finally:
        claim.close()
    threading.Thread(target=process.wait, daemon=True).start()


def _import_path(workspace: str) -> str:
    """This interpreter's, without the workspace or the folder that the caller was started in.

    The folder that holds lspdeck stays, wherever it lies, and the host adds its own Python's libraries.
    """
    source = __file__.rsplit(os.sep, 3)[0]
    started_in = None if sys.flags.safe_path else sys.path[0]

    def is_foreign(entry: str) -> bool:
        return (
            entry == started_in or not os.path.isabs(entry) or is_inside(os.path.realpath(entry), workspace)
        )

    return os.pathsep.join(entry for entry in sys.path if entry == source or not is_foreign(entry))
