"""The processes that a contender runs: finding, weighing and ending them. Linux only."""

import ctypes
import time
from contextlib import suppress
from pathlib import Path

import psutil

MEGABYTE = 1024 * 1024
_PR_SET_CHILD_SUBREAPER = 36
_QUIET_WINDOW_SECS = 0.04
_QUIET_SHARE = 0.1
_QUIET_PATIENCE_SECS = 4


def adopt_orphans() -> None:
    """Hosts and daemons leave their parents. This keeps them among our descendants."""
    ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def living_in(home: Path) -> list[psutil.Process]:
    """Those of our descendants that were given this home."""
    found = []
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if process.environ().get("HOME") == str(home):
                found.append(process)
    return found


def end(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    psutil.wait_procs(processes, timeout=5)


def cpu_secs(processes: list[psutil.Process]) -> float:
    """From each process's own clock, since the counters in /proc move in steps of 10 ms."""
    total = 0.0
    for process in processes:
        with suppress(OSError):
            total += time.clock_gettime(~process.pid << 3 | 2)
    return total


def wait_until_quiet() -> None:
    """So that no contender pays for work that the one before it left running."""
    processes = psutil.Process().children(recursive=True)
    deadline = time.monotonic() + _QUIET_PATIENCE_SECS
    while time.monotonic() < deadline:
        before = cpu_secs(processes)
        time.sleep(_QUIET_WINDOW_SECS)
        if cpu_secs(processes) - before < _QUIET_WINDOW_SECS * _QUIET_SHARE:
            return
