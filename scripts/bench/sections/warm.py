"""Questions to warm servers, and the size of a references answer."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from scripts.bench.channel import NoAnswer
from scripts.bench.contender import Contender
from scripts.bench.floor import Floor
from scripts.bench.peers import PEERS
from scripts.bench.places import Call
from scripts.bench.plan import Plan, launched
from scripts.bench.processes import wait_until_quiet
from scripts.bench.sheet import Sheet, holding, in_turn
from scripts.bench.survey import calls_in
from scripts.bench.verdict import Verdict, beside, scaled

TITLE = "Warm questions over MCP"
QUESTIONS = ("definition", "hover", "symbols", "references")
_TEXT = "text of references"


def measure(plan: Plan, sheet: Sheet) -> None:
    for project in plan.projects:
        calls = calls_in(project)
        # cli-lsp-client has no MCP server; its hover is among the whole processes.
        with launched(plan.contenders("references"), project) as contenders:
            for contender in contenders:
                _warm_up(contender, calls)
            for question in QUESTIONS:
                offering = [one for one in contenders if question in one.OFFERS]
                for number in plan.rounds(12):
                    takers = [one for one in offering if one.NAME not in PEERS or number % 3 == 0]
                    for contender in in_turn(takers, number):
                        wait_until_quiet()
                        for call in calls:
                            _ask(sheet, project.name, contender, question, call)


def judge(sheet: Sheet) -> Iterator[Verdict]:
    for question in QUESTIONS:
        for project in sheet.cells:
            results = sheet.median(project, f"results of {question}", "floor") or 1
            limit = scaled(sheet.median(project, question, "floor"), 1, 3 + 0.02 * results)
            ours = sheet.median(project, question, "lspdeck")
            serena = beside("serena", sheet.median(project, question, "serena"), ours)
            yield Verdict(f"Warm {question}", project, ours, limit, f"floor + 3 ms + 20 µs a result{serena}")
    for project in sheet.cells:
        ours, limit = (
            sheet.median(project, _TEXT, "lspdeck"),
            scaled(sheet.median(project, _TEXT, "serena"), 1 / 2),
        )
        yield Verdict("Text of a references answer", project, ours, limit, "serena / 2", "characters")


def _warm_up(contender: Contender, calls: list[Call]) -> None:
    for question in QUESTIONS:
        for call in calls if question in contender.OFFERS else ():
            with suppress(NoAnswer):
                getattr(contender, question)(call)


def _ask(sheet: Sheet, project: str, contender: Contender, question: str, call: Call) -> None:
    ask = partial(getattr(contender, question), call)
    answer = sheet.time(project, question, contender.NAME, ask, holding(*call.right_answer(question)))
    if answer is None:
        return
    if isinstance(contender, Floor):
        if question in ("symbols", "references"):
            sheet.record(
                project, f"results of {question}", contender.NAME, answer.count("'range'"), "results"
            )
    elif question == "references":
        sheet.record(project, _TEXT, contender.NAME, len(answer), "characters")
