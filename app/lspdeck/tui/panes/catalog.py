"""Every known server, with what it takes, what it needs and how to get it."""

import shlex
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container
from textual.content import Content

from lspdeck.install.needs import manual_command
from lspdeck.model.errors import DeckError
from lspdeck.model.server import Listed, ServerSpec
from lspdeck.present.installs import mark, tags
from lspdeck.present.words import homely
from lspdeck.routing.listing import list_servers
from lspdeck.tui.advice import how_to_install
from lspdeck.tui.live import Live
from lspdeck.tui.panes.servers import Server, ServerPane
from lspdeck.tui.text import (
    BAD,
    FAINT,
    GOOD,
    MUTED,
    STYLES,
    WARNING,
    Paragraph,
    cell,
    facts,
    hint,
    plain,
    sections,
    spread,
)
from lspdeck.tui.widgets.lines import set_caption, set_title
from lspdeck.tui.widgets.listing import Listing
from lspdeck.tui.widgets.reader import reading_panel
from lspdeck.tui.widgets.rows import Rows


class CatalogPane(ServerPane):
    TITLE = "Catalog"
    TOPICS = ("status",)
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "detail", "Detail", tooltip="Read the server's whole entry"),
        Binding("y", "copy", "Copy", show=False, tooltip="Copy the command that installs the server by hand"),
    ]

    def __init__(self, live: Live) -> None:
        super().__init__(live)
        self.rows: Rows[Listed] = Rows(self._draw, lambda listed: listed.spec.id)
        self.listing = Listing(self.rows, "Catalog", "id, language or file type", id="list")
        self.detail = reading_panel("", "detail")
        self._known: list[Listed] = []
        self._id_width = 0

    def compose(self) -> ComposeResult:
        yield Container(self.listing, self.detail, classes="split")

    @property
    def server(self) -> Server | None:
        return Server(self.rows.selected.spec.id) if self.rows.selected else None

    @property
    def installed(self) -> bool:
        return self.rows.selected is not None and self.rows.selected.binary is not None

    def update(self) -> None:
        try:
            self._known = list_servers(self.live.facts())
        except DeckError:
            self._known = []
        self._show(from_top=False)

    def on_listing_filtered(self) -> None:
        self._show(from_top=bool(self.listing.words))

    def on_rows_moved(self) -> None:
        self._describe()
        self.refresh_bindings()

    def action_detail(self) -> None:
        if self.rows.selected:
            self.zoom_to(self.detail)

    def action_copy(self) -> None:
        if self.rows.selected:
            self.copy(manual_command(self.rows.selected.spec), "the install command")

    def _show(self, from_top: bool) -> None:
        shown = [
            listed for listed in self._known if self.listing.matches(*_names(listed.spec), *tags(listed))
        ]
        # Installed servers lead, but typing `c` should find clangd before all that merely hold the letter.
        words = set(self.listing.words)
        shown.sort(key=lambda listed: (words.isdisjoint(_names(listed.spec)), listed.binary is None))
        self.listing.explain_empty(
            plain("The servers cannot be listed.", "bold"), hint("Mend what the banner names.")
        )
        self._id_width = max((len(listed.spec.id) for listed in shown), default=0)
        self.rows.show(shown, from_top=from_top)
        installed = sum(listed.binary is not None for listed in shown)
        set_caption(self.listing, plain(f"{installed} installed of {len(shown)}"))
        self._describe()

    def _draw(self, listed: Listed, width: int) -> Content:
        spec, (sign, colour) = listed.spec, mark(listed)
        name = cell(spec.id, self._id_width, FAINT if spec.disabled else "bold" if listed.binary else "")
        line = plain(f"{sign} ", STYLES[colour]) + name + plain(" ".join(spec.file_types), MUTED)
        aside = plain(" ".join(f"({tag})" for tag in tags(listed)), MUTED)
        if (row := self.live.row_of(spec.id, None)) and (row.pid or row.failure):
            state = plain(f"! {row.state}", WARNING) if row.failure else plain("● running", GOOD)
            aside = state + aside.pad_left(bool(aside))
        return spread(line, aside.truncate(max(width - self._id_width - 12, 1), ellipsis=True), width)

    def _describe(self) -> None:
        listed = self.rows.selected
        set_title(self.detail, plain(listed.spec.name or listed.spec.id if listed else ""))
        self.detail.show(self._entry(listed) if listed else [])

    def _entry(self, listed: Listed) -> list[Paragraph]:
        spec = listed.spec
        state: list[Paragraph]
        if spec.disabled:
            state = [plain("Disabled. ", "bold") + hint("{d} enables it.")]
        elif listed.binary:
            state = [plain("Installed: ", f"bold {GOOD}") + plain(homely(listed.binary))]
        else:
            state = [plain("Not installed. ", f"bold {BAD}") + how_to_install(spec)]
        others = (other.spec for other in self._known if other is not listed)
        sharing = [other.id for other in others if any(map(other.file_type, spec.file_types))]
        roles = ["diagnostics only"] * spec.diagnostics_only + [
            "runs the project's code"
        ] * spec.runs_project_code
        entry = facts(
            [
                ("command", spec.tcp or shlex.join([spec.command, *spec.all_args])),
                ("markers", ", ".join(spec.root_markers) + " (one is required)" * spec.strict or "none"),
                ("weight", str(spec.weight or 0)),
                ("shares with", ", ".join(sharing)),
                ("by hand", spec.install_hint),
                ("file types", ", ".join(spec.file_types)),
                ("installs via", ", ".join(dict.fromkeys(recipe.via for recipe in spec.install))),
                ("also named", ", ".join(dict.fromkeys([*spec.aliases, *spec.alternative_commands]))),
                ("role", ", ".join(roles)),
                ("origin", spec.origin),
                ("homepage", spec.homepage),
            ]
        )
        return sections(("", state), ("", entry)) if self.wide else [*state, *entry]


def _names(spec: ServerSpec) -> list[str]:
    types = [name for kind in spec.file_types for name in (kind, f".{kind}")]
    return [name.lower() for name in (spec.id, spec.name, *spec.aliases, *types, *spec.language_ids.values())]
