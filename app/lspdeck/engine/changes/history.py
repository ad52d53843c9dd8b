"""Which files a caller has not heard about yet, and what they held when it last did."""

import asyncio
import os
from collections.abc import Iterable
from dataclasses import dataclass

from lspdeck.engine.job import Job
from lspdeck.engine.languages.dialects import dialect_of
from lspdeck.engine.parts.callers import Caller, digest_of
from lspdeck.engine.turns import in_turns
from lspdeck.model.errors import DeckError
from lspdeck.model.limits import MEGABYTE
from lspdeck.routing.choice import matching_ranks
from lspdeck.workspace import git
from lspdeck.workspace.text import Source

# A workspace without git is copied to give a caller its earlier state, up to this size.
SNAPSHOT_BYTES = 64 * MEGABYTE


@dataclass(frozen=True, slots=True)
class Revision:
    path: str
    before: Source | None
    """None for a new file, and for one whose earlier text is unknown."""
    now: Source | None
    is_before_known: bool = True


class History:
    def __init__(self, job: Job, caller: Caller) -> None:
        self._job = job
        self._caller = caller
        self._store = job.parts.callers
        self.unreadable: list[str] = []
        """Why some edited source files have no text."""

    async def begin(self) -> None:
        """With nothing recorded, the earlier state is git's."""
        caller = self._caller
        if not caller.has_baseline and (commit := await asyncio.to_thread(git.head, self._job.workspace)):
            caller.commit, caller.has_baseline = commit, True
            caller.changed()

    async def take_baseline(self) -> None:
        """Accept the files as they are now."""
        await self.begin()
        caller, size = self._caller, 0
        async for path in in_turns(sorted(await self.suspects())):
            source = self._job.disk.read(path)
            size += len(source.data) if source else 0
            if size > SNAPSHOT_BYTES:
                break
            caller.texts[path] = self._store.keep_text(source.data if source else None)
            caller.unreported.discard(path)
        else:
            caller.has_baseline = True
        caller.changed()

    async def suspects(self) -> set[str]:
        """The files that may have changed. Each stays a suspect until it is settled."""
        job, caller = self._job, self._caller
        clock = job.disk.clock
        changed = None if caller.clock is None else job.disk.changed_since(caller.clock)
        if changed is None or not changed.isdisjoint(caller.unreported):
            caller.pending, caller.provisional = [*caller.pending, *caller.provisional], []
        if changed is None:
            changed = await self._differing() | caller.texts.keys()
        caller.unreported |= {path for path in changed if self._matters(path)}
        caller.clock = clock
        return set(caller.unreported)

    async def edits(self, paths: Iterable[str]) -> dict[str, Revision]:
        """Those of the files that really changed."""
        caller, paths = self._caller, list(paths)
        committed = await self._committed([path for path in paths if path not in caller.texts])
        edits = {}
        async for path in in_turns(paths):
            now = self._job.disk.read(path)
            if now is None and os.path.isfile(path) and not dialect_of(path).is_data:
                self._note_unreadable(path)
            if path in caller.texts:
                digest = caller.texts[path]
                is_same = digest == (digest_of(now.data) if now else None)
                data = self._store.text(digest) if digest and not is_same else None
                is_known = digest is None or data is not None
            else:
                data, is_known = committed.get(path), caller.has_baseline
                is_same = is_known and _same_lines(data, now)
            if is_same or (now is None and data is None):
                caller.unreported.discard(path)
            else:
                edits[path] = Revision(path, None if data is None else Source(path, data), now, is_known)
        return edits

    def glimpse(self, path: str, source: Source | None) -> None:
        """Without a baseline, the first text that a caller is known to have seen is its earlier state."""
        if not self._caller.has_baseline and path not in self._caller.texts:
            self._caller.texts[path] = self._store.keep_text(source.data if source else None)
            self._caller.changed()

    def earlier_texts(self) -> dict[str, Source]:
        """What to show a server so that it sees the files as they were. A new file is shown empty."""
        texts = {
            path: self._store.text(digest) if digest else b""
            for path, digest in self._caller.older_texts.items()
        }
        return {path: Source(path, data) for path, data in texts.items() if data is not None}

    def remember(self, edits: Iterable[Revision]) -> None:
        for edit in edits:
            if edit.is_before_known and edit.path not in self._caller.older_texts:
                self._caller.older_texts[edit.path] = self._store.keep_text(
                    edit.before.data if edit.before else None
                )

    def settle(self, edit: Revision) -> None:
        self._caller.texts[edit.path] = self._store.keep_text(edit.now.data if edit.now else None)
        self._caller.unreported.discard(edit.path)

    def note_loose_ends(self, checked: Iterable[str]) -> None:
        """An unreported change that is taken back leaves no edit to follow."""
        disk, caller = self._job.disk, self._caller
        disk.drain_if_cheap()
        caller.unreported.update(filter(self._matters, disk.changed_since(caller.clock or 0) or ()))
        loose = caller.unreported if caller.has_baseline else caller.unreported & caller.texts.keys()
        in_doubt = {*caller.provisional, *checked, *(loose & caller.known.keys())}
        caller.provisional = sorted(in_doubt) if loose else []

    def _note_unreadable(self, path: str) -> None:
        try:
            self._job.source(path)
        except DeckError as error:
            self.unreadable.append(str(error))

    async def _differing(self) -> set[str]:
        job, caller = self._job, self._caller
        if caller.commit:
            try:
                return await asyncio.to_thread(git.differing, job.workspace, caller.commit)
            except DeckError:
                # The commit is gone, with a rewritten or removed repository.
                caller.commit, caller.has_baseline = None, False
        return set(job.disk.feed.files())

    async def _committed(self, paths: list[str]) -> dict[str, bytes | None]:
        commit = self._caller.commit
        return (
            await asyncio.to_thread(git.read, self._job.workspace, commit, paths) if commit and paths else {}
        )

    def _matters(self, path: str) -> bool:
        job = self._job
        if job.disk.feed.is_ignored(path):
            return False
        return bool(matching_ranks(job.facts, os.path.basename(path))) or any(
            spec.restarts_on(path) for spec in job.settings.ranked
        )


def _same_lines(committed: bytes | None, now: Source | None) -> bool:
    """Git may store other line ends than it checks out."""
    if committed is None or now is None:
        return committed is None and now is None
    return committed.replace(b"\r\n", b"\n") == now.data.replace(b"\r\n", b"\n")
