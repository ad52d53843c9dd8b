"""Installing a server, with the installer's output as it comes."""

from collections import deque
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from lspdeck.model.errors import DeckError
from lspdeck.model.server import ServerSpec
from lspdeck.present.safe import visible
from lspdeck.tui.dialogs.checks import describe_check, load_client
from lspdeck.tui.dialogs.dialog import Dialog
from lspdeck.tui.live import Live
from lspdeck.tui.text import BAD, BLANK, GOOD, MUTED, Paragraph, lines_of, plain
from lspdeck.tui.widgets.reader import Reader

_LINES_KEPT = 1000
_REDRAW_SECS = 0.1


class Install(Dialog[None]):
    """Closing it cancels an install that has not finished, which leaves the earlier state."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "done", "Close"),
        Binding("r", "retry", "Retry"),
        Binding("y", "copy", "Copy output"),
    ]

    def __init__(self, live: Live, spec: ServerSpec) -> None:
        super().__init__(f"Install {spec.id}")
        self._live = live
        self._spec = spec
        self._output: deque[str] = deque(maxlen=_LINES_KEPT)
        self._verdict: list[Paragraph] = []
        self._redraw_due = False
        self._command = Static(id="command")
        self._reader = Reader(follow=True)
        self._reader.placeholder = [plain("Starting…", MUTED)]
        self.passed: bool | None = None
        """None while the install runs."""

    def body(self) -> ComposeResult:
        yield from (self._command, self._reader)

    def on_mount(self) -> None:
        self.action_retry()

    def on_click(self, event: events.Click) -> None:
        # A stray click outside must not cancel minutes of work.
        event.prevent_default(self.passed is None)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {"done": self.passed is not None, "retry": self.passed is False}.get(action, True)

    def offers(self, action: str) -> bool:
        return action != "close" or self.passed is None

    def action_done(self) -> None:
        self.finish(None)

    def action_close(self) -> None:
        if self.passed is None:
            self.notify(f"The install of {self._spec.id} was cancelled. Nothing has changed.")
        self.finish(None)

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(visible("\n".join(self._output)))
        self.notify("Copied the output.", timeout=2)

    def action_retry(self) -> None:
        self._output.clear()
        self._conclude(None, [])
        self.run_worker(self._install())

    async def _install(self) -> None:
        await load_client()
        from lspdeck.install.managed import install

        try:
            check = await install(self._live.facts(), self._spec, self._hear)
        except DeckError as error:
            self._conclude(False, [*lines_of(f"✗ {error}", f"bold {BAD}")])
        else:
            if check.passed:
                verdict = plain(f"✓ {self._spec.id} is installed, and answers.", f"bold {GOOD}")
            else:
                verdict = plain(
                    f"✗ {self._spec.id} could not be installed, and nothing was changed.", f"bold {BAD}"
                )
            self._conclude(check.passed, [verdict, *describe_check(check)])
        self._live.reread_status()

    def _hear(self, line: str) -> None:
        self._output.append(line)
        if line.startswith("$ "):
            self._command.update(plain(line))
        if not self._redraw_due:
            self._redraw_due = True
            self.set_timer(_REDRAW_SECS, self._redraw)

    def _conclude(self, passed: bool | None, verdict: list[Paragraph]) -> None:
        self.passed, self._verdict = passed, verdict
        self.box.border_subtitle = plain("installing…") if passed is None else None
        self._reader.following = True
        self._redraw()
        self.refresh_bindings()

    def _redraw(self) -> None:
        self._redraw_due = False
        output = [plain(line, MUTED) for line in self._output if not line.startswith("$ ")]
        self._reader.show([*output, *[BLANK] * bool(output and self._verdict), *self._verdict])
