"""The tail of what a server says outside the protocol, with configured secrets taken out."""

import asyncio
from collections import deque
from collections.abc import Iterable

from lspdeck.model.limits import STDERR_LINES
from lspdeck.model.server import REDACTED

_LINE_LENGTH = 1000
# Replacing values such as `1` or `error` would hide the evidence, and protect nothing.
_SHORTEST_SECRET = 6


class Output:
    def __init__(self, secrets: Iterable[str]) -> None:
        self._secrets = sorted((value for value in secrets if len(value) >= _SHORTEST_SECRET), key=len)[::-1]
        self._stderr: deque[str] = deque(maxlen=STDERR_LINES)
        self._everything: deque[str] = deque(maxlen=STDERR_LINES)
        self._unfinished = b""
        self.stray: deque[str] = deque(maxlen=20)
        """What it printed on stdout that was not LSP."""

    def redact(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, REDACTED)
        return text

    def lines(self) -> list[str]:
        """Error output, stray output and log messages, as they came."""
        return [*self._everything, *self._split(self._unfinished)]

    def evidence(self) -> str:
        """The part worth keeping with a failure."""
        lines = [*self.stray, *self._stderr, *self._split(self._unfinished)] or self.lines()
        return "\n".join(lines[-40:])

    def add_log_message(self, message: str) -> None:
        self._everything.extend(self._split(message.encode(errors="replace")))

    def add_stray(self, data: bytes) -> None:
        lines = self._split(data)
        self.stray.extend(lines)
        self._everything.extend(lines)

    async def follow(self, stderr: asyncio.StreamReader) -> None:
        """Keep reading, since a server blocks once its stderr pipe is full."""
        while chunk := await stderr.read(64 * 1024):
            whole, _, rest = (self._unfinished + chunk).rpartition(b"\n")
            self._unfinished = rest[: 4 * _LINE_LENGTH]
            lines = self._split(whole)
            self._stderr.extend(lines)
            self._everything.extend(lines)
            await asyncio.sleep(0)

    def _split(self, data: bytes) -> list[str]:
        lines = self.redact(data.decode(errors="replace")).split("\n")[-STDERR_LINES:]
        return [line.rstrip()[:_LINE_LENGTH] for line in lines if line.strip()]
