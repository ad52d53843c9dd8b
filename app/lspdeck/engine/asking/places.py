"""From a target to the place that it means. An ambiguous name gets its candidates, never a guess."""

import os

from lspdeck.engine.asking.reach import ask_at
from lspdeck.engine.asking.symbols import outline, search_workspace
from lspdeck.engine.asking.targets import AtColumn, AtWord, Named, name_parts, parse_target
from lspdeck.engine.job import Job
from lspdeck.model.answer import Symbol
from lspdeck.model.errors import DeckError, Invalid, Unfinished
from lspdeck.workspace.text import Place, Source, find_word, from_units, to_units

# Past this many, the candidates are surely not all one symbol.
_MOST_TO_COMPARE = 30


async def find_place(job: Job) -> Place:
    target = parse_target(job.arguments["target"])
    if isinstance(target, Named):
        return await _find_named(job, target)
    source = job.source(job.path(target.file))
    require_line(job, source, target.line + 1)
    return Place(source, target.line, _index(job, source, target))


def require_line(job: Job, source: Source, line: int) -> None:
    count = max(len(source.lines) - (source.lines[-1] == ""), 1)
    if line > count:
        raise Invalid(f"line {line} is past the end of {job.shown(source.path)}, whose last line is {count}")


def _index(job: Job, source: Source, target: AtColumn | AtWord) -> int:
    text, where = source.lines[target.line], f"line {target.line + 1} of {job.shown(source.path)}"
    if isinstance(target, AtWord):
        if (index := find_word(text, target.word)) is None:
            raise Invalid(f"{target.word} does not stand on {where}, which reads: {text.strip()[:200]}")
        return index + len(target.word) - len(name_parts(target.word)[-1]) if "." in target.word else index
    if target.offset > to_units(text, len(text), target.encoding):
        raise Invalid(f"the column is past the end of {where}, which has {len(text)} characters")
    return from_units(text, target.offset, target.encoding)


async def _find_named(job: Job, target: Named) -> Place:
    wanted = name_parts(target.name)
    if target.file:
        candidates = _named(await outline(job, job.source(job.path(target.file))), wanted)
    elif os.path.isfile(job.path(target.name)) and "." in target.name:
        raise Invalid(f"{target.name} is a file; name a place in it, as FILE:LINE:COL or FILE::NAME")
    else:
        candidates = await _search(job, wanted)
    if not candidates:
        if job.answer.outcome != "complete":
            raise Unfinished(f"{target.name} was not found, but the search was not complete")
        raise Invalid(f"no symbol is named {target.name} in {target.file or 'the workspace'}")
    if 1 < len(candidates) <= _MOST_TO_COMPARE:
        candidates = await _distinct(job, candidates)
    if len(candidates) > 1:
        job.answer.symbols = candidates
        raise Invalid(f"{target.name} is ambiguous; choose one of these as FILE:LINE:COL")
    return _place(job, candidates[0])


async def _search(job: Job, wanted: list[str]) -> list[Symbol]:
    hits = [
        hit
        for hit in await search_workspace(job, wanted[-1], is_whole_name=True)
        if name_parts(hit.name)[-1] == wanted[-1]
    ]
    hits = [hit for hit in hits if not job.disk.feed.is_ignored(hit.path)] or hits
    if len(wanted) == 1:
        return hits
    # Servers name a hit's container in different ways or not at all, while outlines agree.
    found = []
    for path in dict.fromkeys(hit.path for hit in hits):
        module = os.path.splitext(job.shown(path))[0].split("/")
        symbols = await outline(job, job.source(path))
        found += _named(symbols, wanted, module) or _named(symbols, wanted, module[:-1])
    return found


def _named(symbols: list[Symbol], wanted: list[str], outer: list[str] | None = None) -> list[Symbol]:
    """The symbols of an outline with exactly this qualified name, or else with one that ends so."""
    exact, ending, nesting = [], [], list[list[str]]()
    for symbol in symbols:
        nesting[symbol.depth :] = [name_parts(symbol.name)]
        own = [part for parts in nesting for part in parts]
        if symbol.name.startswith("impl") and " " in symbol.name:
            continue
        if own == wanted:
            exact.append(symbol)
        elif [*(outer or ()), *own][-len(wanted) :] == wanted:
            ending.append(symbol)
    return exact or ending


async def _distinct(job: Job, candidates: list[Symbol]) -> list[Symbol]:
    """One for each symbol: overloads, re-exports, and a declaration with its definition lead to one place."""
    groups: list[tuple[Symbol, set[tuple[str, int]]]] = []
    for candidate in candidates:
        try:
            definitions = await ask_at(job, "definition", _place(job, candidate))
        except DeckError:
            definitions = []
        defined_at = {(found.path, found.line) for found in definitions}
        places = defined_at | {(candidate.path, candidate.line)}
        same = [group for group in groups if group[1] & places]
        groups = [group for group in groups if group not in same]
        chosen = same[0][0] if same and (candidate.path, candidate.line) not in defined_at else candidate
        groups.append((chosen, places.union(*(group[1] for group in same))))
    return [symbol for symbol, _ in groups]


def _place(job: Job, symbol: Symbol) -> Place:
    source = job.source(symbol.path)
    return Place(source, min(symbol.line, len(source.lines)) - 1, symbol.column - 1)
