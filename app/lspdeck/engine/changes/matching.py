"""Telling new diagnostics from old ones that an edit only moved."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable

from lspdeck.engine.changes.history import Revision
from lspdeck.model.answer import Diagnostic
from lspdeck.workspace.alignment import Alignment

_LINE_IN_MESSAGE = re.compile(r"(line |:)\d+")
_MOST_PAIRS = 40_000


def compare(
    before: list[Diagnostic], now: list[Diagnostic], old_lines: list[str], new_lines: list[str]
) -> tuple[list[Diagnostic], list[Diagnostic]]:
    """The diagnostics that are new, and the earlier ones that are gone."""
    if not before or not now:
        return now, before
    old_spots, new_spots = _align(old_lines, new_lines)
    old_texts, new_texts = (dict(enumerate(map(str.strip, lines))) for lines in (old_lines, new_lines))
    # The same text in the same place; then wherever it was moved; then in a stretch that was rewritten.
    for old_key, new_key in (
        (
            lambda line: (old_spots.get(line), old_texts.get(line)),
            lambda line: (new_spots.get(line), new_texts.get(line)),
        ),
        (old_texts.get, new_texts.get),
        (old_spots.get, new_spots.get),
    ):
        now, before = _unmatched(before, now, old_key, new_key)
    return now, before


def find_moves(edits: Collection[Revision]) -> dict[str, str]:
    """For each new file that has most of its lines from a deleted one, that one's path."""
    deleted = {edit.path: set(edit.before.lines) for edit in edits if edit.before and not edit.now}
    created = {edit.path: set(edit.now.lines) for edit in edits if edit.now and not edit.before}
    if len(deleted) * len(created) > _MOST_PAIRS:
        return {}
    moves = {}
    for path, lines in created.items():
        likeness = {old: len(lines & others) / len(lines | others) for old, others in deleted.items()}
        if likeness and likeness[best := max(likeness, key=likeness.__getitem__)] > 0.5:
            moves[path] = best
            del deleted[best]
    return moves


def _unmatched(
    before: list[Diagnostic],
    now: list[Diagnostic],
    old_spot: Callable[[int], Hashable],
    new_spot: Callable[[int], Hashable],
) -> tuple[list[Diagnostic], list[Diagnostic]]:
    waiting = defaultdict(list)
    for old in before:
        waiting[_gist(old), old_spot(old.line - 1)].append(old)
    new = []
    for found in now:
        spot = new_spot(found.line - 1)
        if spot is not None and (same := waiting.get((_gist(found), spot))):
            same.pop()
        else:
            new.append(found)
    return new, [old for group in waiting.values() for old in group]


def _align(old: list[str], new: list[str]) -> tuple[dict[int, Hashable], dict[int, Hashable]]:
    """For the lines of each version, a label that is equal where they correspond."""
    old_spots: dict[int, Hashable] = {}
    new_spots: dict[int, Hashable] = {}
    for number, (tag, a, b, c, d) in enumerate(Alignment(old, new).get_opcodes()):
        for spots, start, end in ((old_spots, a, b), (new_spots, c, d)):
            spots.update(
                {line: (number, line - start if tag == "equal" else None) for line in range(start, end)}
            )
    return old_spots, new_spots


def _gist(found: Diagnostic) -> Hashable:
    return found.severity, found.code, _LINE_IN_MESSAGE.sub(r"\1", found.message)
