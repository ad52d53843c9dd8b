"""Whatever is pressed, in whatever order, the dashboard meets no fault. `drive` fails the test on one."""

import random

import pytest

from lspdeck.tui.dashboard import Dashboard
from lspdeck.tui.frame import PANES, pane_class
from lspdeck.tui.reference import key_reference
from tests.tui.driver import drive
from tests.tui.staged import StagedDeck

# These quit, suspend, or start a real installer, check or editor.
LEFT_OUT = {"q", "ctrl+q", "ctrl+c", "ctrl+z", "ctrl+p", "i", "I", "c", "C", "e"}
KEYS = {
    "esc": "escape",
    "pgup": "pageup",
    "pgdn": "pagedown",
    "↑": "up",
    "↓": "down",
    "←": "left",
    "→": "right",
}
WAYS_IN = {
    "status": ["1"],
    "catalog": ["2"],
    "problems": ["3"],
    "explore": ["3", "enter"],
    "activity": ["5"],
    "inspector": ["1", "enter"],
    "traffic": ["1", "T"],
}


@pytest.mark.parametrize("pane", PANES)
async def test_every_key_of_a_pane_in_a_seeded_order(home, pane):
    sections = dict(key_reference(Dashboard))
    rows = (
        row for title in (pane_class(pane).TITLE, "Everywhere", "Lists and text") for row in sections[title]
    )
    keys = [KEYS.get(key, key) for names, _ in rows for key in names.split() if key not in LEFT_OUT]
    random.Random(1).shuffle(keys)
    deck = StagedDeck(home)
    async with drive(deck.status, deck, (120, 36)) as ui:
        for key in keys:
            if ui.app.screen is not ui.app.frame or ui.pane.TITLE != pane_class(pane).TITLE:
                ui.press("escape", "escape", *WAYS_IN[pane])
            ui.press(key)
            await ui.pilot.pause()
        ui.press("escape", "escape", "5")
        await ui.see("─ Activity")
