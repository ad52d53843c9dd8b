"""The engine's view of the workspace: what changed and when, and the text of files that did not."""

import asyncio
from collections import OrderedDict
from collections.abc import Callable, Iterable

from lspdeck.engine.turns import in_turns
from lspdeck.model.errors import DeckError
from lspdeck.model.limits import MEGABYTE
from lspdeck.workspace.feed import Batch, Feed
from lspdeck.workspace.text import Source, find_word, read_source

# Counted in bytes on disk; decoded and split, a file takes about four times as much.
_CACHE_BYTES = 3 * MEGABYTE
_REMEMBERED_CHANGES = 100_000


class Disk:
    def __init__(self, workspace: str) -> None:
        self.feed = Feed(workspace)
        self.listeners: list[Callable[[Batch], None]] = []
        self.clock = 0
        """Rises with each batch of changes."""
        self._changed_at: OrderedDict[str, int] = OrderedDict()
        self._forgotten_before = 0
        self._cache: OrderedDict[str, Source] = OrderedDict()
        self._cached_bytes = 0
        self._walk: asyncio.Task[None] | None = None

    @property
    def is_ready(self) -> bool:
        return self._walk is not None and self._walk.done() and not self._walk.cancelled()

    def begin(self) -> "asyncio.Task[None]":
        """Start the first walk, which waits until something needs it."""
        self._walk = self._walk or asyncio.create_task(self._first_walk())
        return self._walk

    async def catch_up(self) -> None:
        """After this, every change made before the call has reached the listeners."""
        if not self.is_ready:
            await asyncio.shield(self.begin())
        self.drain()

    def drain(self) -> None:
        if not (batch := self.feed.drain()):
            return
        self.clock += 1
        for path in batch.changes:
            self._forget(path)
            self._changed_at.pop(path, None)
            self._changed_at[path] = self.clock
        while len(self._changed_at) > _REMEMBERED_CHANGES:
            self._forgotten_before = self._changed_at.popitem(last=False)[1]
        for listener in self.listeners:
            listener(batch)

    def drain_if_cheap(self) -> None:
        """For a second look within one request, which is not worth a rescan."""
        if self.feed.fileno() is not None:
            self.drain()

    def changed_since(self, clock: int) -> set[str] | None:
        """None when that was too many changes ago to know."""
        if clock < self._forgotten_before:
            return None
        changed = set()
        for path, at in reversed(self._changed_at.items()):
            if at <= clock:
                break
            changed.add(path)
        return changed

    def read(self, path: str) -> Source | None:
        """The text as of the last drain or later; None for what is not a readable source file."""
        if source := self._cache.get(path):
            self._cache.move_to_end(path)
            return source
        try:
            source = read_source(path)
        except DeckError:
            return None
        if self.is_ready and self.feed.covers(path):
            self._cache[path] = source
            self._cached_bytes += len(source.data)
            while self._cached_bytes > _CACHE_BYTES:
                self._forget(next(iter(self._cache)))
        return source

    async def mentioning(self, word: str, paths: Iterable[str]) -> list[str]:
        """The files in which this whole word stands."""
        encoded = word.encode(errors="replace")
        return [
            path
            async for path in in_turns(sorted(paths))
            if (source := self.read(path))
            and encoded in source.data
            and find_word(source.text, word) is not None
        ]

    def close(self) -> None:
        if self._walk:
            if self.is_ready and (descriptor := self.feed.fileno()) is not None:
                asyncio.get_running_loop().remove_reader(descriptor)
            self._walk.cancel()
        self.feed.close()

    async def _first_walk(self) -> None:
        await asyncio.to_thread(self.feed.start)
        if (descriptor := self.feed.fileno()) is not None:
            asyncio.get_running_loop().add_reader(descriptor, self.drain)

    def _forget(self, path: str) -> None:
        if source := self._cache.pop(path, None):
            self._cached_bytes -= len(source.data)
