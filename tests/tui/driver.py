"""Using the dashboard as a person does: by keys, and by what the screen shows."""

import asyncio
import re
import time
from contextlib import asynccontextmanager

from textual import events
from textual._context import visible_screen_stack
from textual.keys import _character_to_key

from lspdeck.host.seat import take_seat
from lspdeck.tui.dashboard import Dashboard
from lspdeck.tui.live import first_status
from tests.support.waiting import PATIENCE_SECS


class Driver:
    def __init__(self, app, pilot):
        self.app = app
        self.pilot = pilot
        self.live = app.frame.live

    @property
    def pane(self):
        return self.app.frame.pane

    @property
    def lines(self):
        # Without this, a dialog that has not been painted yet would keep a blank backdrop.
        visible_screen_stack.set(self.app._background_screens)
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        return "\n".join(self.lines)

    @property
    def toasts(self):
        return [f"{toast.title}: {toast.message}".removeprefix(": ") for toast in self.app._notifications]

    def press(self, *keys):
        """All at once, as the fastest typist would."""
        for key in keys:
            character = key if len(key) == 1 else None
            self.app.post_message(events.Key(_character_to_key(key) if character else key, character))

    def enter(self, text):
        self.press(*text, "enter")

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECS
        while not (result := condition()):
            assert time.monotonic() < deadline, "\n".join(["It never came:", self.text, *self.app.faults])
            await asyncio.sleep(0.02)
        return result

    async def see(self, *texts):
        await self.until(lambda: all(text in self.text for text in texts))

    async def see_no(self, text):
        await self.until(lambda: text not in self.text)

    async def read(self, text):
        """Like `see`, for a sentence that may be wrapped. The screen must be narrow, with one column."""
        await self.until(lambda: text in " ".join(re.sub("[│▌▁-█]", " ", self.text).split()))

    async def toast(self, text):
        await self.until(lambda: any(text in toast for toast in self.toasts))

    async def click(self, text):
        await self.see(text)
        y, line = next((y, line) for y, line in enumerate(self.lines) if text in line)
        await self.pilot.click(offset=(line.index(text), y))

    async def picture(self):
        """The screen as an SVG that stands alone, once colouring and loading have ended."""
        loading = ("colour", "json", "survey", "files")
        await self.until(lambda: not any(worker.group in loading for worker in self.app.workers))
        await self.pilot.pause()
        await self.pilot.pause()
        svg = re.sub(r"@font-face \{.*?\}\s*", "", self.app.export_screenshot(simplify=True), flags=re.DOTALL)
        svg = re.sub(r"terminal-\d+", "terminal", re.sub(r"<!--.*?-->", "", svg))
        # Viewers that ignore `textLength` need the spaces kept, and a font as wide as the cells.
        fonts = 'Fira Code, "DejaVu Sans Mono", Menlo, Consolas, monospace; font-variant-ligatures: none'
        svg = svg.replace("Fira Code, monospace", fonts).replace("font-size: 20px", "font-size: 19.82px")
        return svg.replace("<svg ", '<svg xml:space="preserve" ', 1)


@asynccontextmanager
async def drive(status, deck, size=(80, 24), *, toasts=False):
    """Fails if the dashboard met a fault, which it would otherwise survive unnoticed."""

    async def connect():
        return deck

    app = Dashboard(status, connect)
    async with app.run_test(size=size, notifications=toasts) as pilot:
        driver = Driver(app, pilot)
        await driver.until(lambda: driver.live.deck)
        yield driver
    assert not app.faults, app.faults[0]


@asynccontextmanager
async def dashboard(root, size=(80, 24)):
    """On the real engine: embedded, unless a host is running already."""
    status = first_status(str(root))
    async with take_seat(str(root)) as seat, drive(status, seat, size) as driver:
        yield driver
