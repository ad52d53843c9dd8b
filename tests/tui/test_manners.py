"""What holds on every screen: text stays text, the view keeps still, and a fault stays small."""

import asyncio
import json
from dataclasses import replace
from pathlib import Path

import pytest

from lspdeck.model.answer import Diagnostic
from lspdeck.model.events import Call, ProblemsChanged, ServerChanged
from lspdeck.model.inspection import Exchange
from lspdeck.model.request import Request
from lspdeck.tui.dashboard import Dashboard
from lspdeck.tui.frame import PANES, pane_class
from lspdeck.tui.reference import key_reference
from tests.support.files import write
from tests.tui.driver import dashboard, drive
from tests.tui.staged import NOW, SHIM, StagedDeck

HOSTILE = "[/red][@click=app.quit]\x1b[2J"
AS_SHOWN = r"[/red][@click=app.quit]\x1b[2J"


@pytest.fixture
def deck(home):
    return StagedDeck(home)


async def test_markup_and_escapes_show_as_they_are(deck, monkeypatch):
    name = "[red]$x\x1b\udcff.py"
    write(deck.root, {name: f"# {HOSTILE}\n"})
    deck.problems = [Diagnostic(name, 1, 1, "error", HOSTILE, HOSTILE, HOSTILE)]
    deck.output = [HOSTILE]
    monkeypatch.setattr(
        "tests.tui.staged.EXCHANGES", [Exchange(1, NOW, "sent", HOSTILE, "failed", 1, HOSTILE)]
    )
    async with drive(deck.status, deck, (200, 60), toasts=True) as ui:
        deck.rows[3] = replace(deck.rows[3], state="failed", failure=replace(SHIM, cause=HOSTILE))
        deck.tell(ServerChanged(deck.rows[3]))
        deck.tell(Call("4", NOW, HOSTILE, "mcp", HOSTILE, {"target": HOSTILE}, "failed", 1, HOSTILE))
        await ui.see("epsilon failed")
        for keys, landmark in [
            ([], "Servers"),
            (["enter"], "Output"),
            (["T"], "Traffic of"),
            (["5"], "Activity"),
            (["3"], r"[red]$x\x1b\udcff.py"),
            (["enter"], "Outline"),
        ]:
            ui.press(*keys)
            await ui.see(f"─ {landmark}", AS_SHOWN)
            assert "\x1b" not in ui.text
        ui.press("y")
        await ui.toast(r"\x1b\udcff.py:1:1")


async def test_selection_and_scroll_survive_refreshes_among_ten_thousand_rows(deck):
    def problems(path):
        return [Diagnostic(path, line, 1, "error", f"{path} at {line}") for line in range(1, 101)]

    deck.problems = [found for number in range(100) for found in problems(f"m{number:02}.py")]
    async with drive(deck.status, deck) as ui:
        ui.press("3")
        await ui.see("10000 errors")
        ui.press("G", "pageup", "pageup", "k")
        await ui.until(lambda: ui.pane.rows.selected.line < 90 and ui.app._keyboard._waiting.empty())
        await ui.pilot.pause()
        before = [line[:60] for line in ui.lines[2:10]]
        deck.tell(ProblemsChanged("a.py", problems("a.py")[:7]), ProblemsChanged("m50.py", []))
        await ui.see("9907 errors")
        assert [line[:60] for line in ui.lines[2:10]] == before
        assert any("▌" in line for line in before)


async def test_activity_follows_only_while_the_cursor_is_on_the_last_call(deck):
    async with drive(deck.status, deck) as ui:
        ui.press("5")
        await ui.see("following")
        deck.tell(Call("4", NOW, "cli", "cli", "hover", {"target": "newer"}))
        await ui.see("─ hover newer", "running…")
        ui.press("g")
        await ui.see("─ references total")
        deck.tell(Call("4", NOW, "cli", "cli", "hover", {"target": "newer"}, "complete", 2, "the answer"))
        await ui.see_no("running…")
        assert "─ references total" in ui.text
        ui.press("f")
        await ui.see("the answer", "4 calls")


async def test_the_output_holds_still_while_it_is_scrolled_back(deck):
    deck.output = [f"line {number}" for number in range(100)]
    async with drive(deck.status, deck) as ui:
        ui.press("enter")
        await ui.see("line 99", "following")
        ui.press("o", "g")
        await ui.see("line 0 ", "held")
        deck.output = [f"line {number}" for number in range(100, 200)]
        await ui.until(lambda: ui.pane.inspection.stderr == deck.output)
        assert "line 0 " in ui.text
        ui.press("f")
        await ui.see("line 199")


