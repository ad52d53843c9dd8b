"""Choosing one of many names by typing a few of its letters."""

import re
from collections.abc import Callable, Mapping, Sequence

from textual.app import ComposeResult
from textual.content import Content, Span
from textual.widgets import Input

from lspdeck.tui.dialogs.dialog import Dialog
from lspdeck.tui.text import KEY, MUTED, plain, spread
from lspdeck.tui.widgets.listing import Field
from lspdeck.tui.widgets.rows import Rows

_ROWS_SHOWN = 20
_FRAME_LINES = 4


class Picker(Dialog[str]):
    def __init__(
        self,
        title: str,
        names: Sequence[str] | None,
        *,
        asides: Mapping[str, str] | None = None,
        preview: Callable[[str], None] | None = None,
    ) -> None:
        """With no names, it takes typing until `fill` brings them.

        An aside stands to the right of its name. `preview` hears of each name that the cursor is on.
        """
        super().__init__(title)
        self._names = names
        self._matches: Sequence[str] = ()
        self._asides = asides or {}
        self._preview = preview
        self._query = ""
        self._chosen_early = False
        if names is not None:
            self.box.styles.height = min(len(names), _ROWS_SHOWN) + _FRAME_LINES
        self.rows: Rows[str] = Rows(self._draw, str)
        self.rows.can_focus = False
        self.rows.placeholder = [plain("Looking…", MUTED)]

    def body(self) -> ComposeResult:
        yield Field("Type to search", rows=self.rows)
        yield self.rows

    def on_mount(self) -> None:
        if self._names is not None:
            self.fill(self._names)

    def fill(self, names: Sequence[str]) -> None:
        self._names = self._matches = names
        self.rows.placeholder = [plain("Nothing matches.", MUTED)]
        self._narrow(self._query)
        if self._chosen_early:
            self.on_rows_chosen()

    def on_input_changed(self, event: Input.Changed) -> None:
        self._narrow("".join(event.value.lower().split()))

    def on_input_submitted(self) -> None:
        self.on_rows_chosen()

    def on_rows_chosen(self) -> None:
        self._chosen_early = self._names is None
        if self.rows.selected is not None:
            self.finish(self.rows.selected)

    def on_rows_moved(self) -> None:
        if self._preview and self.rows.selected is not None:
            self._preview(self.rows.selected)

    def _narrow(self, query: str) -> None:
        narrower, self._query = query.startswith(self._query), query
        if self._names is None:
            return
        self._matches = best_first(query, self._matches if narrower else self._names)
        self.rows.show(self._matches, from_top=True)
        self.box.border_subtitle = plain(f"{len(self._matches)} of {len(self._names)}")

    def _draw(self, name: str, width: int) -> Content:
        label = plain(name)
        label = label.stylize(MUTED, 0, label.plain.rfind("/") + 1 or label.plain.find(": ") + 1)
        letters = [Span(index, index + 1, KEY) for index in _matched(self._query, label.plain.lower())]
        return spread(label.add_spans(letters), plain(self._asides.get(name, ""), MUTED), width)


def best_first(query: str, names: Sequence[str]) -> Sequence[str]:
    """The names that hold the query's letters in order. Unbroken runs in a file's own name come first."""
    if not query:
        return names
    # Each step skips only what is not its letter, so matching never backtracks.
    holds_letters = re.compile("".join(f"[^{letter}]*+{letter}" for letter in map(re.escape, query))).match
    ranked = []
    for name in names:
        lowered = name.lower().replace(" ", "")
        if holds_letters(lowered):
            own = lowered[lowered.rfind("/") + 1 :]
            if query in lowered:
                rank = 0 if own.startswith(query) else 1 if query in own else 2
            else:
                rank = 3 if holds_letters(own) else 4
            ranked.append((rank, len(name), name))
    return [name for _, _, name in sorted(ranked)]


def _matched(query: str, text: str) -> Sequence[int]:
    """Where the query's letters stand, as near the end as they can."""
    if (start := text.rfind(query)) >= 0:
        return range(start, start + len(query))
    places = [len(text)]
    for letter in reversed(query):
        places.append(max(text.rfind(letter, 0, places[-1]), 0))
    return places[1:]
