"""Whole processes, from their start to their exit."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial

from scripts.bench import scratch
from scripts.bench.deck import Deck, command, hook
from scripts.bench.generated import SIZES, generated
from scripts.bench.peers import CliLspClient
from scripts.bench.plan import Plan
from scripts.bench.processes import wait_until_quiet
from scripts.bench.projects import Project
from scripts.bench.session import Session
from scripts.bench.sheet import Check, Sheet, holding, in_turn
from scripts.bench.survey import calls_in
from scripts.bench.verdict import Verdict, scaled

TITLE = "Whole processes"
_PYTHON = "python -c pass"
_CALL, _HOOK = "warm CLI call", "quiet hook call"
_LISTINGS = ("check", "status")

Run = tuple[str, str, Callable[[], str], Check]


def measure(plan: Plan, sheet: Sheet) -> None:
    for project in plan.projects:
        _calls(plan, sheet, project)
    for subject, size in SIZES.items():
        with Session("listings", generated(size)) as session:
            runs: list[Run] = []
            for name in _LISTINGS:
                runs += _beside_python(session, name, partial(command, session, name), holding("pyright"))
            for number in (-1, *plan.rounds(15)):
                _round(sheet, subject, runs, number)


def judge(sheet: Sheet) -> Iterator[Verdict]:
    for work in (_CALL, _HOOK, *_LISTINGS):
        for subject in (subject for subject, works in sheet.cells.items() if work in works):
            factor, ours = 5 if work in _LISTINGS else 3, sheet.median(subject, work, "lspdeck")
            name = f"`{work}`, whole process" if work in _LISTINGS else f"One {work}"
            yield Verdict(
                name,
                subject,
                ours,
                scaled(sheet.median(subject, work, _PYTHON), factor),
                f"{factor} × `{_PYTHON}`",
            )
            if work not in _LISTINGS:
                peer = sheet.median(subject, _CALL, CliLspClient.NAME)
                yield Verdict(name, subject, ours, scaled(peer, 1 / 2), f"{CliLspClient.NAME} / 2")


def _calls(plan: Plan, sheet: Sheet, project: Project) -> None:
    calls = calls_in(project)[:3]
    with ExitStack() as stack:
        deck = stack.enter_context(Deck(project))
        peer = stack.enter_context(CliLspClient(project)) if CliLspClient in plan.peers else None
        for number in (*range(-len(calls), 0), *plan.rounds(12)):
            call = calls[number % len(calls)]
            names_it = holding(call.function.name)
            runs = [
                *_beside_python(deck, _CALL, partial(command, deck, "hover", call.target), names_it),
                *_beside_python(deck, _HOOK, partial(hook, deck, call.file), _is_silent),
            ]
            if peer:
                runs.append((_CALL, peer.NAME, partial(peer.hover, call), names_it))
            _round(sheet, project.name, runs, number)


def _beside_python(session: Session, work: str, action: Callable[[], str], check: Check) -> list[Run]:
    bare = partial(session.run, scratch.lspdeck().with_name("python"), "-c", "pass")
    return [(work, "lspdeck", action, check), (work, _PYTHON, bare, _is_silent)]


def _round(sheet: Sheet, subject: str, runs: list[Run], number: int) -> None:
    for run in in_turn(runs, number):
        wait_until_quiet()
        sheet.counting(number).time(subject, *run)


def _is_silent(output: str) -> bool:
    return not output.strip()
