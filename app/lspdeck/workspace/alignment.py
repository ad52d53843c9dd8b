"""Which lines of two versions of a file correspond."""

from difflib import Match, SequenceMatcher


class Alignment(SequenceMatcher[str]):
    """difflib's own search is quadratic: it takes half a minute over a rename on 10,000 lines."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        super().__init__(None, old, new)
        self._versions = old, new

    def get_matching_blocks(self) -> list[Match]:
        # Loaded late: a host that is only asked questions never compares.
        from rapidfuzz.distance import Indel

        old, new = self._versions
        # A line that only one version has can match nothing, and most of what differs is of that kind.
        shared = {line: number for number, line in enumerate(set(old) & set(new))}
        old_rows, new_rows = ([row for row, line in enumerate(one) if line in shared] for one in (old, new))
        steps = Indel.editops([shared[old[row]] for row in old_rows], [shared[new[row]] for row in new_rows])
        blocks: list[Match] = []
        for run in steps.as_matching_blocks():
            for a, b in zip(
                old_rows[run.a : run.a + run.size], new_rows[run.b : run.b + run.size], strict=True
            ):
                last = blocks[-1] if blocks else None
                if last and (last.a + last.size, last.b + last.size) == (a, b):
                    blocks[-1] = Match(last.a, last.b, last.size + 1)
                else:
                    blocks.append(Match(a, b, 1))
        return [*blocks, Match(len(old), len(new), 0)]
