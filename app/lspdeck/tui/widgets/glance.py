"""Under the card on a tall screen: the latest calls and the first problems. A click opens their tab."""

from collections.abc import Callable, Iterable
from itertools import islice

from textual.app import ComposeResult
from textual.containers import Container
from textual.content import Content

from lspdeck.tui.live import Live
from lspdeck.tui.text import hint, plain
from lspdeck.tui.widgets.lines import Lines


class Glance(Lines, can_focus=False):
    """As many lines as fit. `source` gets the width."""

    def __init__(self, title: str, key: str, source: Callable[[int], Iterable[Content]], empty: str) -> None:
        super().__init__(id=f"{title.split()[-1].lower()}-glance", classes="panel")
        self.border_title = plain(title)
        self.border_subtitle = hint(f"{{{key}}} for all")
        self.placeholder = [hint(empty)]
        self._key = key
        self._source = source
        self._lines: list[Content] = []

    def update(self) -> None:
        width, height = self.size
        self._lines = list(islice(self._source(width), height)) if height else []
        self.set_count(len(self._lines))

    def line(self, index: int, width: int) -> Content:
        return self._lines[index]

    def on_resize(self) -> None:
        self.update()

    def on_click(self) -> None:
        self.app.simulate_key(self._key)


class Glances(Container):
    def __init__(self, live: Live) -> None:
        super().__init__()
        self._live = live
        self._parts = (
            Glance(
                "Latest calls",
                "5",
                self._calls,
                "No calls yet. Agents' calls show here, and so do yours: {4}",
            ),
            Glance("Problems", "3", self._problems, "None seen so far. In {3}, {w} checks the workspace."),
        )

    def compose(self) -> ComposeResult:
        yield from self._parts

    def update(self) -> None:
        for part in self._parts:
            part.update()

    # The lines' modules load with the first line, which is after the first frame.

    def _calls(self, width: int) -> Iterable[Content]:
        for call in reversed(self._live.calls.values()):
            from lspdeck.tui.columns import call_line

            yield call_line(call, width - 1)

    def _problems(self, width: int) -> Iterable[Content]:
        for path in self._live.problem_files():
            from lspdeck.tui.columns import file_line

            yield file_line(path, self._live.problems[path], width - 1)
