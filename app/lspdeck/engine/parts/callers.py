"""What belongs to each caller and outlasts the host: its earlier state of the files, and what it was told."""

import asyncio
import hashlib
import time
from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from operator import attrgetter
from pathlib import Path
from typing import Any

from lspdeck.model.answer import Diagnostic
from lspdeck.model.errors import DeckError
from lspdeck.state.folders import state_folder
from lspdeck.state.stored import load_record, save_record, write_private

KEPT_SECS = 30 * 24 * 3600
_IN_MEMORY = 64
_all_but_the_path = attrgetter(*(field.name for field in fields(Diagnostic)[1:]))


class Caller:
    """Texts are named by their digest; None stands for a file that did not exist."""

    def __init__(self, record: dict[str, Any], on_change: Callable[[], None]) -> None:
        self.commit: str | None = record.get("commit")
        self.has_baseline: bool = record.get("has_baseline", False)
        """Whether a file that is not in `texts` is known to be as in the commit, or not to have existed."""
        self.texts: dict[str, str | None] = record.get("texts", {})
        """The files as the last report saw them, where they differ from the commit."""
        self.older_texts: dict[str, str | None] = record.get("older_texts", {})
        """The edited files as they were before, kept until the last of their dependents is checked."""
        self.pending: list[str] = record.get("pending", [])
        self.provisional: list[str] = record.get("provisional", [])
        """To be checked again if a change that no report has covered is changed again."""
        self.known: dict[str, dict[str, list[Diagnostic]]] = {
            path: {server: [Diagnostic(path, *row) for row in rows] for server, rows in by_server.items()}
            for path, by_server in record.get("known", {}).items()
        }
        """By file and server: the diagnostics of its text as of the last report."""
        self.warned: list[str] = record.get("warned", [])
        self.clock: int | None = None
        """The disk's clock at the last report under this host."""
        self.unreported: set[str] = set()
        """Files that may have changed before that, and were left out of the report."""
        self.listed_actions: tuple[tuple[str, int, int] | None, list[str]] = None, []
        """A place and its titles. An action is chosen by its number, which any change can give to another."""
        self.reporting = asyncio.Lock()
        self.changed = on_change

    def is_first_warning(self, subject: str) -> bool:
        if subject in self.warned:
            return False
        self.warned.append(subject)
        self.changed()
        return True

    def to_record(self) -> dict[str, Any]:
        known = {
            path: {server: list(map(_all_but_the_path, found)) for server, found in by_server.items()}
            for path, by_server in self.known.items()
        }
        names = ("commit", "has_baseline", "texts", "older_texts", "pending", "provisional", "warned")
        return {name: getattr(self, name) for name in names} | {"known": known}


class Callers:
    """When the state folder cannot be written, all this still holds for as long as the host does."""

    def __init__(self, workspace: str) -> None:
        self._folder = Path(state_folder(workspace), "callers")
        self._callers: OrderedDict[str, Caller] = OrderedDict()
        self._unsaved: dict[str, Caller] = {}
        self._unsaved_texts: dict[str, bytes] = {}

    def get(self, name: str) -> Caller:
        if name not in self._callers:
            self._callers[name] = self._unsaved.get(name) or self._load(name)
        self._callers.move_to_end(name)
        if len(self._callers) > _IN_MEMORY and not next(iter(self._callers.values())).reporting.locked():
            self._callers.popitem(last=False)
        return self._callers[name]

    def keep_text(self, data: bytes | None) -> str | None:
        if data is None:
            return None
        digest = digest_of(data)
        self._unsaved_texts[digest] = data
        return digest

    def text(self, digest: str) -> bytes | None:
        """None when it has been lost."""
        if digest in self._unsaved_texts:
            return self._unsaved_texts[digest]
        with suppress(OSError):
            return (self._folder / "texts" / digest).read_bytes()
        return None

    def save(self) -> None:
        with suppress(OSError):
            for digest, data in list(self._unsaved_texts.items()):
                write_private(str(self._folder / "texts" / digest), data)
                del self._unsaved_texts[digest]
            for name, caller in list(self._unsaved.items()):
                save_record(self._file(name), caller.to_record())
                del self._unsaved[name]

    def prune(self) -> None:
        """Forget callers that have long been silent, and the texts that nobody needs. Blocks."""
        began, needed = time.time(), set()
        with suppress(OSError, DeckError):
            for file in self._folder.glob("*.json"):
                if file.stat().st_mtime < began - KEPT_SECS:
                    file.unlink()
                record = load_record(str(file))
                needed |= {*record.get("texts", {}).values(), *record.get("older_texts", {}).values()}
            for file in self._folder.glob("texts/*"):
                # A text is written just before the record that names it.
                if file.name not in needed and file.stat().st_mtime < began - 60:
                    file.unlink()

    def _load(self, name: str) -> Caller:
        def on_change() -> None:
            self._unsaved[name] = caller

        try:
            caller = Caller(load_record(self._file(name)), on_change)
        except (DeckError, TypeError, AttributeError):
            caller = Caller({}, on_change)
        return caller

    def _file(self, name: str) -> str:
        return str(self._folder / f"{digest_of(name.encode(errors='replace'))}.json")


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]
