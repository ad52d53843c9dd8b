"""Every call made in a workspace, as lines of JSON: the current file and the one before it."""

import json
import os
from contextlib import suppress
from dataclasses import replace

from lspdeck.model.events import Call
from lspdeck.model.limits import MEGABYTE
from lspdeck.model.plain import to_plain
from lspdeck.state.folders import state_folder
from lspdeck.state.stored import FORMAT, open_private

ROTATE_AT_BYTES = 4 * MEGABYTE
TEXT_LENGTH = 64 * 1024


def transcript_file(workspace: str) -> str:
    return os.path.join(state_folder(workspace), "transcript.jsonl")


def append_call(path: str, call: Call) -> None:
    """A folder that cannot be written loses the line and nothing else."""
    if call.text and len(call.text) > TEXT_LENGTH:
        call = replace(call, text=f"{call.text[:TEXT_LENGTH]}\n[cut: {len(call.text)} characters in all]")
    line = json.dumps({"format": FORMAT, **to_plain(call)}).encode()
    with suppress(OSError), open_private(path, "ab") as file:
        file.write(line + b"\n")
        if file.tell() > ROTATE_AT_BYTES:
            os.replace(path, path + ".1")


def read_calls(workspace: str, limit: int) -> list[Call]:
    """The latest calls, oldest first. A line that a crash cut short is passed over."""
    calls: list[Call] = []
    for path in (transcript_file(workspace), transcript_file(workspace) + ".1"):
        with suppress(OSError), open(path, "rb") as file:
            for line in reversed(file.readlines() if len(calls) < limit else []):
                with suppress(ValueError, TypeError, KeyError, AttributeError):
                    fields = json.loads(line)
                    if fields.pop("format") == FORMAT:
                        calls.append(Call(**fields))
                if len(calls) >= limit:
                    break
    return calls[::-1]
