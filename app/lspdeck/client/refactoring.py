"""Asking one server for edits. The caller keeps it fresh and holds the document open."""

import os
import re
from collections import Counter
from contextlib import suppress
from itertools import pairwise

from lspdeck.client.capabilities import method_of
from lspdeck.client.edits import steps_of
from lspdeck.client.questions import document_params, place_params, readable
from lspdeck.client.replies import Json, as_list
from lspdeck.client.server import Server
from lspdeck.client.uris import to_path, to_uri
from lspdeck.model.errors import Unsupported
from lspdeck.workspace.globs import matches_glob
from lspdeck.workspace.text import Place, Source

_INDENT = re.compile(r"([ \t]*)[^ \t*]")


async def ask_rename(server: Server, place: Place, new_name: str) -> Json | None:
    edit = await _ask(server, "rename", {**place_params(server, place), "newName": new_name})
    with readable(server):
        steps = steps_of(edit)
        if not steps or any(step.get("kind") != "rename" for step in steps):
            return edit
        # For a module, rust-analyzer sends only the moves, and the text when it is told of them.
        moves = {to_path(step["oldUri"]): to_path(step["newUri"]) for step in steps}
        return {"documentChanges": [*steps_of(await ask_moves(server, moves)), *steps]}


def respelling(server: Server, places: list[Place], new_name: str) -> Json:
    """An edit, as this server would write it, that replaces the name which starts at each place."""
    changes: dict[str, list[Json]] = {}
    for place in places:
        ends = {"start": place.index, "end": place.index + len(place.word)}
        span = {key: server.positions.to_server(place.source, place.line, at) for key, at in ends.items()}
        changes.setdefault(to_uri(place.source.path), []).append({"range": span, "newText": new_name})
    return {"changes": changes}


async def ask_moves(server: Server, moves: dict[str, str]) -> Json | None:
    """The edits to make before files or folders move. None when the server has no interest in them."""
    with suppress(Unsupported):
        await server.require("rename-file")
    with readable(server):
        filters = (server.capabilities.options("rename-file") or {}).get("filters") or ()
        files = [
            {"oldUri": to_uri(old), "newUri": to_uri(new)}
            for old, new in moves.items()
            if any(_selects(each["pattern"], old) for each in filters)
        ]
    return (await _ask(server, "rename-file", {"files": files}) or {}) if files else None


async def ask_format(server: Server, source: Source) -> Json:
    edits = await _ask(server, "format", {**document_params(source), "options": _indentation(source)})
    return {"changes": {to_uri(source.path): as_list(edits)}}


async def _ask(server: Server, feature: str, params: Json) -> Json | None:
    await server.require(feature)
    reply: Json | None = await server.request(method_of(feature), params)
    return reply


def _selects(pattern: Json, path: str) -> bool:
    kind = "folder" if os.path.isdir(path) else "file"
    glob = pattern["glob"]
    if (pattern.get("options") or {}).get("ignoreCase"):
        glob, path = glob.lower(), path.lower()
    return pattern.get("matches") in (None, kind) and matches_glob(glob, path)


def _indentation(source: Source) -> Json:
    """The file's own. A formatter with no settings of the project's indents as it is told."""
    indents = [found[1] for line in source.lines if (found := _INDENT.match(line))]
    steps = Counter(deeper[len(outer) :] for outer, deeper in pairwise(indents) if len(deeper) > len(outer))
    step = steps.most_common(1)[0][0] if steps else "    "
    return {"insertSpaces": "\t" not in step, "tabSize": len(step) if len(step) in (2, 3, 8) else 4}
