"""Checking installs side by side: a version probe and a real handshake for each."""

import asyncio
from collections.abc import Sequence
from importlib import import_module
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content

from lspdeck.model.server import ServerSpec
from lspdeck.model.status import InstallCheck
from lspdeck.present.installs import findings
from lspdeck.routing.facts import Facts
from lspdeck.tui.dialogs.dialog import Dialog
from lspdeck.tui.text import BAD, FAINT, GOOD, MUTED, Paragraph, cell, hanging, ink, inked, plain
from lspdeck.tui.widgets.reader import Reader
from lspdeck.tui.widgets.rows import Rows

_AT_ONCE = 4
_BAR_CELLS = 16


class Checks(Dialog[None]):
    """Closing it cancels the checks that have not finished."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "done", "Close")]

    def __init__(self, known: Facts, specs: Sequence[ServerSpec]) -> None:
        super().__init__(f"Check {specs[0].id}" if len(specs) == 1 else "Check the installed servers")
        self._facts = known
        self._specs = specs
        self._begun: set[str] = set()
        self.results: dict[str, InstallCheck] = {}
        self._rows: Rows[ServerSpec] = Rows(self._draw, lambda spec: spec.id)
        self._detail = Reader()

    def body(self) -> ComposeResult:
        yield from (self._rows, self._detail)

    def on_mount(self) -> None:
        self._update()
        self.run_worker(self._check_all())

    def on_rows_moved(self) -> None:
        self._update()

    def action_done(self) -> None:
        self.finish(None)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "done" or len(self.results) == len(self._specs)

    def offers(self, action: str) -> bool:
        return action != "close" or len(self.results) < len(self._specs)

    async def _check_all(self) -> None:
        await load_client()
        from lspdeck.install.checks import check_install

        turns = asyncio.Semaphore(_AT_ONCE)

        async def check(spec: ServerSpec) -> None:
            async with turns:
                self._begun.add(spec.id)
                self._update()
                self.results[spec.id] = await check_install(self._facts, spec)
                self._update()

        await asyncio.gather(*map(check, self._specs))

    def _update(self) -> None:
        self._rows.show(self._specs)
        result = self.results.get(self._rows.selected.id) if self._rows.selected else None
        self._detail.show(describe_check(result) if result else [])
        done, total = len(self.results), len(self._specs)
        if done < total:
            filled = _BAR_CELLS * done // total
            bar = plain("━" * filled, "$text-primary") + plain("━" * (_BAR_CELLS - filled), FAINT)
            self.box.border_subtitle = bar + plain(f" {done} of {total}")
        else:
            passed = sum(result.passed for result in self.results.values())
            self.box.border_subtitle = plain(f"{passed} of {total} passed", GOOD if passed == total else BAD)
        self.refresh_bindings()

    def _draw(self, spec: ServerSpec, width: int) -> Content:
        name = cell(spec.id, max(len(other.id) for other in self._specs))
        result = self.results.get(spec.id)
        if result is None:
            return (
                plain("· ", MUTED) + name + plain("checking…" if spec.id in self._begun else "waiting", MUTED)
            )
        if result.passed:
            return plain("✓ ", GOOD) + name + plain(result.version or "handshake ok", MUTED)
        return plain("✗ ", BAD) + name + plain(result.failure.cause if result.failure else "failed", BAD)


async def load_client() -> None:
    """The protocol library takes a quarter of a second to load, which no key should wait for."""
    await asyncio.to_thread(import_module, "lspdeck.client.handshake")


def describe_check(check: InstallCheck) -> list[Paragraph]:
    return [hanging(inked(line)[2:]) for line in findings(check, ink)]
