"""Asking about a place: of its own server, and for project-wide questions of everyone who may know more."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager, suppress
from typing import TypeVar

from lspdeck.client.server import Server
from lspdeck.engine.job import Job, Outdated
from lspdeck.engine.languages.dialects import language_of
from lspdeck.engine.languages.scopes import searches_open_files
from lspdeck.engine.parts.territories import Territory
from lspdeck.model.answer import Location
from lspdeck.model.errors import DeckError, Unfinished, Unsupported
from lspdeck.present.words import count
from lspdeck.workspace.text import Place, find_word

Result = TypeVar("Result")
Ask = Callable[[Server, Place], Awaitable[Result]]

_MOST_EXTRA_FILES = 500


@asynccontextmanager
async def standing_at(
    job: Job, server: Server, place: Place, others: Iterable[str] = (), whole_project: bool = False
) -> AsyncIterator[None]:
    """The server is ready, and has the very text that the place was found in."""
    path = place.source.path
    async with job.using(server, [*others, path], whole_project) as sources:
        if sources.get(path) != place.source:
            raise Outdated(f"{job.shown(path)} keeps changing")
        yield


async def ask_parts(server: Server, ask: Callable[[Server], Awaitable[Result]]) -> list[Result]:
    """The results of the server and its companion, of which one must support the question."""
    results, lack = [], None
    for part in server.parts:
        try:
            results.append(await ask(part))
        except Unsupported as unsupported:
            lack = unsupported
    if lack and not results:
        raise lack
    return results


async def ask_at(job: Job, operation: str, place: Place) -> list[Location]:
    """A question that the file's own server can answer alone."""
    server = await job.server_for(place.source.path)
    async with standing_at(job, server, place):
        results = await ask_parts(server, lambda part: job.questions(part).locations(operation, place))
    return [location for result in results for location in result]


async def ask_everywhere(job: Job, place: Place, ask: Ask[Result]) -> list[Result]:
    """The results from the place's own server, then from each sibling root that uses the same symbol.

    Whatever could not be asked weakens the job's answer.
    """
    path = place.source.path
    language = language_of(path)
    # The files are sorted while the server starts.
    if main := (await job.choice(path)).main:
        job.begin(main)
    territories = await job.parts.territories.of(job.facts, lambda key: key.language == language)
    server = await job.server_for(path)
    results = await _ask_project(job, server, place, ask, territories)

    siblings: dict[tuple[str | None, str | None], list[str]] = {}
    for key, paths in territories.items():
        if not _is_served_by(key, server) and place.word:
            siblings.setdefault((key.server, key.root), []).extend(
                await job.disk.mentioning(place.word, paths)
            )
    for (_, root), users in siblings.items():
        try:
            if users and (use := await _find_use(job, place, users)):
                results += await _ask_project(job, await job.server_for(users[0]), use, ask, territories)
        except Outdated:
            raise
        except DeckError as error:
            where = job.shown(root or users[0])
            job.answer.weaken(f"{place.word} also occurs in {where}, which could not be searched: {error}")
    if job.disk.feed.truncated:
        job.answer.weaken(job.disk.feed.truncated)
    return results


async def files_to_open(
    job: Job,
    server: Server,
    territories: dict[Territory, set[str]],
    loaded: Territory | None,
    containing: Callable[[set[str]], Awaitable[list[str]]],
) -> list[str]:
    """What the server must have open to search all its files: one of each project, strays and new ones."""
    needed = await containing(server.newcomers) if server.spec.project_scope else []
    for key, paths in territories.items():
        if _is_served_by(key, server) and (key != loaded or key.project is None):
            found = await containing(paths)
            needed += found[:1] if key.project else found
    if (surplus := len(needed) - _MOST_EXTRA_FILES) > 0:
        job.answer.weaken(
            f"{count(surplus, 'file')} that the project's settings leave out were not searched, "
            f"such as {job.shown(needed[-1])}"
        )
    return needed[:_MOST_EXTRA_FILES]


async def index_by_opening(job: Job, server: Server, opened: Iterable[str]) -> None:
    """Have a server that indexes what is open, in its own time, finish with these and the changed files."""
    if not (server.spec.opens_changed_files and server.documents.habits.rechecks_each_change):
        return
    changed = set(server.unindexed)
    with server.documents.holding([*opened, *changed]) as sources:
        for path in sources:
            with suppress(Unfinished):
                await server.checker.check(path)
    server.unindexed -= changed


async def _ask_project(
    job: Job, server: Server, place: Place, ask: Ask[Result], territories: dict[Territory, set[str]]
) -> list[Result]:
    if limit := server.spec.search_limit:
        its_files = (
            path for key, paths in territories.items() if _is_served_by(key, server) for path in paths
        )
        if (holding := len(await job.disk.mentioning(place.word, its_files))) > limit:
            job.answer.weaken(
                f"{server.id} searches only {limit} of the {holding} files that hold {place.word}"
            )
    own = job.parts.territories.get(place.source.path)
    others = await files_to_open(
        job, server, territories, own, lambda paths: job.disk.mentioning(place.word, paths)
    )
    async with standing_at(job, server, place, others, whole_project=True):
        await index_by_opening(job, server, others)
        results = await ask_parts(server, lambda part: ask(part, place))
    if not searches_open_files(server.spec):
        for path in others:
            territory = job.parts.territories.get(path)
            is_stray = territory is not None and territory.project is None and path != place.source.path
            if is_stray and (use := await _find_use(job, place, [path])):
                async with standing_at(job, server, use, others):
                    results.append(await ask(server, use))
    return results


async def _find_use(job: Job, place: Place, paths: list[str]) -> Place | None:
    """A place in these files that leads to the same definition."""
    own = await ask_at(job, "definition", place)
    wanted = {(found.path, found.line) for found in own} | {(place.source.path, place.line + 1)}
    for source in filter(None, map(job.disk.read, paths)):
        for line, text in enumerate(source.lines):
            index = find_word(text, place.word)
            while index is not None:
                use = Place(source, line, index)
                if (source.path, line + 1) in wanted:
                    return use
                if any((found.path, found.line) in wanted for found in await ask_at(job, "definition", use)):
                    return use
                index = find_word(text, place.word, index + 1)
    return None


def _is_served_by(key: Territory, server: Server) -> bool:
    return (key.server, key.root) == (server.id, server.launch.root)
