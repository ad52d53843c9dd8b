"""What a question is about, with what its right answer must hold."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Function:
    name: str
    file: str
    line: int
    column: int
    """Both count from 1."""


@dataclass(frozen=True)
class Call:
    """One place where a function is called, in another file than its own."""

    function: Function
    file: str
    line: int
    column: int
    text: str
    """The whole line, which occurs once in its file."""
    callers: tuple[str, ...]
    """All the other files that call the function."""

    @property
    def target(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"

    def right_answer(self, question: str) -> tuple[str, ...]:
        """What the answer must mention. A references answer names every calling file."""
        if question == "references":
            return self.callers
        return (self.function.file if question == "definition" else self.function.name,)
