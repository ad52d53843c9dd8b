"""A terminal program on a pseudo-terminal, timed by what it paints."""

import os
import re
import termios
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

from scripts.bench.channel import NoAnswer, read_some
from scripts.bench.session import Session

ROWS, COLUMNS = 36, 120
ENTER = "\r"
# The keyboard protocol's Escape, which needs no pause to tell it from the start of a sequence.
ESCAPE = "\x1b[27u"
_SEQUENCE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
_PATIENCE_SECS = 20


class Terminal:
    def __init__(self, session: Session, *command: str | Path) -> None:
        self._screen, device = os.openpty()
        self._window = session.exits.enter_context(os.fdopen(self._screen, "rb", 0))
        termios.tcsetwinsize(device, (ROWS, COLUMNS))
        self.process = session.spawn(
            *command, stdin=device, stdout=device, stderr=device, preexec_fn=partial(os.login_tty, device)
        )
        os.close(device)

    def close(self) -> None:
        """As a person closes the window."""
        self._window.close()

    def press(self, keys: str, until: str = "") -> str:
        os.write(self._screen, keys.encode())
        return self.painted(until)

    def painted(self, pattern: str) -> str:
        """The text that is painted from now on, as soon as some of it matches."""
        deadline, output, text = time.monotonic() + _PATIENCE_SECS, b"", ""
        try:
            while not re.search(pattern, text):
                output += read_some(self._screen, deadline)
                text = _text(output)
        except (NoAnswer, OSError):
            raise NoAnswer(f"{pattern!r} was not painted: {' '.join(text.split())[-1500:]}") from None
        return text

    def watch(self, seconds: float) -> str:
        """The text that is painted in that time."""
        deadline, output = time.monotonic() + seconds, b""
        with suppress(NoAnswer):
            while time.monotonic() < deadline:
                output += read_some(self._screen, deadline)
        return _text(output)


def _text(output: bytes) -> str:
    return _SEQUENCE.sub("", output.decode(errors="replace"))
