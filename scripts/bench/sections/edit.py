"""From an edit on disk to the file's right diagnostics."""

from collections.abc import Iterator
from functools import partial

from scripts.bench.edits import body_edits
from scripts.bench.peers import PEERS
from scripts.bench.plan import Plan, launched
from scripts.bench.processes import wait_until_quiet
from scripts.bench.sheet import Sheet, in_turn
from scripts.bench.survey import functions_in
from scripts.bench.verdict import Verdict, beside, fastest, mean, scaled

TITLE = "Edit on disk to right diagnostics"


def measure(plan: Plan, sheet: Sheet) -> None:
    for project in plan.projects:
        functions = functions_in(project)
        with launched(plan.contenders("diagnostics"), project) as contenders:
            for contender in contenders:
                for function in functions:
                    contender.diagnostics(function.file)
            for number in plan.rounds(15):
                # A peer takes up to seconds a round, and needs fewer to be told from the floor.
                takers = [one for one in contenders if one.NAME not in PEERS or number % 4 == 0]
                edits = body_edits(project, functions[number % len(functions)])
                for contender in in_turn(takers, number):
                    for edit in edits:
                        wait_until_quiet()
                        act = edit.then(contender.root, partial(contender.diagnostics, edit.file))
                        sheet.time(project.name, edit.kind, contender.NAME, act, edit.check)


def break_and_fix(sheet: Sheet, project: str, who: str) -> float | None:
    return mean(sheet.median(project, "break", who), sheet.median(project, "fix", who))


def judge(sheet: Sheet) -> Iterator[Verdict]:
    for project in sheet.cells:
        limit = scaled(break_and_fix(sheet, project, "floor"), 1.15, 5)
        ours = break_and_fix(sheet, project, "lspdeck")
        peer = fastest({name: break_and_fix(sheet, project, name) for name in PEERS})
        yield Verdict(TITLE, project, ours, limit, "1.15 × floor + 5 ms" + beside(*peer, ours))
