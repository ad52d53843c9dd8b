"""A section's figures, which count only where the answer was right."""

import json
import math
import os
import statistics
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from datetime import date
from pathlib import Path
from typing import Any, Self, TypeVar

from scripts.bench.channel import NoAnswer

Check = Callable[[str], bool]
Turn = TypeVar("Turn")


def holding(*parts: str) -> Check:
    return lambda answer: all(part in answer for part in parts)


def in_turn(takers: Sequence[Turn], number: int) -> Iterator[Turn]:
    """Everyone once, led by someone else in each round."""
    return (takers[(number + step) % len(takers)] for step in range(len(takers)))


@dataclass
class Series:
    unit: str = "ms"
    samples: list[float] = field(default_factory=list)
    wrong: list[str] = field(default_factory=list)
    """The start of each wrong answer."""

    @property
    def is_right(self) -> bool:
        return bool(self.samples) and not self.wrong

    @property
    def median(self) -> float:
        return statistics.median(self.samples)

    @property
    def p95(self) -> float:
        return sorted(self.samples)[math.ceil(0.95 * len(self.samples)) - 1]


@dataclass
class Sheet:
    cells: dict[str, dict[str, dict[str, Series]]] = field(default_factory=dict)
    """By subject, such as a project; then by what was measured; then by who was."""
    day: str = field(default_factory=lambda: date.today().isoformat())
    load: float = field(default_factory=lambda: os.getloadavg()[0])

    def counting(self, number: int) -> "Sheet":
        """The sheet for a round. One with a negative number only warms up, so only its faults count."""
        return self if number >= 0 else _Warming(self.cells)

    def series(self, subject: str, work: str, who: str, unit: str = "ms") -> Series:
        return self.cells.setdefault(subject, {}).setdefault(work, {}).setdefault(who, Series(unit))

    def record(self, subject: str, work: str, who: str, value: float, unit: str) -> None:
        self.series(subject, work, who, unit).samples.append(value)

    def time(self, subject: str, work: str, who: str, action: Callable[[], Any], check: Check) -> str | None:
        """Returns the answer if it was right."""
        began = time.perf_counter()
        try:
            answer = action()
        except NoAnswer as error:
            self._refuse(subject, work, who, str(error))
            return None
        taken = (time.perf_counter() - began) * 1000
        if isinstance(answer, Timed):
            taken, answer = answer.milliseconds, answer.text
        if not check(text := str(answer)):
            self._refuse(subject, work, who, text)
            return None
        self.record(subject, work, who, taken, "ms")
        return text

    def _refuse(self, subject: str, work: str, who: str, answer: str) -> None:
        wrong = self.series(subject, work, who).wrong
        if not wrong:
            print(f"  wrong: {subject}, {work}, {who}: {answer[:200]!r}", file=sys.stderr)
        wrong.append(answer[:2000])

    def median(self, subject: str, work: str, who: str) -> float | None:
        """None unless it was measured, and right every time."""
        series = self.cells.get(subject, {}).get(work, {}).get(who)
        return series.median if series and series.is_right else None

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(asdict(self), indent=1))

    @classmethod
    def load_from(cls, path: Path) -> Self:
        saved = json.loads(path.read_text())
        for works in saved["cells"].values():
            for row in works.values():
                row.update({who: Series(**series) for who, series in row.items()})
        return cls(**saved)


class _Warming(Sheet):
    def record(self, subject: str, work: str, who: str, value: float, unit: str) -> None:
        pass


@dataclass
class Timed:
    """The answer of a caller that ran the clock in its own process."""

    milliseconds: float
    text: str
