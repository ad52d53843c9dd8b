"""The `lspdeck` command. A warm call must load next to nothing, so imports wait until they are needed."""

from __future__ import annotations

import gc
import io
import os
import sys

from lspdeck.cli.output import print_json, warn
from lspdeck.cli.parsing import find_command, parse, wants_help, wants_json
from lspdeck.model.errors import DeckError
from lspdeck.model.version import VERSION

# What a shell reports for a process that SIGINT or SIGPIPE has ended.
_INTERRUPTED, _READER_GONE = 130, 141
_OBJECTS_BETWEEN_COLLECTIONS = 30_000


def main() -> int:
    # Imports make many objects and no garbage, so collecting early, or at exit, only costs time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    _prepare_streams()
    try:
        status = _run_and_report(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        _discard_output()
        return _READER_GONE
    except OSError as error:
        _discard_output()
        warn(f"failed: {error}")
        return 3
    gc.freeze()
    return status


def _run_and_report(words: list[str]) -> int:
    try:
        return _run(words)
    except DeckError as error:
        from lspdeck.host.replies import error_fields

        reply = error_fields(error)
        if wants_json(words):
            print_json(reply["answer"])
        else:
            warn(f"{error.outcome}: {error}")
        # To an agent, a hook's failure means that its own tool failed.
        return 0 if words[:1] == ["hook"] else int(reply["exit_status"])


def _run(words: list[str]) -> int:
    if words[:1] in (["--version"], ["-V"]):
        print(f"lspdeck {VERSION}")
        return 0
    if wants_help(words):
        from lspdeck.cli.helptext import help_for

        print(help_for(words))
        return 0
    command, rest = find_command(words)
    return command.run(parse(command, rest)) or 0


def _prepare_streams() -> None:
    # A closed standard stream would lend its number to the next file or socket that is opened.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def _discard_output() -> None:
    """Otherwise Python tries once more to flush it, and complains, as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
