"""`changed`, after an edit that reaches no other file and after one that breaks about ten."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import product

from scripts.bench.channel import NoAnswer
from scripts.bench.deck import Deck
from scripts.bench.edits import Edit, body_edits, signature_texts
from scripts.bench.floor import Floor
from scripts.bench.places import Call
from scripts.bench.plan import Plan
from scripts.bench.processes import wait_until_quiet
from scripts.bench.projects import Project
from scripts.bench.sheet import Sheet, holding, in_turn
from scripts.bench.survey import calls_in, functions_in
from scripts.bench.verdict import Verdict, mean, scaled

TITLE = "What an edit broke"


def measure(plan: Plan, sheet: Sheet) -> None:
    """A wrong answer ends the rounds of its kind, since what it left unchecked would join the next report."""
    for project in plan.projects:
        call = calls_in(project)[0]
        sheet.record(project.name, "calling files", Floor.NAME, len(call.callers), "files")
        with Deck(project) as deck:
            deck.launch()
            _body_rounds(plan, sheet, project, deck)
        with Deck(project) as deck, Floor(project) as floor:
            deck.launch()
            floor.launch()
            _signature_rounds(plan, sheet, project, call, deck, floor)


def judge(sheet: Sheet) -> Iterator[Verdict]:
    def overall(project: str, place: str, who: str) -> float | None:
        return mean(
            *(sheet.median(project, work, who) for work in sheet.cells[project] if work.startswith(place))
        )

    for place, basis, factor in (("body", "diagnostics", 1.3), ("signature", "floor", 1.2)):
        for project in sheet.cells:
            ours, limit = overall(project, place, "lspdeck"), scaled(overall(project, place, basis), factor)
            yield Verdict(f"`changed` after a {place} edit", project, ours, limit, f"{factor} × {basis}")


def _body_rounds(plan: Plan, sheet: Sheet, project: Project, deck: Deck) -> None:
    for number, function in product((-1, *plan.rounds(4)), functions_in(project)):
        ways: list[tuple[str, Callable[[], str]]] = [
            ("lspdeck", deck.changed),
            ("diagnostics", partial(deck.diagnostics, function.file)),
        ]
        for who, ask in in_turn(ways, number):
            # So that the next report covers one edit, and no more.
            with suppress(NoAnswer):
                deck.changed()
            for edit in body_edits(project, function):
                wait_until_quiet()
                work, act = f"body {edit.kind} in {function.name}", edit.then(deck.root, ask)
                if sheet.counting(number).time(project.name, work, who, act, edit.check) is None:
                    return


def _signature_rounds(
    plan: Plan, sheet: Sheet, project: Project, call: Call, deck: Deck, floor: Floor
) -> None:
    file = call.function.file
    deck.diagnostics(file)
    before = floor.recheck(file, call.callers)

    def ask_floor() -> list[str]:
        now = floor.recheck(file, call.callers)
        # Not by their number: gopls drops its hints in a package that has errors.
        return [caller for caller in call.callers if any(one not in before[caller] for one in now[caller])]

    for number in (-2, -1, *plan.rounds(5)):
        broken, fixed = signature_texts(project, call.function)
        edits = (
            Edit("signature break", file, broken, holding(*call.callers)),
            Edit("signature fix", file, fixed, lambda answer: not any(one in answer for one in call.callers)),
        )
        for contender, ask in in_turn([(deck, deck.changed), (floor, ask_floor)], number):
            for edit in edits:
                wait_until_quiet()
                act = edit.then(contender.root, ask)
                if (
                    sheet.counting(number).time(project.name, edit.kind, contender.NAME, act, edit.check)
                    is None
                ):
                    return
