"""Hints from the kernel on where to look. A folder that gets no watch has to be looked at every time."""

import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any


@dataclass(slots=True, eq=False)
class Watch:
    descriptor: int
    on_news: Callable[[str], None]
    """Gets the name of the entry that changed, or an empty name for the folder itself."""


class Watcher:
    """One inotify instance. Where the system has none to give, every watch is declined."""

    def __init__(self) -> None:
        self._inotify: Any = None
        # A folder that is reached by two paths has one descriptor.
        self._watches: dict[int, list[Watch]] = {}

    def open(self) -> None:
        if sys.platform == "linux":
            from inotify_simple import INotify, flags, masks

            content = flags.MODIFY | flags.CLOSE_WRITE | flags.ATTRIB
            entries = flags.CREATE | flags.DELETE | masks.MOVE
            itself = flags.DELETE_SELF | flags.MOVE_SELF
            self._mask = content | entries | itself | flags.ONLYDIR | flags.EXCL_UNLINK
            with suppress(OSError):
                self._inotify = INotify(nonblocking=True)

    def fileno(self) -> int | None:
        return None if self._inotify is None else int(self._inotify.fileno())

    def watch(self, folder: str, on_news: Callable[[str], None]) -> Watch | None:
        if self._inotify is None:
            return None
        try:
            watch = Watch(self._inotify.add_watch(folder, self._mask), on_news)
        except OSError:
            return None
        self._watches.setdefault(watch.descriptor, []).append(watch)
        return watch

    def release(self, watch: Watch | None) -> None:
        if watch is None:
            return
        sharing = self._watches[watch.descriptor]
        sharing.remove(watch)
        if not sharing:
            del self._watches[watch.descriptor]
            with suppress(OSError):  # The kernel has already dropped the watch of a deleted folder.
                self._inotify.rm_watch(watch.descriptor)

    def dispatch(self) -> bool:
        """Hand out everything that is queued, without waiting. False when the queue overflowed."""
        whole = True
        for event in self._inotify.read(timeout=0) if self._inotify is not None else ():
            whole = whole and event.wd != -1
            for watch in self._watches.get(event.wd, ()):
                watch.on_news(event.name)
        return whole

    def close(self) -> None:
        if self._inotify is not None:
            self._inotify.close()
            self._inotify = None
