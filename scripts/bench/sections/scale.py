"""Every operation through every interface, in a small project and in a very large one."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from functools import partial

from scripts.bench.deck import SETTINGS, command, headless_host, hook
from scripts.bench.edits import MISSING, Edit, is_fixed
from scripts.bench.generated import MODEL, SIZES, TILLS, generated
from scripts.bench.interfaces import Action, Cli, Dashboard, Mcp, Python
from scripts.bench.plan import Plan
from scripts.bench.processes import cpu_secs, wait_until_quiet
from scripts.bench.session import Session
from scripts.bench.sheet import Check, Sheet, holding, in_turn
from scripts.bench.trials import QUESTIONS, SEQUENCES, Trial
from scripts.bench.verdict import Verdict, scaled

TITLE = "Every operation through each interface"
_OWN = "host's own"
_CHANGED = Trial("changed", {}, "")
_EDITED = "shop/model.py"


def measure(plan: Plan, sheet: Sheet) -> None:
    with ExitStack() as stack:
        workspaces = [
            _Workspace(subject, stack.enter_context(Session(f"scale-{size}", generated(size))))
            for subject, size in SIZES.items()
        ]
        for trial in QUESTIONS:
            wait_until_quiet()
            for number in plan.rounds(9):
                for workspace in in_turn(workspaces, number):
                    workspace.run(sheet, [trial], number)
        for number in (-1, *plan.rounds(4)):
            for workspace in in_turn(workspaces, number):
                workspace.edit(sheet.counting(number), number)
        # Only now, since a host that a dashboard listens to has events to send.
        for workspace in workspaces:
            workspace.explore(sheet, plan.rounds(3))
        for sequence in SEQUENCES:
            for number in plan.rounds(2):
                for workspace in in_turn(workspaces, number):
                    wait_until_quiet()
                    workspace.run(sheet, sequence, number)


def judge(sheet: Sheet) -> Iterator[Verdict]:
    """Every operation that misses the target, or else the one that comes closest to it."""
    small, large = SIZES
    judged = [
        Verdict(
            "Own time per warm request, 40,000 files",
            work,
            sheet.median(work, large, _OWN) if _is_right(sheet, work) else None,
            scaled(sheet.median(work, small, _OWN), 1.5),
            "1.5 × that at 100 files",
        )
        for work in (*(trial.name for trial in QUESTIONS), _CHANGED.name)
    ]
    missed = [verdict for verdict in judged if verdict.outcome != "met"]
    yield from missed or [max(judged, key=lambda verdict: (verdict.ours or 0) / (verdict.limit or 1))]
    for work in (trial.name for sequence in SEQUENCES for trial in sequence):
        if not _is_right(sheet, work):
            yield Verdict(TITLE, work, None, None, "a right answer")


def _is_right(sheet: Sheet, work: str) -> bool:
    return all(series.is_right for row in sheet.cells[work].values() for series in row.values())


class _Workspace:
    def __init__(self, subject: str, session: Session) -> None:
        self._subject, self._session = subject, session
        # ty has nearly every operation and is quick at this size, so lspdeck's share shows. Ruff formats.
        session.configure(SETTINGS, 'disabled = ["pyright-langserver"]\n')
        command(session, "touch", _EDITED)
        self._host = [headless_host(session.home)]
        self._callers: list[Python | Mcp | Cli] = [Python(session), Mcp(session), Cli(session)]
        for trial in QUESTIONS:
            self.run(Sheet(), [trial], 0)

    def run(self, sheet: Sheet, trials: Sequence[Trial], number: int) -> None:
        for caller in in_turn(self._callers, number):
            for trial in trials:
                if action := caller.action(trial, number % TILLS):
                    self._time(sheet, trial.name, caller.NAME, action, holding(trial.sign))

    def edit(self, sheet: Sheet, number: int) -> None:
        """A break and its fix inside a function, reported to each caller in turn."""
        askers = {caller.NAME: caller.action(_CHANGED, 0) for caller in self._callers}
        askers["hook"] = partial(hook, self._session, _EDITED)
        for who, ask in in_turn(list(askers.items()), number):
            assert ask
            # First it catches up with the edits that the others were told of.
            ask()
            for line, check in ((f"{MISSING}()", holding(MISSING)), ("pass", is_fixed)):
                text = MODEL.replace("return item", f"{line}  # {who} {number}\n    return item")
                wait_until_quiet()
                action = Edit(line, _EDITED, text, check).then(self._session.root, ask)
                self._time(sheet, _CHANGED.name, who, action, check)

    def explore(self, sheet: Sheet, rounds: range) -> None:
        with closing(Dashboard(self._session)) as dashboard:
            for number in rounds:
                for trial in QUESTIONS:
                    if action := dashboard.action(trial, number % TILLS):
                        self._time(sheet, trial.name, dashboard.NAME, action, holding())

    def _time(self, sheet: Sheet, work: str, who: str, action: Action, check: Check) -> None:
        before = cpu_secs(self._host)
        if sheet.time(work, self._subject, who, action, check) is not None and who == Python.NAME:
            sheet.record(work, self._subject, _OWN, (cpu_secs(self._host) - before) * 1000, "ms")
