"""The command palette: what the keys here do, each server's commands, the theme and the main switch."""

from collections.abc import Callable, Iterator
from functools import partial
from inspect import isawaitable

from lspdeck.config.editing import set_enabled
from lspdeck.model.errors import Failed
from lspdeck.tui.dialogs.picker import Picker
from lspdeck.tui.frame import Frame
from lspdeck.tui.panes.pane import Go
from lspdeck.tui.panes.servers import Server, control
from lspdeck.tui.themes import remember_theme
from lspdeck.tui.widgets.bars import key_name, offered_keys

Command = tuple[str, str, Callable[[], object]]
"""Its name, its key if it has one, and what it does."""


async def open_palette(frame: Frame, faults: list[str]) -> None:
    commands = [*_keyed(frame), *_general(frame, faults), *_for_servers(frame)]
    actions = {name: action for name, _, action in commands}
    keys = {name: key for name, key, _ in commands}
    chosen = await frame.app.push_screen_wait(Picker("Commands", list(actions), asides=keys))
    if chosen is not None and isawaitable(job := actions[chosen]()):
        await job


def _keyed(frame: Frame) -> Iterator[Command]:
    for node, binding, _, _ in offered_keys(frame):
        if binding.tooltip and binding.action not in ("app.palette", "back", "suspend_process"):
            name = binding.tooltip if node in (frame, frame.app) else f"{frame.pane.TITLE}: {binding.tooltip}"
            if node is not frame.app:
                yield name, key_name(binding.key), partial(frame.app.run_action, binding.action, node)


def _general(frame: Frame, faults: list[str]) -> Iterator[Command]:
    enabled = frame.live.status.enabled
    yield "Theme: Choose another", "", partial(_choose_theme, frame)
    yield (
        f"Settings: Switch language servers {'off' if enabled else 'on'}",
        "",
        partial(_switch, frame, not enabled),
    )
    if faults:
        yield "Fault: Copy the traceback", "", partial(frame.pane.copy, faults[-1], "the traceback")


def _for_servers(frame: Frame) -> Iterator[Command]:
    rows = [row for row in frame.live.status.servers if row.state != "missing"]
    if any(row.pid for row in rows):
        yield "Server: Stop all", "", partial(frame.live.ask, "stop")
    for row in rows:
        server = Server(row.id, row.root)
        yield f"Server: Inspect {server}", "", partial(frame.post_message, Go("inspector", server))
        if row.pid:
            yield f"Server: Traffic of {server}", "", partial(frame.post_message, Go("traffic", server))
        for operation in ("restart", "stop") if row.pid else ("restart",) if row.failure else ("start",):
            yield f"Server: {operation.title()} {server}", "", partial(control, frame.pane, operation, server)


async def _choose_theme(frame: Frame) -> None:
    app, before = frame.app, frame.app.theme
    names = sorted(
        app.available_themes, key=lambda name: (name != before, not name.startswith("lspdeck"), name)
    )
    asides = {name: "dark" if theme.dark else "light" for name, theme in app.available_themes.items()}
    chosen = await app.push_screen_wait(
        Picker("Theme", names, asides=asides, preview=partial(setattr, app, "theme"))
    )
    app.theme = chosen or before
    try:
        remember_theme(app.theme)
    except OSError as error:
        raise Failed(f"cannot remember the theme: {error.strerror}") from None


def _switch(frame: Frame, enabled: bool) -> None:
    set_enabled(enabled)
    frame.live.reread_status()
