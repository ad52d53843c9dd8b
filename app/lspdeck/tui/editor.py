"""Handing the terminal to the user's editor, at a place in a file."""

import os
import shlex
import signal
import subprocess
from typing import Any

from textual.app import App, SuspendNotSupported

from lspdeck.model.errors import Failed

# Editors that take a place in their own way. The others understand `+LINE`.
_GOTO = ("--goto", "{path}:{line}:{column}")
_PLACES = {
    **dict.fromkeys(("code", "code-insiders", "codium", "cursor"), _GOTO),
    **dict.fromkeys(("hx", "helix", "subl", "zed", "micro"), _GOTO[1:]),
}


def editor_command(path: str, line: int, column: int) -> list[str]:
    """Raises ValueError for a variable with an unclosed quote."""
    editor = shlex.split(os.environ.get("VISUAL") or os.environ.get("EDITOR") or "") or ["vi"]
    place = _PLACES.get(os.path.basename(editor[0]), ("+{line}", "{path}"))
    return [*editor, *(part.format(path=path, line=line, column=column) for part in place)]


def open_editor(app: App[Any], path: str, line: int, column: int) -> None:
    """Returns when the editor has closed. The engine runs on meanwhile, on its own thread."""
    try:
        with app.suspend():
            problem = _run(path, line, column)
    except SuspendNotSupported:
        problem = "this terminal cannot be handed over"
    if problem:
        raise Failed(f"cannot open the editor: {problem}")


def _run(path: str, line: int, column: int) -> str | None:
    """What went wrong, if anything: an error raised from here would leave the dashboard suspended."""
    # The editor shares our process group, so its Ctrl-Z and Ctrl-C would reach the engine too.
    on_stop = signal.signal(signal.SIGTSTP, signal.SIG_IGN)
    on_interrupt = signal.signal(signal.SIGINT, lambda *_: None)
    try:
        subprocess.run(editor_command(path, line, column), check=False)
    except (OSError, ValueError) as error:
        return f"{error}; set $EDITOR to one that is installed"
    finally:
        signal.signal(signal.SIGTSTP, on_stop)
        signal.signal(signal.SIGINT, on_interrupt)
    return None
