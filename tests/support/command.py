"""Running the real `lspdeck` command in a test's workspace. Import the fixture: it ends the host afterwards."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from lspdeck.host.address import Address
from lspdeck.host.dismiss import shut_down

PROGRAM = str(Path(sys.executable).with_name("lspdeck"))
PATIENCE_SECS = 60


class Runner:
    def __init__(self, root):
        self.root = root
        self.roots = {root}
        """The workspaces whose hosts are ended after the test."""

    def __call__(self, *words, **options):
        """Run to the end. Options are those of `subprocess.run`."""
        defaults = {"cwd": self.root, "capture_output": True, "text": True, "timeout": 2 * PATIENCE_SECS}
        if "input" not in options:
            defaults["stdin"] = subprocess.DEVNULL
        return subprocess.run([PROGRAM, *map(str, words)], **defaults | options)

    def json(self, *words, **options):
        return json.loads(self(*words, "--format", "json", **options).stdout)

    def spawn(self, *words, **options):
        """Start it and return the process, for use in `with`."""
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(
            [PROGRAM, *map(str, words)], **{"cwd": self.root, "text": True} | pipes | options
        )

    def host(self, root=None):
        """The running host as a psutil process, or None."""
        with suppress(FileNotFoundError, ValueError, psutil.NoSuchProcess):
            process = psutil.Process(int(Path(Address(str(root or self.root)).lock).read_text()))
            return None if is_gone(process) else process
        return None


@pytest.fixture
def lspdeck(root):
    runner = Runner(root)
    yield runner
    for workspace in runner.roots:
        shut_down(str(workspace), PATIENCE_SECS)
        for address in Address(str(workspace)).releases():
            for left_by_a_crash in (address.socket, address.lock, address.log):
                with suppress(FileNotFoundError):
                    os.unlink(left_by_a_crash)


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def until(condition):
    """Wait for the condition to return something true, and return that."""
    deadline = time.monotonic() + PATIENCE_SECS
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return result
