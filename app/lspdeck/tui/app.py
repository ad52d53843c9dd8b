"""Opening the dashboard on a workspace, as quickly as it can be painted."""

import gc
import os
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lspdeck.model.request import Deck


def run_dashboard(workspace: str) -> int:
    """Returns the exit status once the user has quit and the servers hosted here are gone."""
    # Loading makes many objects and frees none, so collecting meanwhile only delays the first frame.
    gc.disable()
    # A key that takes two frames, as a change of tab does, would otherwise wait up to 33 ms between them.
    # Frames are drawn only on demand. Textual reads this as it loads, and the servers need not inherit it.
    os.environ["TEXTUAL_FPS"] = "240"
    import asyncio

    import textual.constants  # noqa: F401

    del os.environ["TEXTUAL_FPS"]
    return asyncio.run(_run(workspace))


async def _run(workspace: str) -> int:
    from contextlib import AsyncExitStack

    from lspdeck.tui.dashboard import Dashboard
    from lspdeck.tui.live import first_status

    # The seat outlasts the screen, so the terminal is back in order while the servers stop.
    async with AsyncExitStack() as stack:

        async def connect() -> "Deck":
            gc.freeze()
            # A repaint makes tens of thousands of short-lived objects, and hardly any cycles.
            gc.set_threshold(20_000)
            gc.enable()
            # The screen and the engine share the interpreter, and neither should wait long for the other.
            sys.setswitchinterval(0.001)
            from lspdeck.host.seat import take_seat

            return await stack.enter_async_context(take_seat(workspace))

        dashboard = Dashboard(first_status(workspace), connect)
        await dashboard.run_async()
    return dashboard.return_code or 0
