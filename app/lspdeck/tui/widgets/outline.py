"""Beside the source in Explore: the file's outline, and the route that led to its server."""

import asyncio
from collections.abc import Iterator

from textual.app import ComposeResult
from textual.containers import Vertical
from textual.content import Content

from lspdeck.model.answer import Symbol
from lspdeck.model.status import Route
from lspdeck.tui.live import Live
from lspdeck.tui.text import BLANK, FAINT, GOOD, MUTED, WARNING, Paragraph, plain, spread
from lspdeck.tui.widgets.listing import Listing
from lspdeck.tui.widgets.reader import reading_panel
from lspdeck.tui.widgets.rows import Rows

# Stepping through results passes many files, which need not all be asked about.
_SETTLE_SECS = 0.08
_FUNCTIONS = ("function", "method", "constructor")
_KIND_STYLES = {
    **dict.fromkeys(("class", "struct", "interface", "enum"), "bold $text-warning"),
    **dict.fromkeys(_FUNCTIONS, "$text-primary"),
}


class Outline(Vertical):
    def __init__(self, live: Live) -> None:
        super().__init__(id="side")
        self.rows: Rows[Symbol] = Rows(_line, _key)
        self.listing = Listing(self.rows, "Outline", "name or kind", id="outline")
        self.route: Route | None = None
        self.display = False
        self._route_panel = reading_panel("Route", "route")
        self._live = live
        self._symbols: list[Symbol] = []
        self._when_empty = BLANK

    def compose(self) -> ComposeResult:
        yield from (self.listing, self._route_panel)

    def clear(self) -> None:
        self.display, self.route = True, None
        self._show([], plain("Asking…", MUTED))

    async def survey(self, path: str) -> None:
        await asyncio.sleep(_SETTLE_SECS)
        route = self.route = (await self._live.ask("why", file=path)).route
        self._route_panel.show(_describe(route) if route else [], from_top=True)
        answer = await self._live.ask("symbols", file=path)
        self.listing.border_subtitle = (
            None if answer.outcome == "complete" else plain(answer.outcome, WARNING)
        )
        why_none = "No server takes this file." if route and not route.server else " ".join(answer.notes)
        self._show(list(_without_locals(answer.symbols or [])), plain(why_none or "No symbols.", MUTED))

    def point_at(self, line: int) -> None:
        """Select the innermost symbol around a line."""
        around = [one for one in self._symbols if one.line <= line <= one.end_line]
        if around and not self.listing.has_focus_within:
            self.rows.select(_key(around[-1]))

    def on_listing_filtered(self) -> None:
        self.listing.explain_empty(self._when_empty)
        self.rows.show([one for one in self._symbols if self.listing.matches(one.name, one.kind)])

    def _show(self, symbols: list[Symbol], when_empty: Content) -> None:
        self._symbols = symbols
        self._when_empty = when_empty
        self.on_listing_filtered()


def _without_locals(symbols: list[Symbol]) -> Iterator[Symbol]:
    """Some servers list every parameter and local variable, which buries the file's shape."""
    kinds: list[str] = []
    for symbol in symbols:
        kinds[symbol.depth :] = [symbol.kind]
        if symbol.kind not in ("variable", "constant", "property") or not set(kinds) & set(_FUNCTIONS):
            yield symbol


def _describe(route: Route) -> list[Paragraph]:
    """Each candidate on a line of its own, with its reason under it."""
    lines: list[Paragraph] = []
    serving = [route.server, *route.diagnostics_servers]
    for candidate in sorted(route.candidates, key=lambda candidate: candidate.id not in serving):
        used = candidate.id in serving
        lines.append(plain("✓ ", GOOD) + plain(candidate.id, "bold") if used else plain(f"✗ {candidate.id}"))
        lines.append((plain("  "), plain(candidate.reason, MUTED)))
    return [*lines, *(plain(note, MUTED) for note in route.notes)]


def _key(symbol: Symbol) -> tuple[str, int]:
    return symbol.name, symbol.line


def _line(symbol: Symbol, width: int) -> Content:
    name = plain(
        " " * symbol.depth * (2 if width > 30 else 1) + symbol.name, _KIND_STYLES.get(symbol.kind, "")
    )
    return spread(name, plain(symbol.kind if width > 30 else "", FAINT), width)
