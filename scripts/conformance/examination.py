"""The questions that every server is asked, and what makes their answers right."""

from collections.abc import Callable
from pathlib import Path

from lspdeck.engine.local import LocalEngine
from lspdeck.model.answer import Answer
from lspdeck.model.request import Request
from scripts.conformance.results import Trial
from scripts.conformance.sample import Sample

_TIMEOUT_SECS = 90
_ABOUT_A_USE = ("highlights", "callers", "callees", "selection", "actions")
_ABOUT_A_TYPE = ("type-definition", "implementation", "supertypes", "subtypes")


class Examination:
    def __init__(self, trial: Trial, sample: Sample, engine: LocalEngine, root: Path) -> None:
        self._trial = trial
        self._sample = sample
        self._engine = engine
        self._root = root
        self._use = f"{sample.file}:{sample.use or '1:1'}"
        self._used_at, _, self._name = self._use.rpartition(":")
        is_servers_own = sample.declared and trial.spec.file_type(sample.declaring_file)
        self._declaration = f"{sample.declared}:{self._name}" if is_servers_own else self._use

    async def navigate(self) -> None:
        sample = self._sample
        if sample.declared:
            # First, and from the declaration: a server that is still loading misses files that are not open.
            await self._judge("references", _lists(self._used_at, sample.users), target=self._declaration)
            await self._judge("definition", _lists(sample.declared), target=self._use)
        else:
            await self._judge("references", target=self._use)
            await self._judge("definition", target=self._use)
        await self._judge("hover", _has_text if sample.hovers else None, target=self._use)
        await self._judge("symbols", _outlines(sample.symbol) if sample.symbol else None, file=sample.file)

    async def diagnose(self, rounds: int) -> None:
        sample = self._sample
        if sample.fault is None:
            return
        first = await self._ask("diagnostics", paths=[sample.file])
        is_clean = all(found.severity != "error" for found in first.diagnostics or ())
        self._trial.record("diagnostics", first, is_clean)
        usual = _findings(first)
        await self._break_and_mend("diagnostics", sample.file, sample.fault, usual, rounds)
        if sample.checks_imports and sample.declaring_file not in (None, sample.file):
            await self._break_and_mend("imports", sample.declaring_file, (self._name, "gone"), usual, rounds)

    async def try_the_rest(self) -> None:
        sample = self._sample
        if sample.formats:
            await self._judge("format", file=sample.file, dry_run=True)
        if self._trial.spec.diagnostics_only:
            return
        for operation in _ABOUT_A_USE:
            await self._judge(operation, target=self._use)
        for operation in _ABOUT_A_TYPE if sample.type_name else ():
            await self._judge(operation, target=f"{sample.file}:{sample.type_name}")
        await self._judge("folding", file=sample.file)
        await self._judge("search", query=sample.symbol or "report")
        if sample.declared:
            await self._judge("rename", target=self._declaration, new_name=f"{self._name}2", dry_run=True)

    async def _break_and_mend(
        self, column: str, file: str, fault: tuple[str, str], usual: set[tuple[int, str]], rounds: int
    ) -> None:
        """Each change is made on disk, and the sample's main file is asked about at once."""
        sound = self._sample.files[file]
        for text in [sound.replace(*fault), sound] * rounds:
            (self._root / file).write_text(text, encoding="utf-8")
            answer = await self._ask("diagnostics", paths=[self._sample.file])
            found = _findings(answer)
            self._trial.record(column, answer, found == usual if text == sound else bool(found - usual))

    async def _judge(
        self, operation: str, is_right: Callable[[Answer], bool] | None = None, **arguments
    ) -> None:
        answer = await self._ask(operation, **arguments)
        if answer.outcome != "complete":
            self._trial.record(operation, answer)
        elif self._is_own(operation, answer):
            self._trial.record(operation, answer, is_right(answer) if is_right else None)

    def _is_own(self, operation: str, answer: Answer) -> bool:
        """False when the server beside it may have done the work."""
        if operation in ("format", "actions", "search"):
            return answer.servers == [self._trial.spec.id]
        return self._trial.spec.id in answer.servers

    async def _ask(self, operation: str, **arguments) -> Answer:
        return await self._engine.call(Request(operation, arguments, timeout=_TIMEOUT_SECS))


def _lists(place: str, files: tuple[str, ...] = ()) -> Callable[[Answer], bool]:
    def is_right(answer: Answer) -> bool:
        has_place = any(f"{found.path}:{found.line}" == place for found in answer.locations)
        return has_place and {found.path for found in answer.locations} >= set(files)

    return is_right


def _outlines(name: str) -> Callable[[Answer], bool]:
    return lambda answer: any(name in found.name for found in answer.symbols)


def _has_text(answer: Answer) -> bool:
    return bool(answer.text)


def _findings(answer: Answer) -> set[tuple[int, str]]:
    return {(found.line, found.message) for found in answer.diagnostics or ()}
