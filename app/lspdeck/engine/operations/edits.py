"""The edits that need no search of the project: formatting, code actions, plain writes and undo."""

import asyncio
from contextlib import suppress

from lspdeck.client.actions import Offer, carry_out, list_offers
from lspdeck.client.edits import apply_edits
from lspdeck.client.refactoring import ask_format
from lspdeck.engine.asking.places import find_place
from lspdeck.engine.asking.reach import ask_parts, standing_at
from lspdeck.engine.job import Job
from lspdeck.engine.operations.writing import from_servers, require_whole, writes
from lspdeck.model.answer import Action
from lspdeck.model.errors import DeckError, Invalid, Refused, Unsupported
from lspdeck.present.words import count
from lspdeck.routing.plan import Assignment
from lspdeck.workspace import journal
from lspdeck.workspace.draft import Draft
from lspdeck.workspace.records import Edit
from lspdeck.workspace.text import Place


@writes
@from_servers
async def format_file(job: Job, draft: Draft) -> str:
    source = job.source(job.path(job.arguments["file"]))
    assignments = await _main_and_linters(job, source.path)
    for assignment in assignments:
        job.begin(assignment)
    for assignment in assignments:
        server = await job.server(assignment)
        with suppress(Unsupported):
            async with standing_at(job, server, Place(source, 0, 0)):
                apply_edits(draft, [(server, await ask_format(server, source))])
            if not draft.changes():
                job.answer.note(f"{server.id} finds it formatted already, or cannot parse it")
            return f"format {job.shown(source.path)}"
    names = " and ".join(assignment.spec.id for assignment in assignments)
    raise Unsupported(f"{names} cannot format")


async def actions(job: Job) -> None:
    if job.arguments.get("apply") is not None:
        await _apply_action(job)
        return
    place = await find_place(job)
    offers = await _offers(job, place)
    job.caller.listed_actions = _spot(place), [offer.title for offer in offers]
    job.answer.actions = [Action(number, offer.title, offer.kind) for number, offer in enumerate(offers, 1)]


@writes
async def write_file(job: Job) -> Edit:
    draft, path = Draft(job.workspace), job.path(job.arguments["file"])
    draft.write(path, job.arguments["content"])
    return Edit(f"write {job.shown(path)}", draft.changes())


@writes
async def edit_file(job: Job) -> Edit:
    draft, path, arguments = Draft(job.workspace), job.path(job.arguments["file"]), job.arguments
    draft.substitute(path, arguments["old_text"], arguments["new_text"], bool(arguments.get("replace_all")))
    return Edit(f"edit {job.shown(path)}", draft.changes())


@writes
async def undo(job: Job) -> Edit:
    return journal.plan_undo(job.workspace, None if job.request.via == "dashboard" else job.request.caller)


@writes
@from_servers
async def _apply_action(job: Job, draft: Draft) -> str:
    place, number = await find_place(job), int(job.arguments["apply"])
    offers = await _offers(job, place)
    require_whole(job)
    if not 1 <= number <= len(offers):
        raise Invalid(f"there is no action {number}: this place has {count(len(offers), 'action')}")
    offer = offers[number - 1]
    spot, titles = job.caller.listed_actions
    if spot == _spot(place) and titles[number - 1 : number] not in ([], [offer.title]):
        raise Refused(f"action {number} is no longer `{titles[number - 1]}`; list the actions again")
    with offer.server.documents.holding([place.source.path]):
        await carry_out(offer, draft)
    return offer.title


async def _offers(job: Job, place: Place) -> list[Offer]:
    """The main server's first, and always in the same order, since a later call picks one by its number."""

    async def ask(assignment: Assignment) -> list[Offer] | DeckError:
        try:
            server = await job.server(assignment)
            async with standing_at(job, server, place, whole_project=True):
                results = await ask_parts(server, lambda part: list_offers(part, place))
        except DeckError as error:
            return error
        return [offer for result in results for offer in result]

    results = await asyncio.gather(*map(ask, await _main_and_linters(job, place.source.path)))
    errors = [result for result in results if isinstance(result, DeckError)]
    if len(errors) == len(results):
        raise errors[0]
    for error in errors:
        if not isinstance(error, Unsupported):
            job.answer.weaken(str(error))
    return [offer for result in results if isinstance(result, list) for offer in result]


def _spot(place: Place) -> tuple[str, int, int]:
    return place.source.path, place.line, place.index


async def _main_and_linters(job: Job, path: str) -> list[Assignment]:
    choice = await job.choice(path)
    assignments = [choice.main, *choice.linters] if choice.main else choice.linters
    if not assignments:
        raise job.refusal(choice)
    return assignments
