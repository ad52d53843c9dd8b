"""One server's protocol trace: requests paired with their replies, and the JSON on demand."""

import json
from contextlib import suppress
from itertools import groupby
from typing import Any, ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.content import Content

from lspdeck.model.errors import Unavailable
from lspdeck.model.inspection import Exchange, Traffic
from lspdeck.model.limits import TRAFFIC_ENTRIES
from lspdeck.model.plain import to_plain
from lspdeck.present.words import clock, count, milliseconds
from lspdeck.tui.live import Live
from lspdeck.tui.panes.pane import Pane
from lspdeck.tui.panes.servers import Server
from lspdeck.tui.text import BAD, BLANK, GOOD, MUTED, WARNING, cell, ending_of, fit, hint, plain, sections
from lspdeck.tui.widgets.highlight import highlighted
from lspdeck.tui.widgets.lines import set_caption, set_title
from lspdeck.tui.widgets.listing import Listing
from lspdeck.tui.widgets.reader import reading_panel
from lspdeck.tui.widgets.rows import Rows

SLOW_MS = 500
_JSON_LINES = 600
_OTHER_COLUMNS = 32
_SHORTEST_FOLD = 3
_VERDICTS = {
    "notification": ("", ""),
    "answered": ("✓", GOOD),
    "slow": ("slow", f"bold {WARNING}"),
    "failed": ("failed", f"bold {BAD}"),
    "cancelled": ("cancelled", MUTED),
    "waiting": ("in flight", "bold $text-secondary"),
}


class TrafficPane(Pane):
    TITLE = "Traffic"
    POLL_SECS = 0.3
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "json", "JSON", tooltip="Show the message and its reply as JSON, or hide them"),
        Binding("escape", "back", "Back", tooltip="Close the JSON, or go back"),
        Binding("p,space", "pause", "Pause", tooltip="Pause, or resume"),
        Binding("f", "follow", "Follow", tooltip="Follow the newest message"),
        Binding("a", "all", "All", tooltip="Unfold the runs of like notifications, or fold them"),
        Binding("S", "save", "Save", tooltip="Save the whole trace as JSON lines"),
        Binding("y", "copy", "Copy", tooltip="Copy the message and its reply"),
    ]

    def __init__(self, live: Live) -> None:
        super().__init__(live)
        self.rows: Rows[Exchange] = Rows(self._draw, lambda exchange: exchange.number, follow=True)
        self.listing = Listing(
            self.rows, "Traffic", "method, file, slow, failed or in flight", heads=_heads, id="list"
        )
        self.detail = reading_panel("JSON", "detail")
        self.server = Server("")
        self.paused = False
        self._exchanges: dict[int, Exchange] = {}
        self._revision = 0
        self._pid: int | None = None
        self._described: Exchange | None = None
        self._folding = True
        self._runs: dict[int, int] = {}
        """For the last of a run of like notifications, how many it stands for."""

    def compose(self) -> ComposeResult:
        yield Container(self.listing, self.detail, classes="split")

    def open(self, subject: Server) -> None:
        self.server, self.paused, self.detail.display = subject, False, False
        self._exchanges, self._revision = {}, 0
        set_title(self.listing, plain(f"Traffic of {subject}"))
        self.listing.action_clear()
        self.rows.show([])

    async def poll(self) -> None:
        if self.paused:
            return
        row = self.live.row_of(*self.server)
        if row and row.pid not in (None, self._pid):
            # A new process has a new trace.
            self._pid, self._exchanges, self._revision = row.pid, {}, 0
        with suppress(Unavailable):
            traffic = await self._fetch(after=self._revision)
            self._revision = traffic.revision
            if traffic.exchanges:
                self._exchanges.update((exchange.number, exchange) for exchange in traffic.exchanges)
                self._exchanges = dict(sorted(self._exchanges.items())[-TRAFFIC_ENTRIES:])
                self.update()

    def update(self) -> None:
        shown = [
            exchange
            for exchange in self._exchanges.values()
            if self.listing.matches(
                exchange.method, exchange.subject, exchange.direction, _verdict(exchange)[0]
            )
        ]
        self.listing.explain_empty(
            plain("No messages yet.", "bold"),
            hint("They show here as soon as the server runs. {esc} goes back."),
        )
        self._runs = {}
        self.rows.show(self._folded(shown) if self._folding else shown)
        self.on_rows_moved()

    def on_listing_filtered(self) -> None:
        self.update()

    def on_rows_moved(self) -> None:
        waiting = sum(exchange.state == "waiting" for exchange in self._exchanges.values())
        parts = [count(len(self._exchanges), "message"), *[f"{waiting} in flight"] * bool(waiting)]
        parts += ["following"] * (self.rows.following and not self.paused)
        paused = plain(" · paused", f"bold {WARNING}") if self.paused else BLANK
        set_caption(self.listing, plain(" · ".join(parts)) + paused)
        if self.detail.display and self.rows.selected and self.rows.selected is not self._described:
            self._described = self.rows.selected
            self.work(self._describe, self.rows.selected, group="json")

    def action_json(self) -> None:
        self.detail.display = not self.detail.display and self.rows.selected is not None
        self._described = None
        self.screen.minimize()
        self.screen.set_focus(self.rows)
        self.on_rows_moved()

    def action_back(self) -> None:
        if self.detail.display:
            self.action_json()
        else:
            super().action_back()

    def action_pause(self) -> None:
        self.paused = not self.paused
        self.on_rows_moved()

    def action_follow(self) -> None:
        self.paused = False
        self.rows.action_last()
        self.on_rows_moved()

    def action_all(self) -> None:
        self._folding = not self._folding
        self.update()

    def action_save(self) -> None:
        self.work(self._save)

    def action_copy(self) -> None:
        if self.rows.selected:
            self.work(self._copy, self.rows.selected)

    def _folded(self, exchanges: list[Exchange]) -> list[Exchange]:
        kept = []
        for _, run in groupby(
            exchanges, lambda one: one.method if one.state == "notification" else one.number
        ):
            *earlier, last = run
            if len(earlier) >= _SHORTEST_FOLD:
                self._runs[last.number] = len(earlier) + 1
            else:
                kept += earlier
            kept.append(last)
        return kept

    def _draw(self, exchange: Exchange, width: int) -> Content:
        return _line(exchange, self._runs.get(exchange.number), width)

    async def _fetch(self, **options: Any) -> Traffic:
        answer = await self.live.ask("traffic", id=self.server.id, server_root=self.server.root, **options)
        if answer.traffic is None:
            raise Unavailable(" ".join(answer.notes))
        return answer.traffic

    async def _bodies(self, exchange: Exchange) -> dict[str, str]:
        """The JSON of the message and of its reply, by title; none once the trace has moved past it."""
        for full in (await self._fetch(entry=exchange.number)).exchanges:
            bodies = {full.direction.title(): full.message, "Reply": full.reply}
            return {title: _indented(body) for title, body in bodies.items() if body}
        return {}

    async def _describe(self, exchange: Exchange) -> None:
        bodies = await self._bodies(exchange)
        set_title(self.detail, plain(exchange.method))
        self.detail.placeholder = [plain("This message is no longer kept.", MUTED)]
        self.detail.show(
            sections(*((title, [*_coloured(body)]) for title, body in bodies.items())), from_top=True
        )

    async def _copy(self, exchange: Exchange) -> None:
        self.copy("\n".join((await self._bodies(exchange)).values()), "the JSON")

    async def _save(self) -> None:
        exchanges = (await self._fetch(bodies=True)).exchanges
        self.save(
            f"{self.server.id}-traffic.jsonl", "".join(json.dumps(to_plain(one)) + "\n" for one in exchanges)
        )


