"""Setting up the scripted server, and waiting for what processes do."""

import asyncio
import sys
import time
from pathlib import Path

import psutil

SCRIPT = str(Path(__file__).with_name("scripted_server.py"))


def scripted(fault, **keys):
    """The settings table of a server for `.fake` files that commits this fault."""
    table = {"command": sys.executable, "args": ["-I", SCRIPT, fault], "file_types": ["fake"]}
    return table | {"readiness": "immediate", "shutdown_timeout_secs": 0.5} | keys


def family(pid):
    process = psutil.Process(pid)
    return [process, *process.children(recursive=True)]


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


async def eventually(condition, seconds=30):
    """Wait until a function, plain or async, gives something true."""
    deadline = time.monotonic() + seconds
    while True:
        result = condition()
        if result := await result if asyncio.iscoroutine(result) else result:
            return result
        assert time.monotonic() < deadline, "the condition never held"
        await asyncio.sleep(0.02)
