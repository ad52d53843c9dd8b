"""An answer as the fields of a `wire.Reply`."""

from typing import Any

from lspdeck.model.answer import Answer
from lspdeck.model.errors import DeckError
from lspdeck.model.plain import to_plain
from lspdeck.present.answers import render


def reply_fields(operation: str, answer: Answer, text: str, with_answer: bool) -> dict[str, Any]:
    return {
        "outcome": answer.outcome,
        "exit_status": answer.exit_status(operation),
        "text": text,
        "warnings": answer.warnings or [],
        "answer": to_plain(answer) if with_answer else None,
    }


def error_fields(error: DeckError) -> dict[str, Any]:
    answer = Answer.from_error(error)
    return reply_fields("", answer, render("", answer), with_answer=True)
