"""Opening the dashboard on a workspace, as quickly as it can be painted."""

import gc


def run_dashboard(workspace: str) -> int:
    """Returns the exit status once the user has quit and the servers hosted here are gone."""
    # Loading makes many objects and frees none, so collecting meanwhile only delays the first frame.
    gc.disable()
    import asyncio

    return asyncio.run(_run(workspace))


async def _run(workspace: str) -> int:
    from contextlib import AsyncExitStack

    from lspdeck.model.request import Deck
    from lspdeck.tui.dashboard import Dashboard
    from lspdeck.tui.live import first_status

    # The seat outlasts the screen, so the terminal is back in order while the servers stop.
    async with AsyncExitStack() as stack:

        async def connect() -> Deck:
            gc.freeze()
            # A repaint makes tens of thousands of short-lived objects, and hardly any cycles.
            gc.set_threshold(20_000)
            gc.enable()
            from lspdeck.host.seat import take_seat

            return await stack.enter_async_context(take_seat(workspace))

        dashboard = Dashboard(first_status(workspace), connect)
        await dashboard.run_async()
    return dashboard.return_code or 0
