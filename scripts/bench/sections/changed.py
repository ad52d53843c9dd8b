"""`changed`, after an edit that reaches no other file and after one that breaks about ten."""

from collections.abc import Iterator
from functools import partial

from scripts.bench.deck import Deck
from scripts.bench.edits import Edit, body_edits, signature_texts
from scripts.bench.floor import Floor
from scripts.bench.places import Call, Function
from scripts.bench.plan import Plan
from scripts.bench.processes import wait_until_quiet
from scripts.bench.projects import Project
from scripts.bench.sheet import Sheet, holding, in_turn
from scripts.bench.survey import calls_in, functions_in
from scripts.bench.verdict import Verdict, mean, scaled

TITLE = "What an edit broke"


def measure(plan: Plan, sheet: Sheet) -> None:
    for project in plan.projects:
        call = calls_in(project)[0]
        with Deck(project) as deck, Floor(project) as floor:
            deck.launch()
            floor.launch()
            deck.diagnostics(call.function.file)
            # The first round of each kind only warms up.
            for number in (-1, *plan.rounds(4)):
                _signature_round(sheet if number >= 0 else Sheet(), project, call, deck, floor, number)
            for number in (-1, *plan.rounds(4)):
                for function in functions_in(project):
                    _body_round(sheet if number >= 0 else Sheet(), project, function, deck, number)
        sheet.record(project.name, "calling files", floor.NAME, len(call.callers), "files")


def judge(sheet: Sheet) -> Iterator[Verdict]:
    def overall(project: str, place: str, who: str) -> float | None:
        return mean(
            *(sheet.median(project, work, who) for work in sheet.cells[project] if work.startswith(place))
        )

    for place, basis, factor in (("body", "diagnostics", 1.3), ("signature", "floor", 1.2)):
        for project in sheet.cells:
            ours, limit = overall(project, place, "lspdeck"), scaled(overall(project, place, basis), factor)
            yield Verdict(f"`changed` after a {place} edit", project, ours, limit, f"{factor} × {basis}")


def _body_round(sheet: Sheet, project: Project, function: Function, deck: Deck, number: int) -> None:
    ways = [("lspdeck", deck.changed), ("diagnostics", partial(deck.diagnostics, function.file))]
    for who, ask in in_turn(ways, number):
        for edit in body_edits(project, function):
            wait_until_quiet()
            work = f"body {edit.kind} in {function.name}"
            sheet.time(project.name, work, who, edit.then(deck.root, ask), edit.check)
        # So that the next report covers one edit, and no more.
        deck.changed()


def _signature_round(
    sheet: Sheet, project: Project, call: Call, deck: Deck, floor: Floor, number: int
) -> None:
    file = call.function.file
    before = floor.recheck(file, call.callers)

    def ask_floor() -> list[str]:
        now = floor.recheck(file, call.callers)
        return [caller for caller in call.callers if len(now[caller]) > len(before[caller])]

    broken, fixed = signature_texts(project, call.function)
    edits = (
        Edit("break", file, broken, holding(*call.callers)),
        Edit("fix", file, fixed, lambda answer: not any(caller in answer for caller in call.callers)),
    )
    for contender, ask in in_turn([(deck, deck.changed), (floor, ask_floor)], number):
        for edit in edits:
            wait_until_quiet()
            act = edit.then(contender.root, ask)
            sheet.time(project.name, f"signature {edit.kind}", contender.NAME, act, edit.check)
