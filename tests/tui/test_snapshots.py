"""A picture of every screen. After a deliberate change, run these tests with --snapshot-update."""

import time

import pytest
from pytest_textual_snapshot import SVGImageExtension

from lspdeck.model.events import ServerMissing
from lspdeck.model.status import InstallCheck
from lspdeck.tui.themes import LIGHT, remember_theme
from tests.support.deck import configure
from tests.support.files import write
from tests.tui.driver import drive
from tests.tui.staged import NOW, SHIM, StagedDeck

# A set among the keys holds texts to wait for, since what lies behind a dialog is not laid out again.
AT_TOTAL = ["4", ":", *"src/cart.py:6:total", "enter", {"alpha · 6:5", "▌total"}]
PANES = {
    "status": (["j"], "Its last words"),
    "catalog": (["2", "/", *"sample", "enter"], "2 installed of 3"),
    "problems": (["3"], "invalid-argument"),
    "explore": ([*AT_TOTAL, "r"], "2 places"),
    "activity": (["5"], "1 file is unchecked"),
    "inspector": (["enter"], "Found 2 source files"),
    "traffic": (["T"], "in flight"),
}
OTHERS = {
    "inspector-failure": (["j", "enter"], "/usr/bin/beta-ls"),
    "explore-empty": (["4"], "picks a file"),
    "hover": ([*AT_TOTAL, "K"], "The sum to pay."),
    "files": (["4", {"picks a file"}, "f", *"cart"], "1 of 3"),
    "actions": ([*AT_TOTAL, "a"], "Sort imports"),
    "rename": ([*AT_TOTAL, "R", *"amount", "enter"], "Apply"),
    "trust": (["t"], "This would allow to run"),
    "checks": (["C", "j"], "1 of 2 passed"),
    "install": (["G", {"i Install"}, "i"], "is installed, and answers"),
    "help": (["?"], "Start the server"),
    "palette": (["ctrl+p", *"restart"], "Restart beta"),
}


@pytest.fixture
def staged(home, monkeypatch):
    async def check(facts, spec):
        if spec.id == "beta":
            return InstallCheck(
                "beta", False, "/usr/bin/beta-ls", "failed with exit 1", None, SHIM.cause, SHIM
            )
        return InstallCheck(spec.id, True, f"/usr/bin/{spec.id}-ls", "ok", "1.2.3", "ok")

    async def install(facts, spec, on_output):
        on_output("$ npm install gamma")
        on_output("added 1 package")
        return await check(facts, spec)

    monkeypatch.setattr("lspdeck.install.checks.check_install", check)
    monkeypatch.setattr("lspdeck.install.managed.install", install)
    monkeypatch.setattr(time, "time", lambda: NOW)
    monkeypatch.setattr(time, "localtime", time.gmtime)
    monkeypatch.setenv("HOME", str(home.resolve()))
    deck = StagedDeck(home)
    write(deck.root, {".lspdeck.toml": '[servers.local]\ncommand = "./serve"\nfile_types = ["x"]\n'})
    return deck


@pytest.fixture
def picture(snapshot):
    return snapshot.use_extension(SVGImageExtension)


async def shown(deck, keys, text, size):
    async with drive(deck.status, deck, size) as ui:
        await ui.until(lambda: ui.live.problems and len(ui.live.calls) == 3)
        await ui.see("hosting", "Problems 2")
        for key in keys:
            if isinstance(key, set):
                await ui.see(*key)
            else:
                ui.press(key)
        await ui.see(text)
        return await ui.picture()


@pytest.mark.parametrize("name", [*PANES, *OTHERS])
async def test_small_and_dark(staged, picture, name):
    assert await shown(staged, *(PANES | OTHERS)[name], (80, 24)) == picture


@pytest.mark.parametrize("name", PANES)
async def test_large_and_light(staged, picture, name):
    remember_theme(LIGHT.name)
    assert await shown(staged, *PANES[name], (200, 60)) == picture


async def test_the_offer_to_install(staged, picture):
    write(staged.root, {"a.sample": ""})
    configure(only=[], servers={"gamma": {"command": "gamma-ls", "file_types": ["sample"]}})
    staged.tell(ServerMissing("gamma", "a.sample"))
    assert await shown(staged, [], "Not now", (80, 24)) == picture
