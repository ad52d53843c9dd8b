"""Ends every child of a host once the host is gone, however it went.

Run as a script, it reads `+PID` and `-PID` lines from a pipe that only the host holds. When the
pipe closes, it kills the process groups still listed, and whatever left them but carries the mark.
"""

import os
import signal
import sys
from contextlib import suppress

MARK = "LSPDECK_CHILD"


def kill_group(pid: int, number: int = signal.SIGKILL) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(pid, number)


def kill_marked(prefix: str) -> None:
    """Kill the descendants that started a session of their own, which still inherit the environment."""
    import psutil

    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if process.environ().get(MARK, "").startswith(prefix):
                process.kill()


def _watch(prefix: str) -> None:
    groups = set()
    for line in sys.stdin:
        if line.startswith("+"):
            groups.add(int(line[1:]))
        else:
            groups.discard(int(line[1:]))
    for pid in groups:
        kill_group(pid)
    kill_marked(prefix)


if __name__ == "__main__":
    _watch(sys.argv[1])
