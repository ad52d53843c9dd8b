"""A file's outline, and symbols across the workspace."""

from collections import defaultdict
from functools import partial
from itertools import chain

from lspdeck.engine.asking.reach import ask_parts, files_to_open, index_by_opening
from lspdeck.engine.asking.targets import name_parts
from lspdeck.engine.job import Job
from lspdeck.engine.languages.dialects import dialect_of
from lspdeck.engine.parts.territories import Territory
from lspdeck.engine.turns import in_turns, together
from lspdeck.model.answer import Symbol
from lspdeck.model.errors import DeckError, Unavailable
from lspdeck.routing.choice import choose
from lspdeck.workspace.text import Source


async def outline(job: Job, source: Source) -> list[Symbol]:
    server = await job.server_for(source.path)
    async with job.using(server, [source.path]):
        outlines = await ask_parts(server, lambda part: job.questions(part).outline(source))
    return [symbol for found in outlines for symbol in found]


async def search_workspace(job: Job, query: str, is_whole_name: bool = False) -> list[Symbol]:
    """The hits of every server that has code here, the closest names first."""
    territories = await job.parts.territories.of(job.facts, lambda _: True)
    code = [key for key, paths in territories.items() if not dialect_of(next(iter(paths))).is_data]
    by_server: dict[tuple[str, str | None], list[set[str]]] = defaultdict(list)
    for key in sorted(code or territories, key=lambda key: key.project is None):
        by_server[key.server or key.language, key.root].append(territories[key])
    if is_whole_name and len(by_server) > 1:
        by_server = {
            key: groups for key, groups in by_server.items() if await _may_hold(job, query, key, groups)
        }
        if not by_server:
            return []
    samples = [next(chain(*groups), "") for groups in by_server.values()]
    results = await together(_search_one(job, query, territories, sample) for sample in samples)
    errors = [result for result in results if isinstance(result, DeckError)]
    if len(errors) == len(results):
        raise errors[0] if errors else Unavailable("the workspace has no source files of a known type")

    hits: dict[tuple[str, int, int], Symbol] = {}
    for groups, result in zip(by_server.values(), results, strict=True):
        if isinstance(result, list):
            hits |= {(hit.path, hit.line, hit.column): hit for hit in result}
        elif missed := await _containing(job, query, set[str]().union(*groups)):
            job.answer.weaken(f"files such as {job.shown(missed[0])} were not searched: {result}")
    return sorted(hits.values(), key=lambda hit: (_distance(hit, query), hit.path, hit.line))


async def _may_hold(job: Job, name: str, key: tuple[str, str | None], groups: list[set[str]]) -> bool:
    """A server that is at hand is simply asked. No other is started, or waited for, without a reason."""
    slot = job.parts.pool.slots.get((key[0], key[1] or ""))
    if slot and slot.state == "ready" and slot.server and slot.server.is_untroubled:
        return True
    return bool(await job.disk.mentioning(name, chain(*groups)))


async def _search_one(
    job: Job, query: str, territories: dict[Territory, set[str]], sample: str
) -> list[Symbol] | DeckError:
    choice = choose(job.facts, sample)
    if choice.main is None:
        return job.refusal(choice)
    try:
        server = await job.server(choice.main)
        # Some servers load a project, or index it, only once one of its files is open.
        loaded = job.parts.territories.get(sample)
        others = await files_to_open(job, server, territories, loaded, partial(_containing, job, query))
        async with job.using(server, [sample, *others], whole_project=True):
            await index_by_opening(job, server, others)
            results = await ask_parts(server, lambda part: job.questions(part).search(query))
    except DeckError as error:
        return error
    return [hit for result in results for hit in result]


async def _containing(job: Job, query: str, paths: set[str]) -> list[str]:
    wanted = query.encode(errors="replace").lower()
    return [
        path
        async for path in in_turns(sorted(paths))
        if (source := job.disk.read(path)) and wanted in source.data.lower()
    ]


def _distance(hit: Symbol, query: str) -> int:
    name, lowered = name_parts(hit.name)[-1], query.lower()
    likeness = (
        name == query,
        name.lower() == lowered,
        name.lower().startswith(lowered),
        lowered in name.lower(),
    )
    return likeness.count(False)
