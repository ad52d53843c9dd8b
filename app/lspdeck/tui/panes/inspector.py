"""Everything about one server, live: why it is quiet, what it says, and what it runs with."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container

from lspdeck.model.inspection import Inspection
from lspdeck.model.status import ServerRow
from lspdeck.present.inspection import bug_report, error_output
from lspdeck.present.status import MARKS, label
from lspdeck.tui import readings
from lspdeck.tui.advice import advice
from lspdeck.tui.live import Live
from lspdeck.tui.panes.servers import Server, ServerPane
from lspdeck.tui.text import MUTED, STYLES, plain, sections
from lspdeck.tui.themes import stylesheet
from lspdeck.tui.widgets.lines import set_caption, set_title
from lspdeck.tui.widgets.reader import reading_panel

_OUTPUT_LINE_CHARACTERS = 2000


class InspectorPane(ServerPane):
    TITLE = "Inspector"
    TOPICS = ("status",)
    POLL_SECS = 0.5
    DEFAULT_CSS = stylesheet("inspector")
    SCOPED_CSS = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "back", "Back", tooltip="Go back"),
        Binding("y", "copy", "Bug report", tooltip="Copy a bug report, with secrets left out"),
        Binding("o", "output", "Output", tooltip="Read the server's output on the whole screen"),
        Binding("f", "follow", "Follow", show=False, tooltip="Follow the output's end"),
        Binding("w", "wrap", "Wrap", show=False, tooltip="Wrap the output's long lines, or cut them"),
        Binding("S", "save", "Save", show=False, tooltip="Save the bug report, with the output, to a file"),
    ]

    def __init__(self, live: Live) -> None:
        super().__init__(live)
        self.overview = reading_panel("", "overview")
        self.abilities = reading_panel("Capabilities and settings", "abilities")
        self.output = reading_panel("Output", "output", follow=True)
        self.inspection: Inspection | None = None
        self._server = Server("")
        self._output_shown: list[str] | None = None

    def compose(self) -> ComposeResult:
        yield Container(self.overview, self.abilities, id="readings")
        yield self.output

    @property
    def server(self) -> Server:
        return self._server

    @property
    def row(self) -> ServerRow | None:
        return self.inspection.row if self.inspection else super().row

    def open(self, subject: Server) -> None:
        self._server, self.inspection = subject, None
        # The card's row explains a failure before the first poll has returned.
        self.inspection = Inspection(self.row) if self.row else None
        self.overview.scroll_top_to(0)
        self.output.following = True
        self.screen.set_focus(self.overview)

    async def poll(self) -> None:
        answer = await self.live.ask("logs", id=self._server.id, server_root=self._server.root)
        if answer.inspection is None or answer.inspection != self.inspection:
            self.inspection = answer.inspection
            self.overview.placeholder = [plain(note, MUTED) for note in answer.notes]
            self.refresh_bindings()
        self.update()

    def update(self) -> None:
        set_title(self.overview, plain(str(self._server)))
        if (inspection := self.inspection) is None:
            for reader in (self.overview, self.abilities, self.output):
                reader.show([])
            self._output_shown = None
            return
        row = inspection.row
        mark, colour = MARKS[row.state]
        set_title(self.overview, plain(f"{mark} ", STYLES[colour]) + plain(label(row)))
        verdict = advice(row, self.live.specs().get(row.id), 0)
        happenings = readings.happenings(inspection, self.overview.size.width)
        abilities = readings.abilities(
            inspection, (self.abilities if self.wide else self.overview).size.width
        )
        self.overview.show(sections(("", verdict), *happenings, *([] if self.wide else abilities)))
        self.abilities.show(sections(*abilities) if self.wide else [])
        self._show_output(error_output(inspection))

    def on_resize(self) -> None:
        self.update()

    def action_copy(self) -> None:
        if self.inspection:
            self.copy(bug_report(self.inspection), "a bug report")

    def action_save(self) -> None:
        if self.inspection:
            self.save(f"{self._server.id}.txt", bug_report(self.inspection) + "\n")

    def action_output(self) -> None:
        self.zoom_to(self.output)

    def action_follow(self) -> None:
        self.output.following = True
        self.output.action_last()
        self.update()

    def action_wrap(self) -> None:
        self.output.toggle_wrap()

    def _show_output(self, lines: list[str]) -> None:
        # The tail is bounded, so it holds still while the user has scrolled back in it.
        if self.output.following and lines != self._output_shown:
            self._output_shown = lines
            self.output.placeholder = [plain("The server has written nothing.", MUTED)]
            self.output.show([plain(line[:_OUTPUT_LINE_CHARACTERS]) for line in lines])
        set_caption(self.output, plain("following" if self.output.following else "held · f follows"))
