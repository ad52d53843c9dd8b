"""Code actions: listing a server's fixes and refactorings, and carrying one out on a draft."""

from dataclasses import dataclass

from lspdeck.client.capabilities import method_of
from lspdeck.client.checkers.push import Silence
from lspdeck.client.edits import apply_edits
from lspdeck.client.questions import document_params, readable
from lspdeck.client.replies import Json, as_list
from lspdeck.client.server import Server
from lspdeck.model.errors import DeckError
from lspdeck.workspace.draft import Draft
from lspdeck.workspace.text import WORD, Place

# A command of another kind is no edit: it opens a browser, runs tests or switches a setting.
_EDITING_KINDS = ("quickfix", "refactor", "source.organizeImports", "source.fixAll")
_INVOKED = 1
# For up to 0.8 s after a change, typescript-language-server takes 0.5 s to answer and leaves out the fixes.
_ASKS_FOR_FIXES = 3


@dataclass(frozen=True, slots=True)
class Offer:
    server: Server
    title: str
    kind: str | None
    action: Json


async def list_offers(server: Server, place: Place) -> list[Offer]:
    """For the name at the place and the problems on its line. The caller keeps the server fresh."""
    await server.require("actions")
    source, line = place.source, place.line
    words = (word.span() for word in WORD.finditer(source.lines[line]))
    span = next(((start, end) for start, end in words if start <= place.index < end), (place.index,) * 2)
    start, end = (server.positions.to_server(source, line, index) for index in span)
    with readable(server):
        problems = [
            item
            for item in await _problems(server, source.path)
            if item["range"]["start"]["line"] <= start["line"] <= item["range"]["end"]["line"]
        ]
        context = {"diagnostics": problems, "triggerKind": _INVOKED}
        params = {**document_params(source), "range": {"start": start, "end": end}, "context": context}
        for _ in range(_ASKS_FOR_FIXES):
            actions = [
                _as_action(item) for item in as_list(await server.request(method_of("actions"), params))
            ]
            if not problems or any(action.get("kind") == "quickfix" for action in actions):
                break
        return [
            Offer(server, str(action["title"]), action.get("kind") or None, action)
            for action in actions
            if not action.get("disabled") and _is_edit(action)
        ]


async def carry_out(offer: Offer, draft: Draft) -> None:
    """The caller holds the document open, but is not using the server: a command needs it alone."""
    server, action = offer.server, offer.action
    with readable(server):
        if not action.get("edit") and (server.capabilities.options("actions") or {}).get("resolveProvider"):
            async with server.fresh():
                action = await server.request("codeAction/resolve", action) or action
        apply_edits(draft, [(server, action.get("edit"))])
        command = action.get("command")
        # Any other command is for an editor to run, such as starting a rename of what was extracted.
        if command and command["command"] in (server.capabilities.options("commands") or {}).get(
            "commands", ()
        ):
            await _run(server, command, draft)


async def _run(server: Server, command: Json, draft: Draft) -> None:
    refusals: list[DeckError] = []

    def take_edit(edit: Json) -> Json:
        try:
            apply_edits(draft, [(server, edit)])
        except DeckError as error:
            refusals.append(error)
            return {"applied": False, "failureReason": str(error)}
        return {"applied": True}

    # The command expects the action's own edit to have been made, though nothing is on disk yet.
    edited = (change.path for change in draft.changes() if change.after and change.after.kind == "file")
    async with server.replaying({path: draft.source(path) for path in edited}):
        server.take_edit = take_edit
        try:
            params = {"command": command["command"], "arguments": command.get("arguments") or []}
            await server.request(method_of("commands"), params)
            await server.barrier()  # Some servers reply first, and send the edit after.
        except DeckError as error:
            refusals.append(error)
        finally:
            server.take_edit = None
    if refusals:
        raise refusals[0]


async def _problems(server: Server, path: str) -> list[Json]:
    try:
        return await server.checker.check(path)
    except Silence:
        return []


def _as_action(item: Json) -> Json:
    """Older servers list bare commands."""
    return {"title": item["title"], "command": item} if isinstance(item.get("command"), str) else item


def _is_edit(action: Json) -> bool:
    kind = action.get("kind")
    return (
        not kind or kind.startswith(_EDITING_KINDS) or bool(action.get("edit")) or not action.get("command")
    )
