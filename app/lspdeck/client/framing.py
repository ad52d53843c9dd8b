"""The base protocol's frames, read so that a banner or an oddly cased header loses no message."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable

from lspdeck.model.limits import MEGABYTE, SERVER_MESSAGE_BYTES

# Not anchored at the start, since a banner may lack its line end.
_LENGTH = re.compile(rb"content-length: *(\d{1,30}) *\r?\n\Z", re.IGNORECASE)
_LINES_PER_TURN = 50


class BrokenStream(Exception):
    """The output cannot be read as LSP any further. The message completes "The server ..."."""


def frame(body: bytes) -> bytes:
    return b"Content-Length: %d\r\n\r\n%b" % (len(body), body)


async def read_frames(
    reader: asyncio.StreamReader, on_stray: Callable[[bytes], None]
) -> AsyncIterator[bytes]:
    """Each message's body until the stream ends. Text between messages goes to `on_stray`."""
    length = None
    lines = 0
    while line := await _read_line(reader):
        if header := _LENGTH.search(line):
            length = int(header[1])
            if length > SERVER_MESSAGE_BYTES:
                limit = SERVER_MESSAGE_BYTES // MEGABYTE
                raise BrokenStream(f"announced a message of {length} bytes, over the limit of {limit} MB")
            if header.start():
                on_stray(line[: header.start()])
        elif length is not None and not line.strip():
            try:
                yield await reader.readexactly(length)
            except asyncio.IncompleteReadError:
                return
            length = None
        elif length is None and line.strip() and not line.lower().startswith(b"content-type:"):
            on_stray(line)

        # Buffered input never suspends, so a flood would otherwise hold up every other server.
        lines += 1
        if lines % _LINES_PER_TURN == 0:
            await asyncio.sleep(0)


async def _read_line(reader: asyncio.StreamReader) -> bytes:
    try:
        return await reader.readline()
    except ValueError:
        raise BrokenStream("wrote an endless line that is not LSP") from None
    except ConnectionError:
        return b""
