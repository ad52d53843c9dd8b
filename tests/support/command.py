"""Running the real `lspdeck` command in a test's workspace. The fixture ends the host afterwards."""

import json
import os
import select
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

from lspdeck.host.address import Address
from lspdeck.host.dismiss import shut_down
from lspdeck.state.folders import workspace_key
from tests.support.waiting import PATIENCE_SECS, is_gone

PROGRAM = str(Path(sys.executable).with_name("lspdeck"))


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

    def modules(self, *words, input=""):
        """Those that the command loads and a bare interpreter does not."""

        def loaded_by(*argv):
            command = [sys.executable, "-X", "importtime", *argv]
            run = subprocess.run(
                command, cwd=self.root, input=input, capture_output=True, text=True, check=True
            )
            return {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}

        loaded = loaded_by(PROGRAM, *words) - loaded_by("-c", "pass")
        assert "lspdeck" in loaded
        return loaded

    def host(self, root=None):
        """The running host as a psutil process, or None."""
        with suppress(FileNotFoundError, ValueError, psutil.NoSuchProcess):
            process = psutil.Process(int(Path(Address(str(root or self.root)).lock).read_text()))
            return None if is_gone(process) else process
        return None

    def server(self, server_id):
        """A running server as a psutil process."""
        (pid,) = [row["pid"] for row in self.json("status")["servers"] if row["id"] == server_id]
        assert pid, f"{server_id} is not running"
        return psutil.Process(pid)


@pytest.fixture
def lspdeck(root):
    runner = Runner(root)
    yield runner
    for workspace in runner.roots:
        shut_down(str(workspace), PATIENCE_SECS)
        for left_by_a_crash in Path(Address(str(workspace)).folder).glob(
            f"{workspace_key(str(workspace))}-*"
        ):
            left_by_a_crash.unlink()


class Terminal:
    """The command on a pseudo-terminal, as a person would run it. Use it in `with`."""

    def __init__(self, runner, *words, **options):
        self._master, slave = os.openpty()
        environment = {**os.environ, "TERM": "xterm", **options.pop("env", {})}
        self.process = runner.spawn(
            *words, stdin=slave, stdout=slave, stderr=slave, env=environment, **options
        )
        os.close(slave)
        self._output = b""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._master)

    def type(self, text):
        os.write(self._master, text.encode())

    def see(self, text):
        """Wait for it among what is printed from now on."""
        self._output = b""
        assert text in (shown := self.read(through=text)), shown[-2000:]

    def read(self, through=None):
        """All that it has printed, once that includes `through`, or else once it has ended."""
        while not (through and through.encode() in self._output) and (chunk := self._next_chunk()):
            self._output += chunk
        return self._output.decode(errors="replace").replace("\r\n", "\n")

    def _next_chunk(self):
        assert select.select([self._master], [], [], 2 * PATIENCE_SECS)[0], self._output[-2000:]
        # Linux reports the end of a pseudo-terminal as an error.
        with suppress(OSError):
            return os.read(self._master, 1 << 16)
        return b""
