"""The protocol's workspace edit, in either of its forms, carried out on a draft."""

import os
from collections.abc import Iterable
from typing import Any

from lspdeck.client.questions import readable
from lspdeck.client.replies import Json
from lspdeck.client.server import Server
from lspdeck.client.uris import to_path
from lspdeck.model.errors import Refused
from lspdeck.workspace.draft import Draft
from lspdeck.workspace.paths import shown_path
from lspdeck.workspace.splice import Replacement


def apply_edits(draft: Draft, edits: Iterable[tuple[Server, Json | None]]) -> None:
    """Carry out edits that were all made for the same files. What several of them say is done once."""
    texts = _Texts(draft)
    for server, edit in edits:
        with readable(server):
            for step in steps_of(edit):
                if "kind" in step:
                    texts.flush()
                    _operate(draft, step)
                else:
                    texts.add(server, step["textDocument"], step["edits"])
    texts.flush()


def steps_of(edit: Json | None) -> list[Json]:
    """Either form of edit, as the list that `documentChanges` is."""
    edit = edit or {}
    changes = (edit.get("changes") or {}).items()
    return edit.get("documentChanges") or [
        {"textDocument": {"uri": uri}, "edits": edits} for uri, edits in changes
    ]


class _Texts:
    """Text edits waiting to be made together. A file may come from two servers, or also through a link."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._by_file: dict[str, list[Replacement]] = {}
        self._sent: set[tuple[Server, str]] = set()

    def add(self, server: Server, document: Json, edits: list[Json] | None) -> None:
        path = _path(document["uri"])
        if (server, path) in self._sent:
            self.flush()  # A second list for one document counts from the result of the first.
        self._sent.add((server, path))
        held = server.documents.get(path)
        if held and 0 < (document.get("version") or 0) < held.version:
            raise Refused(f"{shown_path(path, self._draft.workspace)} changed since {server.id} read it")
        source = self._draft.source(path)
        waiting = self._by_file.setdefault(source.path, [])
        known = set(waiting)
        for edit in edits or ():
            start, end = (
                server.positions.from_server(source, edit["range"][key]) for key in ("start", "end")
            )
            if not isinstance(edit["newText"], str):
                raise TypeError("newText is not text")
            replacement = Replacement(start, end, edit["newText"])
            if replacement not in known:
                waiting.append(replacement)
            if start != end:  # The same insertion twice in one list is meant twice.
                known.add(replacement)

    def flush(self) -> None:
        for path, replacements in self._by_file.items():
            self._draft.edit(path, replacements)
        self._by_file.clear()
        self._sent.clear()


def _operate(draft: Draft, step: Json) -> None:
    options: dict[str, Any] = step.get("options") or {}
    path = _path(step["newUri" if step["kind"] == "rename" else "uri"])
    if step["kind"] == "delete":
        if draft.exists(path) or not options.get("ignoreIfNotExists"):
            draft.delete(path, bool(options.get("recursive")))
        return
    if draft.exists(path):
        if options.get("overwrite"):
            draft.delete(path, recursive=False)
        elif options.get("ignoreIfExists"):
            return
        else:
            raise Refused(f"{shown_path(path, draft.workspace)} already exists")
    match step["kind"]:
        case "create":
            draft.write(path, "")
        case "rename":
            draft.move(_path(step["oldUri"]), path)
        case other:
            raise ValueError(f"unknown file operation {other!r}")


def _path(uri: str) -> str:
    path = to_path(uri)
    if not os.path.isabs(path):
        raise Refused(f"the edit would leave the workspace: {uri}")
    return os.path.normpath(path)
