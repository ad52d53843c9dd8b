"""What needs the user's attention: counted in the header, offered in the banner, and announced once."""

from collections.abc import Iterator

from textual.content import Content
from textual.notifications import SeverityLevel

from lspdeck.model.status import ServerRow
from lspdeck.present.status import card_warnings
from lspdeck.present.words import homely
from lspdeck.tui.live import Live
from lspdeck.tui.text import BAD, WARNING, hint, plain
from lspdeck.tui.widgets.bars import pressing


class Notices:
    def __init__(self, live: Live) -> None:
        self._live = live
        # What was wrong before the dashboard opened is on the card, and is no news.
        self._failed = {(row.id, row.root) for row in failing(live)}
        self._asked_for: set[str] = set()
        self._declined: set[str] = set()

    @property
    def offer(self) -> str | None:
        """The missing server that the banner offers to install."""
        wanted = self._live.wanted if self._live.status.enabled else ()
        return next((server for server in wanted if server not in self._declined), None)

    def decline(self) -> None:
        self._declined.update(filter(None, [self.offer]))

    def news(self) -> Iterator[tuple[str, str, SeverityLevel]]:
        """Title, message and severity of each toast. A server is news again only after it has run."""
        for row in self._live.status.servers:
            key = (row.id, row.root)
            if row.failure and key not in self._failed:
                self._failed.add(key)
                yield f"{row.id} failed", row.failure.cause, "warning"
            elif row.state == "ready":
                self._failed.discard(key)
        for server, path in self._live.wanted.items():
            if server not in self._asked_for:
                self._asked_for.add(server)
                yield f"{server} is not installed", f"A call needed it for {path}.", "error"


def failing(live: Live) -> list[ServerRow]:
    return [row for row in live.status.servers if row.state in ("failed", "broken")]


def banner_lines(live: Live, offer: str | None) -> list[Content]:
    status = live.status
    # With no servers listed, there may be no earlier settings to stay in force.
    warnings = (
        [status.settings_error] if status.settings_error and not status.servers else card_warnings(status)
    )
    lines = [plain(f"! {homely(warning)}", WARNING) for warning in warnings]
    if offer:
        need = plain(f"✗ {live.wanted[offer]} needs {offer}, which is not installed.  ", BAD)
        lines.append(need + pressing("I", hint("{I} Install  ")) + pressing("X", hint("{X} Not now")))
    return lines