def _verdict(exchange: Exchange) -> tuple[str, str]:
    slow = exchange.state == "answered" and (exchange.duration_ms or 0) >= SLOW_MS
    return _VERDICTS["slow" if slow else exchange.state]


def _line(exchange: Exchange, run: int | None, width: int) -> Content:
    arrow = plain("→ ", "$text-primary") if exchange.direction == "sent" else plain("← ", "$text-accent")
    method = plain(exchange.method, MUTED if exchange.state == "notification" else "")
    if run:
        method += plain(f" ×{run}", "$text-secondary")
    took = "" if exchange.duration_ms is None else milliseconds(exchange.duration_ms)
    about = exchange.subject or ""
    if " " not in about:
        about = ending_of(about, width - _method_width(width) - _OTHER_COLUMNS)
    subject = plain(about, BAD if exchange.state == "failed" else MUTED)
    return _columns(
        width, plain(clock(exchange.at), MUTED), arrow + method, took, plain(*_verdict(exchange)), subject
    )


def _heads(width: int) -> Content:
    return _columns(width, plain("time"), plain("  method"), "took", BLANK, plain("about"))


def _columns(
    width: int, time: Content, method: Content, took: str, verdict: Content, subject: Content
) -> Content:
    return (
        fit(time, 8) + fit(method, _method_width(width)) + cell(took.rjust(7), 7) + fit(verdict, 9) + subject
    )


def _method_width(width: int) -> int:
    return min(width * 2 // 5, 40)


def _indented(body: str) -> str:
    """A body that was cut for its length is no longer JSON, and stays as it is."""
    try:
        return json.dumps(json.loads(body), indent=2, ensure_ascii=False)
    except ValueError:
        return body


def _coloured(body: str) -> list[Content]:
    lines = body[: _JSON_LINES * 50].split("\n")[:_JSON_LINES]
    shown = "\n".join(lines)
    return highlighted(shown, "json") + [hint("There is more. {y} copies it all.")] * (shown != body)
