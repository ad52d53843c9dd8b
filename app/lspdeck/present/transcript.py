"""The transcript as text: a line for each call, then the servers that answered."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from lspdeck.present.words import clock, count

if TYPE_CHECKING:
    from lspdeck.model.events import Call
    from lspdeck.present.ink import Ink

_FILES_NAMED = 5


def transcript_lines(calls: list[Call], ink: Ink, with_answers: bool) -> list[str]:
    lines = []
    served: dict[str, dict[str, None]] = {}
    for call in calls:
        arguments = " " + json.dumps(call.arguments, ensure_ascii=False) if call.arguments else ""
        ending = f"{call.outcome} in {call.duration_ms:g} ms"
        columns = (
            ink(clock(call.at), "dim"),
            ink(who(call), "cyan"),
            ink(call.operation, "bold") + ink(arguments),
            ink(ending, "green" if call.outcome == "complete" else "yellow"),
        )
        lines.append("  ".join(columns))
        if with_answers and call.text:
            lines += [f"    {ink(line)}" for line in call.text.split("\n")]
        for server, origin in call.servers.items():
            served.setdefault(f"{server} ({origin})", {}).update(dict.fromkeys(call.files))
    for server, files in served.items():
        names = ", ".join([*files][:_FILES_NAMED] + ["…"] * (len(files) > _FILES_NAMED))
        lines.append(ink(f"{server} served {count(len(files), 'file')}{': ' * bool(files)}{names}", "dim"))
    return lines or ["No calls yet."]


def who(call: Call) -> str:
    return call.caller if call.caller.startswith(call.via) else f"{call.via} {call.caller}"
