"""What was seen of one server."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from lspdeck.model.answer import Answer
from lspdeck.model.server import ServerSpec
from lspdeck.model.status import InstallCheck

_WORST_FIRST = (
    "wrong",
    "failed",
    "refused",
    "unavailable",
    "invalid",
    "partial",
    "unsupported",
    "complete",
    "right",
)
_FAULTS = _WORST_FIRST[: _WORST_FIRST.index("partial")]


@dataclass
class Trial:
    spec: ServerSpec
    installs: dict[str, InstallCheck]
    version: str | None = None
    tallies: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    """By operation, its verdicts: `right` or `wrong` for an answer that was checked, else the outcome."""
    details: list[str] = field(default_factory=list)

    @property
    def verdicts(self) -> dict[str, str]:
        """The worst of each operation."""
        return {operation: min(tally, key=_WORST_FIRST.index) for operation, tally in self.tallies.items()}

    @property
    def was_run(self) -> bool:
        return bool(self.installs or self.tallies)

    @property
    def has_failed(self) -> bool:
        installed = all(check.passed for check in self.installs.values())
        return not installed or any(verdict in _FAULTS for verdict in self.verdicts.values())

    def record(self, operation: str, answer: Answer, is_right: bool | None = None) -> None:
        verdict: str = answer.outcome
        if verdict == "complete" and is_right is not None:
            verdict = "right" if is_right else "wrong"
        self.tallies[operation][verdict] += 1
        if verdict in (*_FAULTS, "partial"):
            found = answer.diagnostics or answer.locations or answer.symbols or answer.text
            self.details.append(f"{operation}: {verdict} {answer.notes} {found}"[:500])

    def report(self) -> list[str]:
        answered = [name for name, verdict in self.verdicts.items() if verdict in ("right", "complete")]
        lines = [f"{'FAIL' if self.has_failed else 'ok  '} {self.spec.id}: {' '.join(answered)}"]
        for via, check in self.installs.items():
            if check.failure:
                lines += [f"{via} recipe: {check.failure.cause}", *check.failure.stderr.splitlines()[-5:]]
        return [lines[0], *(f"       {line}" for line in (*lines[1:], *dict.fromkeys(self.details)))]
