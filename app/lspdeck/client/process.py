"""A child process that cannot outlive us, nor leave children behind."""

import asyncio
import atexit
import itertools
import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Self

from lspdeck.client import reaper

_PIPE_BUFFER = 1024 * 1024
_TERMINATE_GRACE_SECS = 1.0


class _Reaper:
    """Our end of the pipe to the reaper, which starts with the first child."""

    def __init__(self) -> None:
        self._prefix = os.urandom(8).hex()
        self._numbers = itertools.count()
        self._process: subprocess.Popen[bytes] | None = None

    def new_mark(self) -> str:
        if self._process is None or self._process.poll() is not None:
            self._process = subprocess.Popen(
                [sys.executable, "-I", reaper.__file__, self._prefix],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                bufsize=0,
                cwd="/",
                start_new_session=True,
            )
            atexit.register(self._process.communicate)
        return f"{self._prefix}-{next(self._numbers)}-"

    def tell(self, line: str) -> None:
        assert self._process and self._process.stdin
        with suppress(BrokenPipeError):
            self._process.stdin.write(f"{line}\n".encode())


_REAPER = _Reaper()


class _Streams(asyncio.subprocess.SubprocessStreamProtocol):
    """Signals the exit itself, since asyncio's `wait` also waits for pipes that a grandchild may hold."""

    def __init__(self) -> None:
        super().__init__(_PIPE_BUFFER, asyncio.get_running_loop())
        self.exited = asyncio.Event()

    def process_exited(self) -> None:
        super().process_exited()
        self.exited.set()


class Process:
    def __init__(self, transport: asyncio.SubprocessTransport, streams: _Streams, mark: str) -> None:
        assert streams.stdin and streams.stdout and streams.stderr
        self.stdin, self.stdout, self.stderr = streams.stdin, streams.stdout, streams.stderr
        self.pid = transport.get_pid()
        self._transport = transport
        self._exited = streams.exited
        self._mark = mark
        _REAPER.tell(f"+{self.pid}")
        self._sweep = asyncio.create_task(self._sweep_after_exit())

    @classmethod
    async def spawn(cls, argv: Sequence[str], cwd: str, env: Mapping[str, str]) -> Self:
        """Raises OSError when the program cannot be run."""
        mark = _REAPER.new_mark()
        transport, streams = await asyncio.get_running_loop().subprocess_exec(
            _Streams, *argv, cwd=cwd, env={**env, reaper.MARK: mark}, start_new_session=True
        )
        return cls(transport, streams, mark)

    @property
    def exit_code(self) -> int | None:
        """Negative for a signal, and None while it runs."""
        return self._transport.get_returncode()

    async def wait(self) -> int:
        await self._exited.wait()
        assert self.exit_code is not None
        return self.exit_code

    async def end(self, grace: float = _TERMINATE_GRACE_SECS) -> None:
        """Terminate it and its descendants, then kill what is left after the grace. Closes the pipes."""
        try:
            if self.exit_code is None and grace:
                reaper.kill_group(self.pid, signal.SIGTERM)
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._exited.wait(), grace)
        finally:
            if self.exit_code is None:
                reaper.kill_group(self.pid)
        await asyncio.shield(self._sweep)
        self._transport.close()

    async def _sweep_after_exit(self) -> None:
        await self._exited.wait()
        reaper.kill_group(self.pid)
        _REAPER.tell(f"-{self.pid}")
        await asyncio.to_thread(reaper.kill_marked, self._mark)
