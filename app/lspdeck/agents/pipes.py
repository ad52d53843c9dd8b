"""Standard input and output on the event loop. The SDK's own use threads, which doubles a call's cost."""

import asyncio
import os
import stat
import sys

from anyio import AsyncFile

from lspdeck.host.wire import TOO_LARGE
from lspdeck.model.limits import REQUEST_BYTES

# A request that is somewhat too large is still read, so that it can be refused and the server go on.
_LINE_BYTES = 2 * REQUEST_BYTES


async def open_pipes() -> tuple[AsyncFile[str] | None, AsyncFile[str] | None]:
    """None for both unless input is a pipe of its own. Files and terminals are left to the SDK."""
    source = os.fstat(sys.stdin.fileno())
    is_pipe = stat.S_ISFIFO(source.st_mode) or stat.S_ISSOCK(source.st_mode)
    if not is_pipe or os.path.sameopenfile(sys.stdin.fileno(), sys.stdout.fileno()):
        return None, None
    reader = asyncio.StreamReader(_LINE_BYTES)
    await asyncio.get_running_loop().connect_read_pipe(
        lambda: asyncio.StreamReaderProtocol(reader), sys.stdin
    )
    return _Input(reader), _Output(sys.stdout)


class _Input(AsyncFile[str]):
    def __init__(self, reader: asyncio.StreamReader) -> None:
        super().__init__(sys.stdin)
        self._reader = reader

    async def readline(self) -> str:
        try:
            return (await self._reader.readline()).decode(errors="replace")
        except ValueError:
            print(f"refused: {TOO_LARGE}", file=sys.stderr)
            return ""


class _Output(AsyncFile[str]):
    async def write(self, text: str) -> int:
        return sys.stdout.buffer.write(text.encode())

    async def flush(self) -> None:
        sys.stdout.buffer.flush()