async def test_traffic_folds_filters_pauses_and_saves(deck):
    async with drive(deck.status, deck) as ui:
        ui.press("T")
        await ui.see("$/progress ×6", "slow", "failed", "1 in flight")
        ui.press("a")
        await ui.until(lambda: ui.text.count("$/progress") == 6)
        ui.press("/", *"slow", "enter", "p")
        await ui.see("initialize", "paused")
        await ui.see_no("$/progress")
        ui.press("S")
        saved = Path(await ui.until(lambda: ui.app.clipboard))
        assert [json.loads(line)["number"] for line in saved.read_text().splitlines()] == [*range(1, 11)]
        assert deck.root not in saved.parents


async def test_nothing_is_polled_or_timed_for_a_pane_that_is_out_of_sight(deck):
    deck.rows = deck.rows[:1]
    async with drive(deck.status, deck) as ui:
        ui.press("enter", "T")
        await ui.until(lambda: "traffic" in deck.asked)
        ui.press("1")
        await ui.see("─ Servers")
        await ui.until(lambda: not any(worker.group == "poll" for worker in ui.app.workers))
        panes = ui.app.frame.query("Pane")
        assert not [timer for pane in panes for timer in pane._timers if timer._task]


@pytest.mark.parametrize("faulty", ["update", "action_check", "on_rows_moved", "_draw"])
async def test_a_fault_in_a_pane_leaves_the_dashboard_and_the_engine_running(shop, monkeypatch, faulty):
    def fail(*_):
        raise RuntimeError("a bug")

    monkeypatch.setattr(pane_class("catalog"), faulty, fail)
    async with dashboard(shop) as ui:
        ui.press("2", "j", "c")
        await ui.toast("RuntimeError: a bug")
        answer = await ui.live.deck.call(Request("hover", {"target": "total"}))
        assert answer.outcome == "complete"
        ui.press("escape", "1")
        await ui.see("ty ● running")
        ui.press("ctrl+p", *"traceback", "enter")
        await ui.until(lambda: "in fail" in ui.app.clipboard)
        ui.app.faults.clear()


async def test_a_status_that_was_overtaken_does_not_undo_the_news(deck):
    answered, call = asyncio.Event(), deck.call

    async def slow(request, on_progress):
        answer = await call(request)
        await answered.wait()
        return answer

    deck.call = slow
    async with drive(deck.status, deck) as ui:
        await ui.until(lambda: "status" in deck.asked)
        earlier = ui.live.status
        deck.tell(ServerChanged(replace(deck.rows[0], progress="indexing")))
        await ui.see("indexing")
        answered.set()
        await ui.until(lambda: ui.live.status is not earlier)
        assert ui.live.status.servers[0].progress == "indexing"


async def test_the_theme_is_previewed_and_remembered(deck):
    async with drive(deck.status, deck) as ui:
        ui.press("ctrl+p", *"theme", "enter", *"nord")
        await ui.until(lambda: ui.app.theme == "nord")
        ui.press("escape")
        await ui.until(lambda: ui.app.theme == "lspdeck-dark")
        ui.press("ctrl+p", *"theme", "enter", *"decklight", "enter")
        await ui.until(lambda: ui.app.theme == "lspdeck-light" and ui.app.screen is ui.app.frame)
        await ui.pilot.pause()
    async with drive(deck.status, StagedDeck(deck.root.parent)) as ui:
        assert ui.app.frame.styles.background.hex == "#FBFBFD"


async def test_ctrl_z_is_off_while_hosting(deck):
    async with drive(deck.status, deck) as ui:
        ui.press("ctrl+z")
        await ui.toast("Ctrl-Z is off")


@pytest.mark.parametrize("size", [(20, 6), (45, 12), (120, 20), (100, 50)])
async def test_any_size_of_terminal_will_do(deck, size):
    async with drive(deck.status, deck) as ui:
        await ui.pilot.resize_terminal(*size)
        for keys, title in {
            "2": "Catalog",
            "3": "Problems",
            "enter": "Explore",
            "5": "Activity",
            "1 enter": "Inspector",
            "T": "Traffic",
        }.items():
            ui.press(*keys.split())
            await ui.until(lambda title=title: title == ui.pane.TITLE)
            await ui.pilot.pause()
            assert len(ui.lines) == size[1]


def test_every_key_is_in_the_reference_with_a_description():
    rows = [(section, *row) for section, rows in key_reference(Dashboard) for row in rows]
    assert {pane_class(name).TITLE for name in PANES} < {section for section, _, _ in rows}
    assert ("Status", "s", "Start the server") in rows
    assert all(keys and description for _, keys, description in rows)
