"""The body of Explore: the file in view, the answer under it, and the way back through the jumps."""

import asyncio
import os
from typing import Any

from textual.app import ComposeResult
from textual.containers import Horizontal

from lspdeck.model.answer import Answer
from lspdeck.model.errors import Unavailable
from lspdeck.present.problems import SEVERITIES, message
from lspdeck.tui.live import Live
from lspdeck.tui.panes.pane import Pane
from lspdeck.tui.text import BLANK, STYLES, hint, plain
from lspdeck.tui.themes import stylesheet
from lspdeck.tui.widgets.lines import set_caption
from lspdeck.tui.widgets.outline import Outline
from lspdeck.tui.widgets.results import Results, hits_of, place_of
from lspdeck.tui.widgets.rows import Rows
from lspdeck.tui.widgets.source import SourceView, Spot

_JUMPING = ("definition", "type-definition", "implementation")
_PATIENCE_SECS = 0.2


class Browser(Pane):
    TOPICS = ("problems", "status")
    POLL_SECS = 1
    DEFAULT_CSS = stylesheet("explore")
    SCOPED_CSS = False

    def __init__(self, live: Live) -> None:
        super().__init__(live)
        self.source = SourceView(live.workspace, id="source")
        self.results = Results()
        self.outline = Outline(live)
        self.jumps: list[Spot | None] = []
        """Where each jump, and each list of results, began."""
        self._usable: object = None
        self.source.placeholder = [
            plain("Read the code through its language servers.", "bold"),
            BLANK,
            hint("{f} picks a file."),
            hint("{:} goes to a target, such as a name or FILE:LINE:COL."),
        ]

    def compose(self) -> ComposeResult:
        yield Horizontal(self.source, self.outline, id="main")
        yield self.results

    def open(self, subject: Spot) -> None:
        self.jump(subject)
        self.jumps.clear()

    def leave(self) -> None:
        # A late answer would take the focus from the pane that is showing by then.
        self.workers.cancel_group(self, "question")
        super().leave()

    def here(self) -> Spot:
        self.reread()
        if self.source.place is None:
            raise Unavailable("no file is open; f picks one")
        return self.source.place

    async def poll(self) -> None:
        self.reread()

    def reread(self) -> None:
        if self.source.reload():
            self._survey()

    def update(self) -> None:
        self.source.mark(self.live.problems.get(self.source.path or "", ()))
        self.on_source_view_moved()
        # An install, trust or a setting may have given the file another server.
        usable = {(row.id, row.state == "missing", row.needs_trust) for row in self.live.status.servers}
        if usable != self._usable and self.outline.rows.count == 0:
            self._survey()
        self._usable = usable

    def jump(self, place: Spot) -> None:
        if self.source.place not in (None, place):
            self.jumps.append(self.source.place)
        self._close_results()
        self._visit(place)

    def retreat(self) -> None:
        """One step back: out of a panel, to the list that was followed, or to where a jump began."""
        self.workers.cancel_group(self, "question")
        if self.screen.maximized or self.outline.has_focus_within:
            self.action_back()
        elif self.results.listing and not self.results.has_focus_within:
            self.screen.set_focus(self.results.rows)
            self._show_result()
        elif self.results.display and not self.results.listing:
            self._close_results()
        elif self.jumps:
            self._close_results()
            if place := self.jumps.pop():
                self._visit(place)
        else:
            self._close_results()
            self.action_back()

    async def question(self, operation: str, word: str, **arguments: Any) -> None:
        title = f"{operation.capitalize().replace('-', ' ')} {word}".strip()
        answer = await self.patiently(title, operation, **arguments)
        hits = hits_of(answer)
        if operation in _JUMPING and answer.outcome == "complete" and len(hits) == 1:
            self.jump(place_of(hits[0]))
            return
        self.results.show(title, operation, answer, word)
        if hits:
            self.jumps.append(origin := self.source.place)
            on_line = (hit for hit in hits if origin and (hit.path, hit.line) == origin[:2])
            self.results.rows.select(place_of(next(on_line, hits[0])))
            self._show_result()
        self.screen.set_focus(self.results.rows if hits else self.source)
        self.refresh_bindings()

    async def patiently(self, title: str, operation: str, **arguments: Any) -> Answer:
        """Ask, and say so if the answer takes long enough to be missed."""
        notice = asyncio.get_running_loop().call_later(_PATIENCE_SECS, self.results.wait, title)
        try:
            return await self.live.ask(operation, **arguments)
        finally:
            notice.cancel()
            if self.results.waiting:
                self.results.display = False

    def on_source_view_moved(self) -> None:
        source, route = self.source, self.outline.route
        if problems := source.problems_here:
            set_caption(source, plain(message(problems[0]), STYLES[SEVERITIES[problems[0].severity][1]]))
        elif source.place:
            servers = [" + ".join([route.server or "no server", *route.diagnostics_servers])] if route else []
            set_caption(source, plain(" · ".join([*servers, f"{source.row + 1}:{source.index + 1}"])))
        self.outline.point_at(source.row + 1)

    def on_rows_moved(self, event: Rows.Moved) -> None:
        if event.rows is self.results.rows and self.results.rows.has_focus:
            self._show_result()

    def _show_result(self) -> None:
        if hit := self.results.rows.selected:
            self._visit(place_of(hit))

    def _close_results(self) -> None:
        self.screen.minimize()
        self.screen.set_focus(self.source)
        self.results.display = False
        self.refresh_bindings()

    def _visit(self, place: Spot) -> None:
        other_file = place.path != self.source.path
        if not other_file:
            self.reread()
        self.source.visit(place)
        self.source.mark(self.live.problems.get(place.path, ()))
        if other_file:
            self.outline.clear()
            self._survey()

    def _survey(self) -> None:
        async def survey(path: str) -> None:
            await self.outline.survey(path)
            self.on_source_view_moved()
            if self.outline.route and self.outline.route.server and not os.path.isabs(path):
                # The problems come back as an event, and mark the source.
                await self.live.ask("diagnostics", paths=[path])

        if self.source.path:
            self.work(survey, self.source.path, group="survey")
