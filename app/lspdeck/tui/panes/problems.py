"""The current errors and warnings by file, with the source around the selected one."""

import os
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Vertical
from textual.content import Content

from lspdeck.model.answer import Answer, Diagnostic
from lspdeck.model.events import Progress
from lspdeck.present.answers import render
from lspdeck.present.problems import SEVERITIES, message, tally
from lspdeck.present.words import count
from lspdeck.tui.columns import problem_line
from lspdeck.tui.editor import open_editor
from lspdeck.tui.live import Live
from lspdeck.tui.panes.pane import Go, Pane
from lspdeck.tui.text import GOOD, MUTED, STYLES, WARNING, cell, hint, lines_of, plain
from lspdeck.tui.themes import stylesheet
from lspdeck.tui.widgets.lines import set_caption, set_title
from lspdeck.tui.widgets.listing import Listing
from lspdeck.tui.widgets.reader import reading_panel
from lspdeck.tui.widgets.rows import Rows
from lspdeck.tui.widgets.source import SourceView, Spot

_WORKSPACE_CHECK_SECS = 600


class ProblemsPane(Pane):
    TITLE = "Problems"
    TOPICS = ("problems",)
    DEFAULT_CSS = stylesheet("problems")
    SCOPED_CSS = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "explore", "Explore", tooltip="Open the place in Explore"),
        Binding("escape", "cancel", "Cancel", tooltip="Cancel the check of the workspace"),
        Binding("e", "edit", "Edit", tooltip="Open the place in $EDITOR"),
        Binding("w", "check", "Check workspace", tooltip="Check every file of the workspace"),
        Binding("y", "copy", "Copy", tooltip="Copy the problem"),
    ]

    def __init__(self, live: Live) -> None:
        super().__init__(live)
        self.rows: Rows[Diagnostic] = Rows(_line, _key)
        self.listing = Listing(self.rows, "Problems", "file, message, code, error or warning", id="list")
        self.message = reading_panel("", "message")
        self.source = SourceView(live.workspace, id="preview")
        self.message.can_focus = self.source.can_focus = False
        self._detail = Vertical(self.message, self.source, id="detail")
        self._progress: str | None = None
        self._last_check: Answer | None = None
        self._groups: dict[str, tuple[list[Diagnostic], list[Diagnostic | Content]]] = {}
        """Each file's lines, with the problems that they were made from."""

    def compose(self) -> ComposeResult:
        yield Container(self.listing, self._detail, classes="split")

    def offers(self, action: str) -> bool:
        if action == "cancel":
            return self._progress is not None
        return action not in ("explore", "edit", "copy") or self.rows.selected is not None

    def update(self, *, from_top: bool = False) -> None:
        self._groups = {
            path: self._group(path, self.live.problems[path]) for path in self.live.problem_files()
        }
        self.listing.explain_empty(*self._why_empty())
        self.rows.show([item for _, items in self._groups.values() for item in items], from_top=from_top)
        self._summarise()
        self._preview()

    def on_listing_filtered(self) -> None:
        self._groups = {}
        self.update(from_top=bool(self.listing.words))

    def on_rows_moved(self) -> None:
        self._preview()

    def action_explore(self) -> None:
        if found := self.rows.selected:
            self.post_message(Go("explore", Spot(found.path, found.line, found.column)))

    def action_edit(self) -> None:
        if found := self.rows.selected:
            open_editor(self.app, os.path.join(self.live.workspace, found.path), found.line, found.column)
            self._preview()

    def action_copy(self) -> None:
        if found := self.rows.selected:
            self.copy(
                f"{found.path}:{found.line}:{found.column}: {found.severity}: {message(found)}", "the problem"
            )

    def action_check(self) -> None:
        if self._progress is None:
            self._hear(Progress("checking the workspace"))
            self.work(self._check, group="check")

    def action_cancel(self) -> None:
        if self._progress is None:
            self.action_back()
        self.workers.cancel_group(self, "check")

    async def _check(self) -> None:
        try:
            answer = self._last_check = await self.live.ask(
                "diagnostics", paths=["."], on_progress=self._hear, timeout=_WORKSPACE_CHECK_SECS
            )
        finally:
            self._hear(None)
        if answer.outcome == "complete":
            self.notify(render("diagnostics", answer).split("\n")[-1 - len(answer.notes)].capitalize())
        else:
            self.notify(
                "\n".join(answer.notes[:3]),
                title=f"The check was {answer.outcome}",
                severity="warning",
                timeout=10,
            )

    def _hear(self, progress: Progress | None) -> None:
        steps = f", {progress.done or 0} of {progress.total}" if progress and progress.total else ""
        self._progress = f"{progress.message}{steps}…" if progress else None
        if self.is_attached:
            self.listing.explain_empty(*self._why_empty())
            self.rows.refresh()
            self._summarise()

    def _group(
        self, path: str, problems: list[Diagnostic]
    ) -> tuple[list[Diagnostic], list[Diagnostic | Content]]:
        if path in self._groups and self._groups[path][0] is problems:
            return self._groups[path]
        matches = self.listing.matches
        shown = [one for one in problems if matches(path, one.severity, one.message, one.code, one.source)]
        title = plain(path, "bold $text-primary") + plain(f"  {len(shown)}", MUTED)
        return problems, [title, *shown] if shown else []

    def _summarise(self) -> None:
        files = sum(bool(items) for _, items in self._groups.values())
        found = [item for item in self.rows.items if isinstance(item, Diagnostic)]
        text = plain(f"{tally(found)} in {count(files, 'file')}" if found else "")
        if self._progress:
            text = plain(self._progress, "$text-secondary")
        elif found and self._last_check and self._last_check.outcome != "complete":
            text += plain(f" · last check {self._last_check.outcome}", WARNING)
        set_caption(self.listing, text)
        self.refresh_bindings()

    def _why_empty(self) -> list[Content]:
        again, check = hint("{w} checks the whole workspace."), self._last_check
        if self._progress:
            return [plain(self._progress.capitalize(), "bold")]
        if check is None:
            return [
                plain("No problems seen so far.", "bold"),
                hint("Only files that were changed or asked about have been checked."),
                again,
            ]
        notes = [plain(note, MUTED) for note in check.notes[:4]]
        if check.outcome == "complete":
            return [plain(f"✓ No problems in {count(check.checked or 0, 'file')}.", f"bold {GOOD}"), *notes]
        return [plain(f"None found, but the check was {check.outcome}.", f"bold {WARNING}"), *notes, again]

    def _preview(self) -> None:
        found = self.rows.selected
        self._detail.display = found is not None
        if found:
            set_title(self.message, plain(found.severity, STYLES[SEVERITIES[found.severity][1]]))
            set_caption(self.message, plain(" · ".join(filter(None, [found.source, found.code]))))
            self.message.show([line for line in lines_of(found.message[:4000]) if line], from_top=True)
            self.source.visit(Spot(found.path, found.line, found.column))
            self.source.mark(self.live.problems.get(found.path, ()))


def _key(found: Diagnostic) -> tuple[str, int, int, str, str | None]:
    return found.path, found.line, found.column, found.message, found.source


def _line(found: Diagnostic, width: int) -> Content:
    return problem_line(found, cell(f"{found.line}:{found.column}", 7, MUTED), width - 1).pad_left(1)
