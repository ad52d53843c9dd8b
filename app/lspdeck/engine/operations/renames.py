"""Renaming a symbol, or a file, in every file that names it."""

import os
import re
from contextlib import suppress

from lspdeck.client.edits import apply_edits
from lspdeck.client.refactoring import ask_moves, ask_rename, respelling
from lspdeck.client.replies import Json
from lspdeck.client.server import Server
from lspdeck.engine.asking.places import find_place
from lspdeck.engine.asking.reach import ask_at, ask_everywhere, files_to_open
from lspdeck.engine.job import Job
from lspdeck.engine.languages.dialects import dialect_of, language_of
from lspdeck.engine.languages.exports import is_reexport, listed_in_all
from lspdeck.engine.operations.writing import from_servers, require_whole, writes
from lspdeck.engine.parts.territories import territory_of
from lspdeck.model.answer import Location
from lspdeck.model.errors import Failed, Invalid, Refused, Unsupported
from lspdeck.workspace.draft import Draft
from lspdeck.workspace.text import Place

_IDENTIFIER = re.compile(r"#?(?!\d)[\w$]+")


@writes
@from_servers
async def rename(job: Job, draft: Draft) -> str:
    new_name = job.arguments["new_name"]
    place = await find_place(job)
    # Some servers put in whatever they are given. Other languages rename headings and selectors too.
    is_code = bool(dialect_of(place.source.path).name)
    if not (_IDENTIFIER.fullmatch(new_name) if is_code else new_name.strip() and new_name.isprintable()):
        raise Invalid(f"{new_name!r} cannot be a name")
    origin = await _declaration(job, place)

    async def ask(server: Server, use: Place) -> tuple[Server, Json | None]:
        return server, await _ask_root(job, server, use, origin, new_name)

    own, *others = await ask_everywhere(job, origin, ask)
    require_whole(job)
    # The main server's edit comes last, as it may move the files that the others name.
    apply_edits(draft, [*others, own])
    if not draft.changes() and new_name != origin.word:
        raise Invalid(f"{own[0].id} finds nothing there that it can rename")
    job.renamed = origin.word, new_name
    return f"rename {origin.word} to {new_name}"


@writes
@from_servers
async def rename_file(job: Job, draft: Draft) -> str:
    old, new = _ends_of_move(job)
    Draft(job.workspace).move(old, new)  # What cannot be done is refused before any server starts.
    edits = [
        edit for sample in await _samples(job, old) for edit in await _import_edits(job, sample, old, new)
    ]
    apply_edits(draft, edits)
    draft.move(old, new)
    return f"move {job.shown(old)} to {job.shown(new)}"


async def _declaration(job: Job, place: Place) -> Place:
    """Asked at a use, TypeScript's servers only give an import an alias, and ty renames even `print`."""
    declared = []
    with suppress(Unsupported):
        declared = _places(job, await ask_at(job, "definition", place), place.word)
    if declared and not any(job.disk.feed.covers(each.source.path) for each in declared):
        where = job.shown(declared[0].source.path)
        raise Refused(f"{place.word} is declared in {where}, which is not one of the project's own files")
    return declared[0] if len(declared) == 1 else place


async def _ask_root(job: Job, server: Server, use: Place, origin: Place, new_name: str) -> Json | None:
    """The server's own edit, or one made from its references where that is known to fall short."""

    async def uses() -> list[Place]:
        return _places(job, await job.questions(server).locations("references", use), origin.word)

    if use is origin:
        edit = await ask_rename(server, origin, new_name)
    elif (edit := await _ask_sibling(job, server, use, origin, new_name)) is None:
        return respelling(server, [use, *await uses()], new_name)
    if edit and dialect_of(use.source.path).name == "python":
        found = await uses()
        if (entries := listed_in_all(found)) or any(map(is_reexport, found)):
            return respelling(server, found + entries, new_name)
    return edit


async def _ask_sibling(job: Job, server: Server, use: Place, origin: Place, new_name: str) -> Json | None:
    """None when the symbol is a library's to this server, which will then find its uses but not rename it."""
    with suppress(Failed), server.documents.holding([origin.source.path]):
        edit = await ask_rename(server, origin, new_name)
        trial = Draft(job.workspace)
        apply_edits(trial, [(server, edit)])
        if any(change.path == use.source.path for change in trial.changes()):
            return edit
    return None


def _places(job: Job, locations: list[Location], word: str) -> list[Place]:
    """Those where this very word stands, and not an alias of it."""
    sources = ((job.disk.read(found.path), found) for found in locations)
    places = (Place(source, found.line - 1, found.column - 1) for source, found in sources if source)
    return [
        place
        for place in dict.fromkeys(places)
        if place.line < len(place.source.lines) and place.word == word
    ]


def _ends_of_move(job: Job) -> tuple[str, str]:
    written, destination = job.arguments["file"], job.arguments["new_file"]
    old, new = job.path(written), job.path(destination)
    named = (os.path.join(folder, written.rstrip("/")) for folder in (job.request.cwd or "", job.workspace))
    if any(os.path.isabs(path) and os.path.islink(path) and os.path.realpath(path) == old for path in named):
        raise Invalid(f"{written} is a symbolic link; name its target, {job.shown(old)}, to move that")
    goes_inside = destination.endswith("/") and (os.path.isdir(new) or not os.path.isdir(old))
    return old, os.path.join(new, os.path.basename(old)) if goes_inside else new


def _imported_as(path: str) -> str:
    stem = os.path.splitext(os.path.basename(path))[0]
    return os.path.basename(os.path.dirname(path)) if stem in dialect_of(path).index_names else stem


async def _samples(job: Job, old: str) -> list[str]:
    """A file for each server to ask: those of what is moved, and of sibling roots that mention it."""
    moved = job.disk.feed.files_below(old) if os.path.isdir(old) else [old]
    samples = {(key.server, key.root): path for path in moved if (key := territory_of(job.facts, path))}
    languages = {language_of(path) for path in samples.values() if not dialect_of(path).is_data}
    territories = await job.parts.territories.of(job.facts, lambda key: key.language in languages)
    for key, paths in territories.items():
        if (key.server, key.root) not in samples and (
            found := await job.disk.mentioning(_imported_as(old), paths)
        ):
            samples[key.server, key.root] = found[0]
    return list(samples.values())


async def _import_edits(job: Job, sample: str, old: str, new: str) -> list[tuple[Server, Json | None]]:
    choice = await job.choice(sample)
    if choice.main is None:
        if choice.broken:
            raise job.refusal(choice)
        if not dialect_of(sample).is_data:
            job.answer.note(f"no imports were updated: {choice.refusal()}")
        return []
    server = await job.server(choice.main)
    territories = await job.parts.territories.of(job.facts, lambda key: key.server == server.id)
    name, loaded = _imported_as(old), job.parts.territories.get(sample)
    others = await files_to_open(
        job, server, territories, loaded, lambda paths: job.disk.mentioning(name, paths)
    )
    async with job.using(server, [*others, sample], whole_project=True):
        edits = [(part, await ask_moves(part, {old: new})) for part in server.parts]
    if all(edit is None for _, edit in edits) and not dialect_of(sample).is_data:
        job.answer.note(f"no imports were updated: {server.id} does not offer that for {job.shown(old)}")
    return edits
