"""What a server's process tree is using."""

import time
from contextlib import suppress
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Sample:
    at: float
    cpu_secs: float
    memory_bytes: int
    processes: int
    suspended: bool

    def cpu_percent_since(self, earlier: "Sample") -> float:
        return max(0.0, 100 * (self.cpu_secs - earlier.cpu_secs) / max(self.at - earlier.at, 0.001))


def sample_tree(pid: int) -> Sample:
    import psutil

    cpu_secs, memory_bytes, processes, suspended = 0.0, 0, 0, False
    with suppress(psutil.Error):
        leader = psutil.Process(pid)
        for process in [leader, *leader.children(recursive=True)]:
            with suppress(psutil.Error), process.oneshot():
                times = process.cpu_times()
                cpu_secs += times.user + times.system + times.children_user + times.children_system
                memory_bytes += process.memory_info().rss
                processes += 1
                suspended |= process.status() == psutil.STATUS_STOPPED
    return Sample(time.monotonic(), cpu_secs, memory_bytes, processes, suspended)
