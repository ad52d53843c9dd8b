"""Reading the workspace through its servers: a file, its outline and route, and questions at the cursor."""

import os
import re
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType

from lspdeck.model.errors import Unavailable
from lspdeck.tui.dialogs.dialog import Prompt
from lspdeck.tui.dialogs.picker import Picker
from lspdeck.tui.editor import open_editor
from lspdeck.tui.panes import editing
from lspdeck.tui.panes.browser import Browser
from lspdeck.tui.widgets.source import SourceView, Spot
from lspdeck.workspace.paths import resolve_path, shown_path

_TARGET_FORMS = "A NAME, a LINE of this file, FILE:LINE:COL, FILE:LINE:NAME or FILE::Class.method"
_PLACE = re.compile(r"(?P<path>.*?)(?:(?:^|:)(?P<line>\d{1,9})(?::(?P<column>\d{1,9})|:(?P<name>[\w$]+))?)?")


class ExplorePane(Browser):
    TITLE = "Explore"
    KEYED_PARTS = (SourceView,)
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f", "files", "File", tooltip="Pick a file by a few letters of its name"),
        Binding("d", "ask('definition')", "Definition", tooltip="Go to the definition"),
        Binding("r", "ask('references')", "References", tooltip="List the references"),
        Binding("K,space", "ask('hover')", "Hover", tooltip="Show the type and documentation"),
        Binding("c", "ask('callers')", "Callers", tooltip="List the callers"),
        Binding("colon", "target", "Go to", tooltip="Go to a typed target: a name, a line or a place"),
        Binding("R", "change('rename')", "Rename", tooltip="Rename the symbol, after showing the diff"),
        Binding("a", "change('actions')", "Actions", tooltip="Choose a fix or a refactoring for this place"),
        Binding(
            "F", "change('format')", "Format", show=False, tooltip="Format the file, after showing the diff"
        ),
        Binding("u", "change('undo')", "Undo", show=False, tooltip="Undo the last edit, whoever made it"),
        Binding("enter", "follow", "Follow", show=False, tooltip="Follow the result, the symbol or the name"),
        Binding("escape,backspace", "retreat", "Back", tooltip="Close the answer, or go back a jump"),
        Binding(
            "C", "ask('callees')", "Callees", show=False, tooltip="List the functions that this one calls"
        ),
        Binding("t", "ask('type-definition')", "Type", show=False, tooltip="Go to the type's definition"),
        Binding(
            "i", "ask('implementation')", "Implementations", show=False, tooltip="List the implementations"
        ),
        Binding("o", "outline", "Outline", show=False, tooltip="Move to the outline"),
        Binding("W", "why", "Why", show=False, tooltip="Show why this file goes to its server"),
        Binding("slash", "find", "Find", show=False, tooltip="Find text in this file"),
        Binding("n", "again(1)", "Next", show=False, tooltip="Find the text again"),
        Binding("N", "again(-1)", "Previous", show=False, tooltip="Find the text again, backwards"),
        Binding("e", "edit", "Edit", show=False, tooltip="Open the place in $EDITOR"),
        Binding("y", "copy", "Copy", show=False, tooltip="Copy the place, as a target"),
    ]

    _sought = ""

    def offers(self, action: str) -> bool:
        if action == "retreat":
            return self.results.display or bool(self.jumps)
        return self.source.place is not None or action in ("files", "target", "change('undo')")

    def action_files(self) -> None:
        self.work(self._pick_file, group="question")

    def action_target(self) -> None:
        self.work(self._go_to_target, group="question")

    def action_ask(self, operation: str) -> None:
        self.work(
            partial(self.question, operation, self.source.word, target=str(self.here())), group="question"
        )

    def action_why(self) -> None:
        self.work(partial(self.question, "why", "", file=self.here().path), group="question")

    def action_change(self, operation: str) -> None:
        self.work(editing.FLOWS[operation], self)

    def action_follow(self) -> None:
        if self.results.rows.has_focus:
            self.screen.minimize()
            self.screen.set_focus(self.source)
        elif self.outline.rows.has_focus and (symbol := self.outline.rows.selected):
            self.outline.listing.action_clear()
            self.jump(Spot(symbol.path, symbol.line, symbol.column))
        elif self.source.place:
            self.action_ask("definition")
        else:
            self.action_files()

    def action_retreat(self) -> None:
        self.retreat()

    def action_outline(self) -> None:
        self.here()
        self.screen.set_focus(self.outline.rows)

    def action_find(self) -> None:
        def find(text: str | None) -> None:
            if text:
                self._sought = text
                self.action_again(1)

        self.here()
        self.app.push_screen(
            Prompt("Find in this file", "Then {n} finds the next, and {N} the one before."), find
        )

    def action_again(self, direction: int) -> None:
        if self._sought and not self.source.find(self._sought, direction):
            self.notify(f"{self._sought} does not occur in this file.", timeout=2)

    def action_edit(self) -> None:
        place = self.here()
        open_editor(self.app, os.path.join(self.live.workspace, place.path), place.line, place.column)
        self.reread()

    def action_copy(self) -> None:
        self.copy(str(self.here()), str(self.here()))

    async def _pick_file(self) -> None:
        picker = Picker("Open a file", None)
        self.work(self._list_files, picker, group="files")
        if path := await self.app.push_screen_wait(picker):
            self.jump(Spot(path))

    async def _list_files(self, picker: Picker) -> None:
        answer = await self.live.ask("files")
        picker.fill(answer.paths or [])
        if answer.notes:
            self.notify("\n".join(answer.notes), severity="warning")

    async def _go_to_target(self) -> None:
        target = await self.app.push_screen_wait(Prompt("Go to", _TARGET_FORMS))
        if target is None:
            return
        parts = _PLACE.fullmatch(target)
        file = parts and (parts["path"] or self.source.path)
        if not (parts and file and os.path.isfile(path := resolve_path(file, self.live.workspace))):
            await self.question("definition", target, target=target)
            return
        self.jump(
            Spot(shown_path(path, self.live.workspace), int(parts["line"] or 1), int(parts["column"] or 1))
        )
        if parts["name"] and not self.source.find_word(parts["name"]):
            raise Unavailable(f"{parts['name']} does not occur on line {parts['line']} of {file}")
