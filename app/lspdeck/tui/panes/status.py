"""The live card, with advice on the selected server and, where there is room, a glance at the other tabs."""

from collections.abc import Iterator
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.content import Content

from lspdeck.model.status import ServerRow
from lspdeck.present import status as card
from lspdeck.present.ink import plain as plain_ink
from lspdeck.tui.advice import advice, describe_row, last_words
from lspdeck.tui.live import Live
from lspdeck.tui.panes.pane import Go
from lspdeck.tui.panes.servers import Server, ServerPane
from lspdeck.tui.text import BLANK, FAINT, GOOD, MUTED, STYLES, WARNING, fit, hint, plain, sections, spread
from lspdeck.tui.themes import stylesheet
from lspdeck.tui.widgets.glance import Glances
from lspdeck.tui.widgets.lines import set_caption, set_title
from lspdeck.tui.widgets.listing import Listing
from lspdeck.tui.widgets.reader import reading_panel
from lspdeck.tui.widgets.rows import Rows

_AGE_TICK_SECS = 20


class StatusPane(ServerPane):
    TITLE = "Status"
    TOPICS = ("status", "problems", "calls")
    DEFAULT_CSS = stylesheet("status")
    SCOPED_CSS = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "inspect", "Inspect", tooltip="Open the server's inspector"),
        Binding(
            "a", "all", "All", show=False, tooltip="Unfold the servers that no file here needs, or fold them"
        ),
        Binding("y", "copy", "Copy", show=False, tooltip="Copy the card"),
    ]

    def __init__(self, live: Live) -> None:
        super().__init__(live)
        self.rows: Rows[ServerRow] = Rows(self._draw, lambda row: (row.id, row.root))
        self.listing = Listing(self.rows, "Servers", "id, state or root", id="card")
        self.detail = reading_panel("", "detail")
        self._glances = Glances(live)
        self._everything = False
        self._label_width = 0

    def compose(self) -> ComposeResult:
        yield Container(self.listing, self.detail, classes="split")
        yield self._glances

    @property
    def server(self) -> Server | None:
        row = self.rows.selected
        return Server(row.id, row.root) if row else None

    def update(self, *, from_top: bool = False) -> None:
        status = self.live.status
        shown = [
            row
            for row in status.servers
            if (self._everything or not row.incidental)
            and self.listing.matches(card.label(row), row.state, row.root)
        ]
        self._label_width = self._fit_labels(shown)
        self.listing.explain_empty(*self._why_empty())
        self.rows.show([*self._items(shown), *(self._footnotes() if shown else ())], from_top=from_top)
        running = sum(row.state in ("starting", "ready") for row in status.servers)
        parts = [f"{running} running", "trusted" if status.trusted else "not trusted"]
        if self.live.deck:
            parts.append("hosting" if self.live.hosting else "attached")
        set_caption(self.listing, plain(" · ".join(parts)))
        self._describe()
        self._glances.update()
        self.update_in(self._next_tick(shown))

    def on_resize(self) -> None:
        self.update()

    def on_listing_filtered(self) -> None:
        self.update(from_top=bool(self.listing.words))

    def on_rows_moved(self) -> None:
        self._describe()
        self.refresh_bindings()

    def action_inspect(self) -> None:
        if self.server:
            self.post_message(Go("inspector", self.server))

    def action_all(self) -> None:
        self._everything = not self._everything
        self.update()

    def action_copy(self) -> None:
        self.copy("\n".join(card.card(self.live.status, plain_ink, self._everything)), "the card")

    def _items(self, rows: list[ServerRow]) -> Iterator[ServerRow | Content]:
        for row in rows:
            yield row
            for note, style in card.row_notes(row, self.live.age(row)):
                yield from self._wrapped(plain(note, STYLES[style]), 4)

    def _footnotes(self) -> Iterator[Content]:
        status = self.live.status
        for note in status.notes:
            yield from (BLANK, *self._wrapped(plain(note, MUTED), 0))
        if not self._everything and (folded := card.folded_line(status.servers)):
            yield from (BLANK, spread(plain(folded, FAINT), hint("{a} lists all"), self._room))

    def _wrapped(self, note: Content, indent: int) -> list[Content]:
        return [line.pad_left(indent) for line in note.wrap(max(self._room - indent, 10))]

    @property
    def _room(self) -> int:
        """A row's width, less the pointer, the margin and the scrollbar; a guess before the first layout."""
        return (self.rows.size.width or self.app.size.width * (3 if self.wide else 5) // 5 - 2) - 3

    def _fit_labels(self, rows: list[ServerRow]) -> int:
        """The name of a superseding server gives way before a fact does."""
        spare = self._room - max((len(card.fact(row)) for row in rows), default=0) - 6
        widths = ((self._label(row).cell_length, row.state == "superseded") for row in rows)
        return max((min(width, max(spare, 28)) if yields else width for width, yields in widths), default=0)

    def _draw(self, row: ServerRow, width: int) -> Content:
        mark, colour = card.MARKS[row.state]
        label = fit(self._label(row), self._label_width)
        return plain(f"{mark} ", STYLES[colour]) + label + plain(f"({card.fact(row)})", MUTED)

    def _label(self, row: ServerRow) -> Content:
        """Servers that nothing here is waiting for stay in the background."""
        spare = row.state in ("missing", "superseded") and row.id not in self.live.needed
        name = plain(row.id, MUTED if spare else "bold")
        tags = plain(card.label(row).removeprefix(row.id), WARNING if row.failure else MUTED)
        return name + plain(" ● running" * (row.state == "ready"), GOOD) + tags

    def _describe(self) -> None:
        row = self.rows.selected
        self.detail.display = row is not None
        if row:
            spec = self.live.specs().get(row.id)
            set_title(self.detail, plain(str(self.server)))
            self.detail.show(
                sections(
                    ("", advice(row, spec, self.live.age(row))),
                    ("Its last words", last_words(row)),
                    ("", describe_row(row, spec)),
                )
            )

    def _why_empty(self) -> list[Content]:
        status = self.live.status
        if not status.enabled:
            return [plain("Language servers are switched off.", "bold"), hint("{ctrl+p} can switch them on.")]
        if status.settings_error:
            return [plain("The servers cannot be listed.", "bold"), hint("Mend what the banner names.")]
        return [
            plain("No language server applies here.", "bold"),
            hint("{2} lists all that lspdeck knows. To look at a project, run: lspdeck DIR"),
            *(plain(note, MUTED) for note in status.notes),
        ]

    def _next_tick(self, rows: list[ServerRow]) -> float | None:
        """Only a countdown or an age moves by itself."""
        left = [(row.failure.retry_in_secs or 0) - self.live.age(row) for row in rows if row.failure]
        if counting := [seconds % 1 + 0.01 for seconds in left if seconds > 0]:
            return min(counting)
        return _AGE_TICK_SECS if any(row.last_failure for row in rows) else None
