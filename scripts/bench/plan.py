"""What a run covers."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from scripts.bench.contender import Contender
from scripts.bench.deck import Deck
from scripts.bench.floor import Floor
from scripts.bench.projects import Project


@dataclass(frozen=True)
class Plan:
    projects: list[Project]
    peers: list[type[Contender]]
    effort: float

    def rounds(self, usual: int) -> range:
        return range(max(1, round(usual * self.effort)))

    def contenders(self, *offering: str) -> list[type[Contender]]:
        kinds: list[type[Contender]] = [Deck, Floor, *self.peers]
        return [kind for kind in kinds if set(offering) & set(kind.OFFERS)]


@contextmanager
def launched(kinds: list[type[Contender]], project: Project) -> Iterator[list[Contender]]:
    with ExitStack() as stack:
        contenders = [stack.enter_context(kind(project)) for kind in kinds]
        for contender in contenders:
            contender.launch()
        yield contenders
