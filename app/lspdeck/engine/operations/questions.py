"""The operations that ask about a place, a file or a name."""

from lspdeck.client.server import Server
from lspdeck.engine.asking.places import find_place, require_line
from lspdeck.engine.asking.reach import ask_at, ask_everywhere, ask_parts, standing_at
from lspdeck.engine.asking.symbols import outline, search_workspace
from lspdeck.engine.asking.targets import parse_range
from lspdeck.engine.job import Job, Outdated
from lspdeck.engine.operations.diagnostics import check_into_answer
from lspdeck.model.answer import Location
from lspdeck.model.errors import DeckError, Invalid
from lspdeck.workspace.text import Place


async def nearby(job: Job) -> None:
    """The operations whose answer follows from the file and what it imports."""
    clock = job.disk.clock
    place = await find_place(job)
    _answer_with(job, await ask_at(job, job.request.operation, place), clock)


async def everywhere(job: Job) -> None:
    """The operations whose answer may lie in any file."""

    async def ask(server: Server, place: Place) -> list[Location]:
        return await job.questions(server).locations(job.request.operation, place)

    clock = job.disk.clock
    results = await ask_everywhere(job, await find_place(job), ask)
    found = [location for result in results for location in result]
    _answer_with(job, sorted(found, key=lambda hit: (hit.path, hit.line, hit.column)), clock)


async def hover(job: Job) -> None:
    place = await find_place(job)
    server = await job.server_for(place.source.path)
    async with standing_at(job, server, place):
        texts = await ask_parts(server, lambda part: job.questions(part).hover(place))
    job.answer.text = "\n\n".join(dict.fromkeys(filter(None, texts)))


async def selection(job: Job) -> None:
    place = await find_place(job)
    server = await job.server_for(place.source.path)
    async with standing_at(job, server, place):
        results = await ask_parts(server, lambda part: job.questions(part).selection(place))
    job.answer.ranges = max(results, key=len)


async def symbols(job: Job) -> None:
    clock = job.disk.clock
    job.answer.symbols = await outline(job, job.source(job.path(job.arguments["file"])))
    _require_unchanged(job, job.files, clock)


async def folding(job: Job) -> None:
    source = job.source(job.path(job.arguments["file"]))
    server = await job.server_for(source.path)
    async with standing_at(job, server, Place(source, 0, 0)):
        job.answer.ranges = max(
            await ask_parts(server, lambda part: job.questions(part).folding(source)), key=len
        )


async def search(job: Job) -> None:
    if not (query := job.arguments["query"].strip()):
        raise Invalid("the query is empty")
    clock = job.disk.clock
    job.answer.symbols = await search_workspace(job, query)
    _require_unchanged(job, {hit.path for hit in job.answer.symbols}, clock)


async def context(job: Job) -> None:
    clock, answer = job.disk.clock, job.answer
    file, first, last = parse_range(job.arguments["range"])
    source = job.source(job.path(file))
    require_line(job, source, first)
    lines = source.lines[: -1 if source.lines[-1] == "" else None][first - 1 : last]
    width = len(str(first + len(lines) - 1))
    answer.text = "\n".join(f"{number:>{width}}  {line}" for number, line in enumerate(lines, first))
    try:
        found = await outline(job, source)
        answer.symbols = [symbol for symbol in found if symbol.line <= last and symbol.end_line >= first]
        await check_into_answer(job, [source.path])
    except DeckError as error:
        answer.weaken(str(error))
    answer.diagnostics = [found for found in answer.diagnostics or () if first <= found.line <= last]
    _require_unchanged(job, job.files, clock)


def _answer_with(job: Job, locations: list[Location], clock: int) -> None:
    _require_unchanged(job, job.files | {location.path for location in locations}, clock)
    # Vue's server also leads to the helpers of the code that it generates for a template.
    written = (hit for hit in locations if "/@vue/language-core/" not in hit.path)
    job.answer.locations = list({(hit.path, hit.line, hit.column): hit for hit in written}.values())


def _require_unchanged(job: Job, paths: set[str], clock: int) -> None:
    """The server's positions were read against the disk, which is right only if both had the same text."""
    job.disk.drain_if_cheap()
    changed = job.disk.changed_since(clock)
    if changed is None or changed & paths:
        raise Outdated("the files keep changing")
