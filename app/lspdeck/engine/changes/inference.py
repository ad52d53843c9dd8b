"""Asking a server what it infers from a function's body, before and after the edits."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from typing import NamedTuple

from lspdeck.client.server import Server
from lspdeck.engine.job import Job
from lspdeck.engine.languages.surface import Probe, Statement, split_at_parameters
from lspdeck.engine.turns import together
from lspdeck.model.errors import DeckError
from lspdeck.routing.choice import choose
from lspdeck.workspace.text import WORD, Place, Source, find_word

# Past this, asking costs as much as checking the files that it might spare.
_MOST_PROBES = 150
_SHARE_OF_TIME = 0.5
_CODE_BLOCK = re.compile(r"```\w*\n(.*?)```", re.DOTALL)
_ABRIDGED = re.compile(r"\.\.\. \d+ more|omitted|\{ \.\.\.|…")


class Doubt(NamedTuple):
    """Two versions of a function whose body shows from outside, equal when only its callees changed."""

    path: str
    old: Statement
    new: Statement


Unchanged = dict[str, frozenset[str]]
"""The probed names whose types read as they did before, with the words of those types."""
Infer = Callable[[list[Doubt]], Awaitable[list[Unchanged]]]
_Types = dict[str, set[str | None]]


async def compare_inferred(job: Job, earlier: Mapping[str, Source], doubts: list[Doubt]) -> list[Unchanged]:
    """Whatever cannot be asked, or not in time, counts as changed."""
    unchanged: dict[Doubt, Unchanged] = {}
    by_server = defaultdict(list)
    for doubt in doubts if sum(len(doubt.new.probes) for doubt in doubts) <= _MOST_PROBES else ():
        if main := choose(job.facts, doubt.path).main:
            by_server[main.spec.id, main.root].append((main, doubt))
    for group in by_server.values():
        with suppress(DeckError, TimeoutError):
            async with asyncio.timeout(job.seconds_left * _SHARE_OF_TIME):
                server = await job.server(group[0][0])
                unchanged |= await _compare(job, server, earlier, [doubt for _, doubt in group])
    return [unchanged.get(doubt, {}) for doubt in doubts]


async def _compare(
    job: Job, server: Server, earlier: Mapping[str, Source], doubts: list[Doubt]
) -> dict[Doubt, Unchanged]:
    paths, typed = {doubt.path for doubt in doubts}, server.parts[0]
    async with job.replaying(server, paths, earlier) as sources:
        before = await together(_types(job, typed, sources.get(one.path), one.old.probes) for one in doubts)
    async with job.using(server, paths) as sources:
        now = await together(_types(job, typed, sources.get(one.path), one.new.probes) for one in doubts)
    return {
        doubt: {
            name: frozenset(WORD.findall(" ".join(filter(None, types))))
            for name, types in new.items()
            if types == old.get(name) and None not in types
        }
        for doubt, old, new in zip(doubts, before, now, strict=True)
    }


async def _types(job: Job, server: Server, source: Source | None, probes: tuple[Probe, ...]) -> _Types:
    """A line that stands more than once in the file is asked about at each place."""
    types: _Types = defaultdict(set)
    for probe in probes:
        lines = [
            row for row, text in enumerate(source.lines if source else ()) if text.rstrip() == probe.line
        ]
        start = probe.line.find(f".{probe.name}") + 1 if probe.is_attribute else 0
        if source is None or not lines or (index := find_word(probe.line, probe.name, start)) is None:
            types[probe.name].add(None)
            continue
        for line in lines:
            types[probe.name].add(
                _type_in(await job.questions(server).hover(Place(source, line, index)), probe)
            )
    return types


def _type_in(hover: str, probe: Probe) -> str | None:
    """An attribute's type or a function's result; None when the hover does not show all of it."""
    code = _CODE_BLOCK.search(hover)
    if code is None or _ABRIDGED.search(code[1]):
        return None
    text = " ".join(code[1].split())
    return text if probe.is_attribute else split_at_parameters(text, max(text.find(probe.name), 0))[2] or None
