"""From launch to the first references answer, which counts only if it is complete."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from scripts.bench.contender import Contender
from scripts.bench.peers import PEERS
from scripts.bench.places import Call
from scripts.bench.plan import Plan
from scripts.bench.sheet import Sheet, holding, in_turn
from scripts.bench.survey import calls_in
from scripts.bench.verdict import Verdict, fastest, scaled

TITLE = "Launch to complete references"
WORK = "first references"


def measure(plan: Plan, sheet: Sheet) -> None:
    for project in plan.projects:
        calls = calls_in(project)
        for number in plan.rounds(3):
            call = calls[number % len(calls)]
            for kind in in_turn(plan.contenders("references"), number):
                with kind(project) as contender:
                    ask = partial(_first_answer, contender, call)
                    sheet.time(project.name, WORK, kind.NAME, ask, holding(*call.callers))


def judge(sheet: Sheet) -> Iterator[Verdict]:
    for project in sheet.cells:
        peer, basis = fastest({name: sheet.median(project, WORK, name) for name in PEERS})
        yield Verdict(
            TITLE, project, sheet.median(project, WORK, "lspdeck"), scaled(basis, 1 / 2), f"{peer} / 2"
        )


def _first_answer(contender: Contender, call: Call) -> Any:
    contender.launch()
    return contender.references(call)
