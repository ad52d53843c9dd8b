"""Keeping one server's picture of the files the same as the disk."""

import itertools
from collections import Counter, OrderedDict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from lspdeck.client.session import Session
from lspdeck.client.uris import to_uri
from lspdeck.client.watchers import CHANGE_TYPES
from lspdeck.model.errors import DeckError
from lspdeck.model.limits import OPEN_DOCUMENTS
from lspdeck.model.nested import lookup
from lspdeck.workspace.text import Source, read_source


@dataclass(slots=True)
class Document:
    source: Source
    version: int
    sees_others_as_of: int
    """The generation at which it was opened, moved on for as long as only its own text changes."""
    has_changed: bool = False
    sent_at: int = 0
    """The generation at which its text was last sent as a change."""


@dataclass(frozen=True, slots=True)
class Habits:
    """How a way of getting diagnostics needs changes to be sent."""

    change_extras: Mapping[str, Any] = field(default_factory=dict)
    wants_saves: bool = False
    rechecks_each_change: bool = False
    """The server works through every version that it is sent, even of a document since closed."""
    spreads_only_changes: bool = False
    """It may check a file's importers again after a change, but not when it is opened with a new text."""


class Documents:
    def __init__(
        self, server: Session, habits: Habits, is_watched: Callable[[str], bool], on_open: Callable[[], None]
    ) -> None:
        self.habits = habits
        self._server = server
        self._on_open = on_open
        self._is_watched = is_watched
        self._open: OrderedDict[str, Document] = OrderedDict()
        self._held: Counter[str] = Counter()
        self._versions = itertools.count(1)
        self._untold: dict[str, str] = {}
        self._substitutes: Mapping[str, Source] = {}
        self.generation = 0
        """Rises with every change that the server is told of."""

    def __contains__(self, path: str) -> bool:
        return path in self._open

    def get(self, path: str) -> Document | None:
        return self._open.get(path)

    def has_moved_on(self, path: str, generation: int) -> bool:
        """Whether the server has been told of anything since, or is yet to be told of this file."""
        return self.generation != generation or path in self._untold

    def note(self, changes: Mapping[str, str]) -> None:
        """Remember changes on disk. They are sent with the next request, when the writer has finished."""
        for path, change in changes.items():
            earlier = self._untold.get(path)
            if earlier == "deleted" and change == "created":
                change = "modified"
            elif earlier == "created" and change == "modified":
                change = "created"
            self._untold[path] = change
            # Temporary files would otherwise pile up here while nobody asks.
            if (earlier, change) == ("created", "deleted") and self._server.spec.file_type(path) is None:
                del self._untold[path]

    def catch_up(self) -> bool:
        """Tell the server of every noted change, and say whether any concerned it."""
        changes, self._untold = self._untold, {}
        if not changes:
            return False
        changed = {path: self._open[path] for path in changes.keys() & self._open.keys()}
        generation = self.generation
        self._refresh(changed, is_alone=len(changes) == len(changed) == 1)
        for path, document in changed.items():
            # It was opened with the new text, which its importers have not been told to read.
            if not document.has_changed and path in self._open and self.habits.spreads_only_changes:
                self._change(document, document.source)
        self.generation += self.generation == generation
        watchers = [watcher for group in self._server.capabilities.watchers.values() for watcher in group]
        events = [
            {"uri": to_uri(path), "type": CHANGE_TYPES[change]}
            for path, change in changes.items()
            # Its own files always count, since a server may be between two registrations.
            if self._server.spec.file_type(path) or any(watcher.wants(path, change) for watcher in watchers)
        ]
        if events:
            self._server.notify("workspace/didChangeWatchedFiles", {"changes": events})
        return bool(events)

    @contextmanager
    def holding(self, paths: Iterable[str]) -> Iterator[dict[str, Source]]:
        """Keep these files open, and give their present text. Those that cannot be read are left out."""
        sources = {}
        for path in paths:
            if source := self._read(path):
                self._show(source)
                sources[path] = source
        self._held.update(sources.keys())
        try:
            yield sources
        finally:
            self._held -= Counter(sources.keys())
            self._trim(sources)

    @contextmanager
    def substituting(self, sources: Mapping[str, Source]) -> Iterator[None]:
        """Show the server these texts in place of the disk's. The caller must have it to itself."""
        for path in sources.keys() - self._open.keys() if self.habits.spreads_only_changes else ():
            self._show(self._read(path) or Source(path, b""))
        self._substitutes = sources
        self._refresh(sources.keys() & self._open.keys(), is_alone=False)
        try:
            with self.holding(sources):
                yield
        finally:
            self._substitutes = {}
            self._refresh(sources.keys() & self._open.keys(), is_alone=False)

    def blink(self, path: str) -> None:
        """Show a file empty for a moment, so that the server forgets what it knew of its package."""
        was_open = path in self._open
        self._show(Source(path, b""))
        if was_open:
            self._reread(path)
        else:
            self.close(path)

    def send_again(self, path: str) -> None:
        """Have the server read a held document afresh, unless nothing has changed since it last did."""
        if (document := self._open.get(path)) and document.sent_at != self.generation:
            self._send_change(document, document.source)

    def close(self, path: str) -> None:
        if self._open.pop(path, None):
            self._server.notify("textDocument/didClose", {"textDocument": {"uri": to_uri(path)}})

    def reopen(self, path: str) -> None:
        """Open a held document again after `close`."""
        self._reread(path)

    def _read(self, path: str) -> Source | None:
        try:
            return self._substitutes.get(path) or read_source(path)
        except DeckError:
            return None

    def _refresh(self, paths: Iterable[str], is_alone: bool) -> None:
        """Bring open documents up to date. `is_alone` says that no other file has changed."""
        must_close = self._server.spec.closes_changed_files
        self.generation += must_close or not is_alone
        for path in paths:
            # With other changes it must be opened anew, and clangd can stall behind work for a closed file.
            is_wasted = self.habits.rechecks_each_change and not is_alone
            if (must_close or is_wasted) and path not in self._held:
                self.close(path)
            else:
                self._reread(path)

    def _reread(self, path: str) -> None:
        if source := self._read(path):
            self._show(source)
        else:
            self.generation += 1
            self.close(path)

    def _show(self, source: Source) -> None:
        path, server = source.path, self._server
        document = self._open.get(path)
        if document and document.source.data != source.data and server.spec.closes_changed_files:
            self.generation += 1
            self.close(path)
            document = None
        if document is None:
            document = self._open[path] = Document(source, next(self._versions), self.generation)
            item = {
                "uri": to_uri(path),
                "languageId": server.spec.language_id(path),
                "version": document.version,
            }
            text = server.positions.text_to_send(source)
            server.notify("textDocument/didOpen", {"textDocument": {**item, "text": text}})
            self._on_open()
        elif document.source.data != source.data:
            self._change(document, source)
        self._open.move_to_end(path)

    def _change(self, document: Document, source: Source) -> None:
        document.sees_others_as_of += document.sees_others_as_of == self.generation
        self.generation += 1
        self._send_change(document, source)

    def _send_change(self, document: Document, source: Source) -> None:
        server, uri = self._server, to_uri(source.path)
        document.sent_at = self.generation
        document.source, document.version, document.has_changed = source, next(self._versions), True
        text = server.positions.text_to_send(source)
        change = {
            "textDocument": {"uri": uri, "version": document.version},
            "contentChanges": [{"text": text}],
        }
        server.notify("textDocument/didChange", {**change, **self.habits.change_extras})
        save = lookup(server.capabilities.static, "textDocumentSync.save")
        if save not in (None, False) and self.habits.wants_saves and source.path not in self._substitutes:
            content = {"text": text} if lookup(save, "includeText") else {}
            server.notify("textDocument/didSave", {"textDocument": {"uri": uri}, **content})

    def _trim(self, released: Iterable[str]) -> None:
        # Nobody would tell us of a change to an unwatched file, so the server reads those by itself.
        unwatched = [path for path in released if not self._is_watched(path)]
        surplus = max(len(self._open) - OPEN_DOCUMENTS, 0)
        oldest = itertools.islice((path for path in self._open if path not in self._held), surplus)
        for path in [*unwatched, *oldest]:
            if path not in self._held:
                self.close(path)
