"""Three agents in one project, with all that they start."""

from collections.abc import Iterator

from scripts.bench.deck import Deck
from scripts.bench.peers import Serena
from scripts.bench.plan import Plan
from scripts.bench.processes import MEGABYTE, living_in, wait_until_quiet
from scripts.bench.sheet import Sheet, holding
from scripts.bench.survey import calls_in
from scripts.bench.verdict import Verdict, scaled

TITLE = "Memory of three agents"
_AGENTS = 3
_WORK = "with their servers"


def measure(plan: Plan, sheet: Sheet) -> None:
    for project in plan.projects:
        call = calls_in(project)[0]
        for kind in (Deck, Serena) if Serena in plan.peers else (Deck,):
            with kind(project) as contender:
                series = sheet.series(project.name, _WORK, kind.NAME, "MB")
                for _ in range(_AGENTS):
                    # Each launch is one more MCP server, and the earlier ones stay.
                    contender.launch()
                    if not holding(*call.callers)(answer := contender.references(call)):
                        series.wrong.append(answer)
                wait_until_quiet()
                # The proportional size counts a page that processes share once.
                series.samples.append(
                    sum(one.memory_full_info().pss for one in living_in(contender.home)) / MEGABYTE
                )


def judge(sheet: Sheet) -> Iterator[Verdict]:
    for project in sheet.cells:
        limit = scaled(sheet.median(project, _WORK, Serena.NAME), 1 / 2)
        yield Verdict(TITLE, project, sheet.median(project, _WORK, Deck.NAME), limit, "serena / 2", "MB")
