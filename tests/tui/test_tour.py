"""Every screen on a real engine and a real server, in this process and in another."""

import psutil
import pytest

from lspdeck.model.request import Request
from tests.support.files import write
from tests.support.waiting import is_gone
from tests.tui.driver import dashboard


@pytest.mark.parametrize("size", [(80, 24), (200, 60)])
@pytest.mark.parametrize("mode", ["hosting", "attached"])
async def test_every_screen(shop, lspdeck, mode, size):
    if mode == "attached":
        assert lspdeck("symbols", "src/cart.py").returncode == 0
        lspdeck("stop")
    async with dashboard(shop, size) as ui:
        await ui.see(mode, "(found: ty)")
        ui.press("s")
        await ui.see("ty ● running")
        server = psutil.Process(ui.pane.row.pid)

        ui.press("enter")
        await ui.see(f"ready (pid {server.pid})", "ty server", "memory")
        ui.press("T")
        await ui.see("→ initialize ")
        ui.press("g", "enter")
        await ui.see("initialize", '"jsonrpc"')
        ui.press("escape", "escape")
        await ui.see("Output")
        ui.press("escape", "2", "/", *"python ty")
        await ui.see("installed of", "ty server", "● running")

        ui.press("escape", "4", ":")
        ui.enter("total")
        await ui.see("src/cart.py", "6:5", "Cart")
        ui.press("r")
        await ui.see("4 places", "complete", "src/app.py")

        write(shop, {"src/app.py": "from cart import total\n\ntotal('three')\n"})
        ui.press("3")
        await ui.see("ERROR", "3:7", "total('three')", "1 error in 1 file")

        agent = Request("hover", {"target": "Cart.add"}, caller="agent", via="mcp")
        await ui.live.deck.call(agent)
        ui.press("5")
        await ui.see("mcp agent", "hover Cart.add", "price: int")
    assert is_gone(server) == (mode == "hosting")


async def test_an_attached_dashboard_takes_over_when_the_host_is_killed(shop, lspdeck):
    lspdeck("start", "ty")
    async with dashboard(shop) as ui:
        await ui.see("attached", "ty ● running")
        lspdeck.host().kill()
        await ui.see("hosting", "ty (idle)")
        ui.press("s")
        await ui.see("ty ● running")


async def test_earlier_calls_come_from_the_transcript(shop, lspdeck):
    lspdeck("definition", "total")
    lspdeck("shutdown")
    async with dashboard(shop) as ui:
        ui.press("5")
        await ui.see("definition total", "src/cart.py:6:5")
        ui.press("y")
        await ui.until(lambda: ui.app.clipboard.startswith("src/cart.py:6:5 def total"))


async def test_problems_follow_the_files_and_open_in_explore(shop):
    write(shop, {"src/bad.py": "x: int = 'one'\n", "src/worse.py": "\nnowhere\n"})
    async with dashboard(shop) as ui:
        ui.press("3")
        await ui.see("No problems seen so far")
        ui.press("w")
        await ui.see("2 errors in 2 files", "3 Problems 2")
        ui.press("/", *"nowhere", "enter", "y")
        await ui.see("1 error in 1 file")
        await ui.until(lambda: ui.app.clipboard.startswith("src/worse.py:2:1: error: "))
        ui.press("enter")
        await ui.see("Outline", "nowhere")
        ui.press("escape")
        await ui.see("1 error in 1 file")
        ui.press("escape")
        write(shop, {"src/bad.py": "x: int = 1\n"})
        (shop / "src/worse.py").unlink()
        await ui.see("No problems")
