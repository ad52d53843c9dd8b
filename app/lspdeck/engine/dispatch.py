"""From a request to the function that answers it, within its deadline and with every error an outcome."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import cast

from lspdeck.client.session import ServerGone
from lspdeck.engine.changes import report
from lspdeck.engine.job import Job, Outdated
from lspdeck.engine.operations import control, diagnostics, edits, looks, questions, renames
from lspdeck.model.answer import Answer, Outcome
from lspdeck.model.errors import DeckError, Invalid, Refused, Unavailable, Unfinished
from lspdeck.model.operations import OPERATIONS, PUBLIC_OPERATIONS, Parameter
from lspdeck.model.request import Request
from lspdeck.model.spelling import suggestion

Handler = Callable[[Job], Awaitable[None]]


_HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(
        ("definition", "type-definition", "highlights", "callees", "call-item"), questions.nearby
    ),
    **dict.fromkeys(
        ("references", "implementation", "callers", "supertypes", "subtypes"), questions.everywhere
    ),
    "hover": questions.hover,
    "selection": questions.selection,
    "symbols": questions.symbols,
    "folding": questions.folding,
    "search": questions.search,
    "context": questions.context,
    "diagnostics": diagnostics.diagnostics,
    "problems": looks.problems,
    "changed": report.changed,
    "baseline": report.baseline,
    "rename": renames.rename,
    "rename-file": renames.rename_file,
    "format": edits.format_file,
    "actions": edits.actions,
    "undo": edits.undo,
    "write-file": edits.write_file,
    "edit-file": edits.edit_file,
    "status": looks.status,
    "why": looks.why,
    "logs": looks.logs,
    "traffic": looks.traffic,
    "start": control.start,
    "stop": control.stop,
    "restart": control.restart,
    "touch": control.touch,
    "warm": control.warm,
    "files": looks.files,
}

_LOOKS_ONLY = ("status", "why", "logs", "traffic", "problems", "stop")
_NEEDS_NO_SERVERS = (*_LOOKS_ONLY, "files", "undo", "write-file", "edit-file")
# Operations that use the deadline themselves get this long to put together what they have.
_WRAP_UP_SECS = 0.15
_ATTEMPTS = 4


def validate(request: Request) -> None:
    operation = OPERATIONS.get(request.operation)
    if operation is None:
        raise Invalid(f"unknown operation {request.operation}{suggestion(request.operation, OPERATIONS)}")
    if not 0 < request.timeout < 10**7:
        raise Invalid("the timeout must be a positive number of seconds")
    names = [parameter.name for parameter in operation.parameters]
    for name in request.arguments.keys() - names:
        raise Invalid(f"{operation.name} takes no {name}{suggestion(name, names)}")
    for parameter in operation.parameters:
        value = request.arguments.get(parameter.name)
        if value is None and parameter.required:
            raise Invalid(f"{operation.name} needs {parameter.name}: {parameter.help}")
        if value is not None and not _fits(parameter, value):
            raise Invalid(f"{parameter.name} has the wrong type: it is {parameter.help}")


async def run(new_job: Callable[[], Job]) -> Job:
    """The job that ended, with its answer. A question is asked again when the ground moved under it."""
    for attempts_left in reversed(range(_ATTEMPTS)):
        job = new_job()
        try:
            await _run_once(job)
        except (Outdated, ServerGone) as error:
            may_pass = isinstance(error, Outdated) or error.is_worth_retrying
            if (
                may_pass
                and attempts_left
                and not job.answer.applied
                and job.request.operation not in ("start", "restart")
            ):
                continue
            _fail(job, Unfinished(str(error)) if isinstance(error, Outdated) else error)
        except DeckError as error:
            _fail(job, error)
        break
    _finish(job)
    return job


async def _run_once(job: Job) -> None:
    operation = job.request.operation
    if not job.settings.enabled and operation not in _NEEDS_NO_SERVERS:
        raise Unavailable("language servers are switched off (enabled = false)")
    if _would_write(job.request) and (job.request.read_only or job.settings.read_only):
        instead = "; a dry run shows the diff" * (operation in PUBLIC_OPERATIONS)
        raise Refused(f"{operation} writes files, and this is read-only mode{instead}")
    try:
        async with asyncio.timeout(job.deadline + _WRAP_UP_SECS - time.monotonic()):
            if operation not in _LOOKS_ONLY:
                await job.disk.catch_up()
            await _HANDLERS[operation](job)
    except TimeoutError:
        raise Unfinished(f"no answer within {job.request.timeout:g} s: {job.what_is_open()}") from None


def _would_write(request: Request) -> bool:
    only_lists = request.operation == "actions" and request.arguments.get("apply") is None
    return (
        OPERATIONS[request.operation].kind == "edit"
        and not only_lists
        and not request.arguments.get("dry_run")
    )


def _fits(parameter: Parameter, value: object) -> bool:
    if parameter.kind == "paths":
        return isinstance(value, list | tuple) and all(isinstance(item, str) for item in value)
    if parameter.name == "target" and isinstance(value, dict):
        return True
    return type(value) is parameter.value_type


def _fail(job: Job, error: DeckError) -> None:
    job.answer.outcome = cast(Outcome, error.outcome)
    job.answer.notes.insert(0, str(error))


def _finish(job: Job) -> None:
    answer = job.answer
    answer.servers = list(dict.fromkeys(name for name, _ in job.slots))
    if job.request.operation not in _LOOKS_ONLY:
        mistake = job.settings.error and f"the last good settings are in force: {job.settings.error}"
        for note in filter(None, (*job.settings.notes, mistake)):
            answer.note(note)
    for part in filter(None, (answer, answer.report)):
        _shorten_paths(job, part)


def _shorten_paths(job: Job, answer: Answer) -> None:
    shown = {
        item.path: ""
        for items in (answer.locations, answer.symbols, answer.diagnostics)
        for item in items or ()
    }
    shown = {path: job.shown(path) for path in shown}
    for location in answer.locations or ():
        location.path = shown[location.path]
    for symbol in answer.symbols or ():
        symbol.path = shown[symbol.path]
    if answer.diagnostics:
        # Copies, since the engine keeps these.
        answer.diagnostics = [replace(found, path=shown[found.path]) for found in answer.diagnostics]
