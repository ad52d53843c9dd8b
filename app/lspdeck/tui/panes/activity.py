"""Every call from every caller as it happens, with the exact text that it got back."""

import re
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content

from lspdeck.model.events import Call
from lspdeck.present.transcript import who
from lspdeck.present.words import count, milliseconds
from lspdeck.tui.columns import arguments, call_heads, call_line, outcome_style
from lspdeck.tui.live import Live
from lspdeck.tui.panes.pane import Pane
from lspdeck.tui.text import BAD, MUTED, STYLES, WARNING, hint, plain
from lspdeck.tui.themes import stylesheet
from lspdeck.tui.widgets.lines import set_caption, set_title
from lspdeck.tui.widgets.listing import Listing
from lspdeck.tui.widgets.reader import reading_panel
from lspdeck.tui.widgets.rows import Rows

_LINES_SHOWN = 1000
_LINE_CHARACTERS = 2000
_COLOURS = [
    (re.compile(r"ERROR\b|(failed|refused|invalid|unavailable):"), BAD),
    (re.compile(r"WARN\b|(partial|unsupported):"), WARNING),
    (re.compile(r"(note: |</?diagnostics).*"), MUTED),
    (re.compile(r" *\d+[:-][\d,]+ "), STYLES["cyan"]),
]


class ActivityPane(Pane):
    TITLE = "Activity"
    TOPICS = ("calls",)
    DEFAULT_CSS = stylesheet("activity")
    SCOPED_CSS = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "detail", "Answer", tooltip="Read the whole text that the caller got"),
        Binding("f", "follow", "Follow", tooltip="Follow the newest call"),
        Binding("o", "others", "Hide mine", tooltip="Hide the dashboard's own calls, or show them"),
        Binding("y", "copy", "Copy", tooltip="Copy the text that the caller got"),
    ]

    def __init__(self, live: Live) -> None:
        super().__init__(live)
        self.rows: Rows[Call] = Rows(call_line, lambda call: call.id, follow=True)
        self.listing = Listing(
            self.rows, "Activity", "caller, operation, file, server or outcome", heads=call_heads, id="list"
        )
        self.detail = reading_panel("Answer", "detail")
        self._only_others = False
        self._described: Call | None = None

    def compose(self) -> ComposeResult:
        yield from (self.listing, self.detail)

    def update(self) -> None:
        calls = [call for call in self.live.calls.values() if self._is_shown(call)]
        self.listing.explain_empty(
            plain("No calls yet.", "bold"),
            hint("Calls from agents, the command line and {4} Explore show here as they happen."),
            hint("To connect an agent, run: lspdeck setup AGENT"),
        )
        self.rows.show(calls)
        self._describe()

    def on_listing_filtered(self) -> None:
        self.update()

    def on_rows_moved(self) -> None:
        self._describe()

    def action_detail(self) -> None:
        if self.rows.selected:
            self.zoom_to(self.detail)

    def action_follow(self) -> None:
        self.rows.action_last()

    def action_others(self) -> None:
        self._only_others = not self._only_others
        self.update()

    def action_copy(self) -> None:
        if self.rows.selected and self.rows.selected.text:
            self.copy(self.rows.selected.text, "the answer")

    def _is_shown(self, call: Call) -> bool:
        if self._only_others and call.via == "dashboard":
            return False
        return not self.listing.words or self.listing.matches(
            who(call), call.operation, arguments(call), call.outcome, *call.servers
        )

    def _describe(self) -> None:
        parts = [
            count(self.rows.count, "call"),
            *["others only"] * self._only_others,
            *["following"] * self.rows.following,
        ]
        set_caption(self.listing, plain(" · ".join(parts)))
        call = self.rows.selected
        self.detail.display = call is not None
        if call is None or call is self._described:
            return
        self._described = call
        set_title(self.detail, plain(f"{call.operation} {arguments(call)[:200]}".strip()))
        servers = [
            name if origin == "builtin" else f"{name} ({origin})" for name, origin in call.servers.items()
        ]
        took = [] if call.duration_ms is None else [milliseconds(call.duration_ms)]
        about = plain(" · ".join(["", *took, who(call), *servers]), MUTED)
        set_caption(self.detail, plain(call.outcome or "running…", outcome_style(call.outcome)) + about)
        lines = (call.text or "").split("\n")
        rest = [hint(f"{len(lines) - _LINES_SHOWN} more lines. {{y}} copies them all.")] * (
            len(lines) > _LINES_SHOWN
        )
        self.detail.show([*map(_coloured, lines[:_LINES_SHOWN]), *rest], from_top=True)


def _coloured(line: str) -> Content:
    """The text stays exactly what the caller got."""
    content = plain(line[:_LINE_CHARACTERS] + "…" * (len(line) > _LINE_CHARACTERS))
    for pattern, style in _COLOURS:
        if found := pattern.match(content.plain):
            return content.stylize(style, 0, found.end())
    return content
