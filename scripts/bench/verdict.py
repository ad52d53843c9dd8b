"""A figure held against its target."""

from dataclasses import dataclass


@dataclass
class Verdict:
    work: str
    subject: str
    ours: float | None
    """None when an answer was wrong."""
    limit: float | None
    """None when what the limit rests on was left out, or was never right."""
    rule: str
    unit: str = "ms"

    @property
    def outcome(self) -> str:
        if self.ours is None:
            return "missed: wrong or partial"
        if self.limit is None:
            return "no basis"
        return "met" if self.ours <= self.limit else "missed"


def scaled(basis: float | None, factor: float, plus: float = 0) -> float | None:
    return None if basis is None else basis * factor + plus


def beside(peer: str, theirs: float | None, ours: float | None) -> str:
    """For a row whose ratio to a peer yields to its allowance over the floor."""
    return f" ({peer} takes {theirs / ours:.1f}×)" if theirs and ours else ""


def fastest(times: dict[str, float | None]) -> tuple[str, float | None]:
    """Of those that were right."""
    right = {name: time for name, time in times.items() if time is not None}
    return min(right.items(), key=lambda pair: pair[1], default=("a right peer", None))


def mean(*values: float | None) -> float | None:
    known = [value for value in values if value is not None]
    return sum(known) / len(known) if len(known) == len(values) else None
