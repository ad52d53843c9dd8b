"""Running a probe or an installer to its end, and passing on what it prints."""

import asyncio
import re
from collections.abc import Callable, Mapping, Sequence

from lspdeck.client.process import Process

OnLine = Callable[[str], None]

_LINE_BYTES = 4096
_LAST_WORDS_SECS = 1.0


async def run(argv: Sequence[str], cwd: str, env: Mapping[str, str], on_line: OnLine) -> int:
    """The exit status. Cancelling ends the process and its children. Raises OSError if it cannot be run."""
    process = await Process.spawn(argv, cwd, {**env, "NO_COLOR": "1"})
    process.stdin.close()
    readers = [asyncio.create_task(_pass_on(pipe, on_line)) for pipe in (process.stdout, process.stderr)]
    try:
        exit_code = await process.wait()
        await asyncio.wait(readers, timeout=_LAST_WORDS_SECS)
        return exit_code
    finally:
        for reader in readers:
            reader.cancel()
        await process.end()


async def _pass_on(pipe: asyncio.StreamReader, on_line: OnLine) -> None:
    unfinished = b""
    while not pipe.at_eof() or unfinished:
        # A progress bar ends its lines with a carriage return, and the last line may have no end at all.
        *lines, unfinished = re.split(rb"[\r\n]", unfinished + (await pipe.read(_LINE_BYTES) or b"\n"))
        unfinished = unfinished[:_LINE_BYTES]
        for line in lines:
            if text := line.decode(errors="replace").rstrip():
                on_line(text)
        await asyncio.sleep(0)
