"""The way to one server: the pipes of its process, or a TCP connection."""

import asyncio
import time
from contextlib import suppress

from lspdeck.client import causes
from lspdeck.client.output import Output
from lspdeck.client.process import Process
from lspdeck.model.server import Launch
from lspdeck.model.status import Failure

_LAST_WORDS_SECS = 0.3

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]


class Transport:
    def __init__(self, launch: Launch, output: Output) -> None:
        self._launch = launch
        self._output = output
        self._process: Process | None = None
        self._stderr: asyncio.Task[None] | None = None

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    async def open(self) -> Streams | Failure:
        launch, address = self._launch, self._launch.spec.tcp
        if launch.obstacle:
            return Failure(launch.obstacle.cause, launch.obstacle.cure, at=time.time())
        try:
            if address:
                host, _, port = address.rpartition(":")
                return await asyncio.open_connection(host.strip("[]"), int(port))
            self._process = await Process.spawn(launch.argv, launch.root, launch.env)
        except OSError as error:
            if address:
                return Failure(f"nothing answers at {address}", "start the server there", at=time.time())
            return causes.explain_unstartable(launch.argv[0], error)
        self._stderr = asyncio.create_task(self._output.follow(self._process.stderr))
        return self._process.stdout, self._process.stdin

    async def explain_end(self) -> Failure:
        """Why the server's output ended, once its exit status and last words have had a moment to arrive."""
        exit_code = await self._exit_code_soon()
        if self._stderr:
            await asyncio.wait([self._stderr], timeout=_LAST_WORDS_SECS)
        spec, evidence = self._launch.spec, self._output.evidence()
        if exit_code == 0 and self._output.stray and not causes.recognise(spec, evidence):
            return causes.explain_not_lsp("printed other text and exited", evidence)
        return causes.explain(spec, evidence, exit_code)

    async def close(self, was_asked_to_exit: bool) -> None:
        if was_asked_to_exit:
            await self._exit_code_soon()
        if self._process and self._stderr:
            await self._process.end()
            self._stderr.cancel()

    async def _exit_code_soon(self) -> int | None:
        with suppress(TimeoutError):
            return await asyncio.wait_for(self._process.wait(), _LAST_WORDS_SECS) if self._process else None
        return None
