"""The edits that are made on disk. No two leave the same text, so no server can answer from memory."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from scripts.bench.places import Function
from scripts.bench.projects import Project
from scripts.bench.sheet import Check, holding

MISSING = "missing_name"
_NUMBERS = count(1000)


@dataclass(frozen=True)
class Edit:
    kind: str
    file: str
    text: str
    check: Check

    def then(self, root: Path, ask: Callable[[], Any]) -> Callable[[], Any]:
        """An action that writes the edit and asks."""

        def act() -> Any:
            (root / self.file).write_text(self.text)
            return ask()

        return act


def body_edits(project: Project, function: Function) -> tuple[Edit, Edit]:
    """A call of an unknown name before the function's first result, and then a comment in its place."""
    lines = (project.folder() / function.file).read_text().split("\n")
    at, indent = next(
        (number, found[1])
        for number in range(function.line, len(lines))
        if (found := re.match(r"(\s+)(return|yield)\b", lines[number]))
    )
    number = next(_NUMBERS)

    def with_line(line: str) -> str:
        return "\n".join([*lines[:at], indent + line, *lines[at:]])

    return (
        Edit("break", function.file, with_line(f"{MISSING}_{number}()"), holding(f"{MISSING}_{number}")),
        Edit("fix", function.file, with_line(f"{project.language.comment} {number}"), is_fixed),
    )


def signature_texts(project: Project, function: Function) -> tuple[str, str]:
    """With one more parameter, which breaks every call, and without it again."""
    text, language, number = (project.folder() / function.file).read_text(), project.language, next(_NUMBERS)
    opening = rf"(?m)^{language.function_keyword} {function.name}\b[^(]*\("
    parameter = language.parameter.format(f"extra{number}")
    mark = f"{language.comment} {number}\n"
    return re.sub(opening, rf"\g<0>{parameter}, ", text) + mark, text + mark


def is_fixed(answer: str) -> bool:
    return MISSING not in answer
