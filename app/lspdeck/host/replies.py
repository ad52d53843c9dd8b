"""An answer as the fields of a `wire.Reply`, and the model's classes back from their JSON."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from lspdeck.model.answer import Answer
from lspdeck.model.errors import DeckError
from lspdeck.model.plain import to_plain
from lspdeck.present.answers import render
from lspdeck.present.ink import coloured, plain

Model = TypeVar("Model")


def reply_fields(operation: str, answer: Answer, text: str, with_answer: bool) -> dict[str, Any]:
    return {
        "outcome": answer.outcome,
        "exit_status": answer.exit_status(operation),
        "text": text,
        "warnings": answer.warnings or [],
        "answer": to_plain(answer) if with_answer else None,
    }


def viewed(operation: str, answer: Answer, view: list[str]) -> str:
    """The text for a caller that may want `colour`, or `everything` on the status card."""
    return render(operation, answer, coloured if "colour" in view else plain, "everything" in view)


def error_fields(error: DeckError) -> dict[str, Any]:
    answer = Answer.from_error(error)
    return reply_fields("", answer, render("", answer), with_answer=True)


def from_plain(fields: dict[str, Any], kind: type[Model]) -> Model:
    rebuilt: Model = _structure()(fields, kind)
    return rebuilt


@cache
def _structure() -> Callable[[Any, Any], Any]:
    # Loaded late: the host itself, and callers that want only text, never need it.
    import cattrs

    return cattrs.Converter(detailed_validation=False).structure
