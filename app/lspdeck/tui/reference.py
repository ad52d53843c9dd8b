"""The key reference, read from the bindings so that it cannot drift from them."""

from textual.binding import Binding
from textual.dom import DOMNode

from lspdeck.tui.frame import PANES, Frame, pane_class
from lspdeck.tui.panes.pane import Pane
from lspdeck.tui.widgets.bars import key_name
from lspdeck.tui.widgets.lines import Lines
from lspdeck.tui.widgets.listing import Listing

Section = tuple[str, list[tuple[str, str]]]
"""A title, and keys with what they do."""


def key_reference(app: type[DOMNode]) -> list[Section]:
    """Every key, the general ones first."""
    return [*general_sections(app), *(pane_section(pane_class(name)) for name in PANES)]


def general_sections(app: type[DOMNode]) -> list[Section]:
    return [("Everywhere", _described([Frame, Pane, app])), ("Lists and text", _described([Lines, Listing]))]


def pane_section(pane: type[Pane]) -> Section:
    lineage = [owner for owner in pane.__mro__[: pane.__mro__.index(Pane)] if issubclass(owner, DOMNode)]
    return pane.TITLE, _described([*lineage, *pane.KEYED_PARTS])


def _described(owners: list[type[DOMNode]]) -> list[tuple[str, str]]:
    """A key that an earlier owner has taken is left out of the later ones."""
    described: dict[str, str] = {}
    for owner in owners:
        for binding in vars(owner).get("BINDINGS", ()):
            if isinstance(binding, Binding):
                keys = " ".join(map(key_name, binding.key.split(",")))
                described.setdefault(keys, binding.tooltip or binding.description)
    return list(described.items())
