"""The changes to the user's set-up that a key can make, each after asking where that is due."""

import asyncio

from lspdeck.config import trust
from lspdeck.config.editing import set_server_disabled
from lspdeck.config.workspace import SETTINGS_NAME
from lspdeck.install import managed
from lspdeck.model.errors import Refused
from lspdeck.model.server import ServerSpec
from lspdeck.present.words import homely
from lspdeck.routing.binaries import binary_of
from lspdeck.routing.exposure import would_run
from lspdeck.tui.dialogs.dialog import Confirm
from lspdeck.tui.dialogs.install import Install
from lspdeck.tui.panes.pane import Pane
from lspdeck.tui.text import MUTED, WARNING, Paragraph, plain, sections


async def change_trust(pane: Pane) -> None:
    workspace = pane.live.workspace
    if trust.is_trusted(workspace):
        text = [plain(f"{homely(workspace)} is trusted. Without trust, nothing of its own is run.")]
        if await pane.app.push_screen_wait(Confirm("Take back trust?", text, "Take it back")):
            trust.revoke(workspace)
    else:
        settings_text = trust.settings_text(workspace)
        runs: list[Paragraph] = [(plain("• ", WARNING), plain(line)) for line in would_run(workspace)]
        later = "Trust also covers the project's own programs and build scripts that appear later."
        question = sections(
            ("", [plain(homely(workspace), "bold")]),
            ("This would allow to run", runs or [plain("Nothing that is here now.")]),
            ("", [plain(later, MUTED)]),
        )
        if await pane.app.push_screen_wait(Confirm("Trust this workspace?", question, "Trust")):
            trust.confirm(workspace, settings_text)
    pane.live.reread_status()


async def install(pane: Pane, spec: ServerSpec) -> None:
    found = binary_of(pane.live.facts(), spec, pane.live.workspace)
    if found and spec.install:
        if managed.is_managed(spec):
            title, verb = f"Update {spec.id}?", "Update"
            text = "The installed copy stays until the new one has passed its check."
        else:
            title, verb = f"Install another {spec.id}?", "Install"
            text = (
                f"There is one at {homely(found)}. A copy on PATH is used before one that lspdeck installs."
            )
        if not await pane.app.push_screen_wait(Confirm(title, [plain(text)], verb)):
            return
    pane.app.push_screen(Install(pane.live, spec))


async def uninstall(pane: Pane, spec: ServerSpec) -> None:
    if not managed.is_managed(spec):
        raise Refused(f"lspdeck did not install {spec.id}, so it has nothing to remove")
    text = [plain("This stops the server and removes the copy that lspdeck installed.")]
    if await pane.app.push_screen_wait(Confirm(f"Uninstall {spec.id}?", text, "Uninstall")):
        await pane.live.ask("stop", id=spec.id)
        await asyncio.to_thread(managed.uninstall, spec)
        pane.notify(f"Removed {spec.id}.")
        pane.live.reread_status()


def toggle_disabled(pane: Pane, spec: ServerSpec) -> None:
    set_server_disabled(spec.id, not spec.disabled)
    if pane.live.specs()[spec.id].disabled == spec.disabled:
        raise Refused(f"the workspace's {SETTINGS_NAME} decides whether {spec.id} is disabled")
    pane.notify(
        f"Enabled {spec.id}." if spec.disabled else f"Disabled {spec.id}. In the Catalog, d enables it."
    )
    pane.live.reread_status()
