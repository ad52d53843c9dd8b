"""Our side of what a server asks and announces."""

from collections.abc import Callable
from typing import Any

from lspdeck.client.offer import workspace_folders
from lspdeck.client.readiness import Readiness
from lspdeck.client.session import Session
from lspdeck.model.errors import Refused
from lspdeck.model.nested import lookup

_ACKNOWLEDGED = (
    "window/workDoneProgress/create",
    "workspace/codeLens/refresh",
    "workspace/diagnostic/refresh",
    "workspace/foldingRange/refresh",
    "workspace/inlayHint/refresh",
    "workspace/inlineValue/refresh",
    "workspace/semanticTokens/refresh",
)


def handlers_for(server: Session, readiness: Readiness) -> dict[str, Callable[[Any], Any]]:
    def configuration(params: Any) -> list[Any]:
        return [lookup(server.launch.settings, item.get("section") or "") for item in params["items"]]

    def log(params: Any) -> None:
        server.output.add_log_message(params["message"])
        readiness.on_log(params["message"])

    def progress(params: Any) -> None:
        server.work.update(params)
        server.on_progress()

    def apply_edit(params: Any) -> dict[str, Any]:
        if server.take_edit is None:
            return {"applied": False, "failureReason": "lspdeck writes only the edits that it asked for"}
        return server.take_edit(params["edit"])

    def download(_: Any) -> None:
        raise Refused("lspdeck keeps this server off the network, so the file is not checked against it")

    def then_wake(handler: Callable[[Any], None]) -> Callable[[Any], None]:
        def handle(params: Any) -> None:
            handler(params)
            server.wake()

        return handle

    return {
        **dict.fromkeys(_ACKNOWLEDGED, lambda _: None),
        "workspace/configuration": configuration,
        "workspace/workspaceFolders": lambda _: workspace_folders(server.launch),
        "workspace/applyEdit": apply_edit,
        "vscode/content": download,
        "window/showDocument": lambda _: {"success": False},
        "window/logMessage": then_wake(log),
        "window/showMessage": then_wake(log),
        "window/showMessageRequest": then_wake(log),
        "client/registerCapability": then_wake(server.capabilities.register),
        "client/unregisterCapability": then_wake(server.capabilities.unregister),
        "textDocument/publishDiagnostics": then_wake(server.pushes.receive),
        "experimental/serverStatus": then_wake(readiness.on_status),
        "$/progress": then_wake(progress),
    }
