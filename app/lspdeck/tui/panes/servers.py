"""The keys that act on one server, for every pane that has one selected."""

from typing import ClassVar, NamedTuple

from textual.binding import Binding, BindingType

from lspdeck.model.errors import Unavailable
from lspdeck.model.server import ServerSpec
from lspdeck.model.status import ServerRow
from lspdeck.tui.panes.pane import Go, Pane


class Server(NamedTuple):
    id: str
    root: str | None = None

    def __str__(self) -> str:
        return self.id if self.root in (None, ".") else f"{self.id} in {self.root}"


class ServerPane(Pane):
    """The dialogs that these keys open are loaded on first use, to keep the launch short."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("i", "install", "Install", tooltip="Install the server, or update it"),
        Binding("s", "control('start')", "Start", tooltip="Start the server"),
        Binding("x", "control('stop')", "Stop", tooltip="Stop the server"),
        Binding("r", "control('restart')", "Restart", tooltip="Restart the server, with this environment"),
        Binding("T", "traffic", "Traffic", tooltip="Watch the server's protocol traffic"),
        Binding("t", "trust", "Trust", tooltip="Trust this workspace, or take that back"),
        Binding("c", "check", "Check", tooltip="Check this install with a real handshake"),
        Binding("C", "check_all", "Check all", tooltip="Check all installed servers side by side"),
        Binding("d", "disable", "Disable", show=False, tooltip="Disable the server, or enable it"),
        Binding(
            "u", "uninstall", "Uninstall", show=False, tooltip="Uninstall the copy that lspdeck installed"
        ),
    ]

    @property
    def server(self) -> Server | None:
        raise NotImplementedError

    @property
    def row(self) -> ServerRow | None:
        """The server's row on the card, if it has one."""
        return self.live.row_of(*self.server) if self.server else None

    @property
    def installed(self) -> bool:
        return self.row is not None and self.row.state != "missing"

    def offers(self, action: str) -> bool:
        row = self.row
        running = row is not None and row.state in ("starting", "ready")
        failing = row is not None and row.failure is not None
        return {
            "install": self.server is not None and not self.installed,
            "control('start')": self.installed and not running and not failing,
            "control('stop')": running,
            "control('restart')": running or failing,
            "traffic": running,
            "check": self.installed,
            "trust": not self.live.status.trusted or bool(self.live.status.notes),
        }.get(action, True)

    def action_control(self, operation: str) -> None:
        self.work(control, self, operation, self._chosen())

    def action_traffic(self) -> None:
        self.post_message(Go("traffic", self._chosen()))

    def action_check(self) -> None:
        from lspdeck.tui.dialogs.checks import Checks

        self.app.push_screen(Checks(self.live.facts(), [self._spec()]))

    def action_check_all(self) -> None:
        from lspdeck.routing.listing import list_servers
        from lspdeck.tui.dialogs.checks import Checks

        facts = self.live.facts()
        specs = [listed.spec for listed in list_servers(facts) if listed.binary and not listed.spec.disabled]
        if not specs:
            raise Unavailable("no server is installed")
        self.app.push_screen(Checks(facts, specs))

    def action_trust(self) -> None:
        from lspdeck.tui.panes import setup

        self.work(setup.change_trust, self)

    def action_install(self) -> None:
        from lspdeck.tui.panes import setup

        self.work(setup.install, self, self._spec())

    def action_uninstall(self) -> None:
        from lspdeck.tui.panes import setup

        self.work(setup.uninstall, self, self._spec())

    def action_disable(self) -> None:
        from lspdeck.tui.panes import setup

        setup.toggle_disabled(self, self._spec())

    def _chosen(self) -> Server:
        if self.server is None:
            raise Unavailable("no server is selected")
        return self.server

    def _spec(self) -> ServerSpec:
        return self.live.facts().settings.server(self._chosen().id)


async def control(pane: Pane, operation: str, server: Server) -> None:
    """Start, stop or restart. The card shows the effect, so only a refusal needs words."""
    row = pane.live.row_of(*server)
    if operation != "stop" and row and row.needs_trust:
        from lspdeck.tui.panes import setup

        await setup.change_trust(pane)
        if not pane.live.facts().settings.trusted:
            return
    answer = await pane.live.ask(operation, id=server.id, server_root=server.root)
    # A first failure raises a notice of its own.
    first_failure = answer.outcome == "failed" and not (row and row.failure)
    if answer.outcome not in ("complete", "partial") and not first_failure:
        pane.notify(" ".join(answer.notes[:1]), title=f"Cannot {operation} {server}", severity="warning")
