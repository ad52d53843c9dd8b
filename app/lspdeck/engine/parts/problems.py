"""The diagnostics last seen for each file."""

from dataclasses import replace

from lspdeck.engine.parts.bus import Bus
from lspdeck.engine.parts.disk import Disk
from lspdeck.model.answer import Diagnostic
from lspdeck.model.events import ProblemsChanged
from lspdeck.workspace.feed import Batch
from lspdeck.workspace.paths import shown_path


class Problems:
    def __init__(self, workspace: str, disk: Disk, bus: Bus) -> None:
        self.seen: set[str] = set()
        """Every file that has been asked about."""
        self.by_file: dict[str, list[Diagnostic]] = {}
        self._workspace = workspace
        self._bus = bus
        disk.listeners.append(self._forget_deleted)

    def update(self, path: str, diagnostics: list[Diagnostic]) -> None:
        self.seen.add(path)
        if diagnostics == self.by_file.get(path, []):
            return
        self.by_file[path] = diagnostics
        if not diagnostics:
            del self.by_file[path]
        if self._bus.is_watched:
            shown = shown_path(path, self._workspace)
            self._bus.publish(ProblemsChanged(shown, [replace(found, path=shown) for found in diagnostics]))

    def _forget_deleted(self, batch: Batch) -> None:
        for path, change in batch.changes.items():
            if change == "deleted" and path in self.seen:
                self.update(path, [])
                self.seen.discard(path)
