"""The key reference, read from the bindings so that it cannot drift from them."""

from collections.abc import Iterator

from textual.binding import Binding
from textual.dom import DOMNode

from lspdeck.tui.dashboard import Dashboard
from lspdeck.tui.frame import PANES, Frame, pane_class
from lspdeck.tui.panes.pane import Pane
from lspdeck.tui.widgets.bars import key_name
from lspdeck.tui.widgets.lines import Lines
from lspdeck.tui.widgets.listing import Listing


def key_reference() -> Iterator[tuple[str, str, str]]:
    """Section, keys and description of every key, the general ones first."""
    for section, owners in (*general_sections(), *(pane_section(pane_class(name)) for name in PANES)):
        for keys, description in described_keys(owners):
            yield section, keys, description


def general_sections() -> list[tuple[str, list[type[DOMNode]]]]:
    return [("Everywhere", [Frame, Pane, Dashboard]), ("Lists and text", [Lines, Listing])]


def pane_section(pane: type[Pane]) -> tuple[str, list[type[DOMNode]]]:
    lineage = pane.__mro__[: pane.__mro__.index(Pane)]
    return pane.TITLE, [*(owner for owner in lineage if issubclass(owner, DOMNode)), *pane.KEYED_PARTS]


def described_keys(owners: list[type[DOMNode]]) -> list[tuple[str, str]]:
    """A key that an earlier owner has taken is left out of the later ones."""
    described: dict[str, str] = {}
    for owner in owners:
        for binding in vars(owner).get("BINDINGS", ()):
            if isinstance(binding, Binding):
                keys = " ".join(map(key_name, binding.key.split(",")))
                described.setdefault(keys, binding.tooltip or binding.description)
    return list(described.items())
