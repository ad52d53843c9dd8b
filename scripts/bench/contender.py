"""What the benchmark asks of everyone that it compares."""

from typing import Any, ClassVar

from scripts.bench.places import Call
from scripts.bench.projects import Project
from scripts.bench.session import Session


class Contender(Session):
    """Works on its own copy of a project. Answers are judged by their `str`, made after the clock stops."""

    NAME: ClassVar[str]
    OFFERS: ClassVar[tuple[str, ...]] = ("definition", "hover", "symbols", "references", "diagnostics")

    def __init__(self, project: Project) -> None:
        super().__init__(self.NAME)
        self.language = project.language
        self.copy_in(project.folder())
        self.prepare()

    def prepare(self) -> None:
        """Install and configure, before any clock runs."""

    def launch(self) -> None:
        """Do what it needs before it takes a first question."""

    def definition(self, call: Call) -> Any:
        raise NotImplementedError

    def hover(self, call: Call) -> Any:
        raise NotImplementedError

    def symbols(self, call: Call) -> Any:
        """The outline of the function's file."""
        raise NotImplementedError

    def references(self, call: Call) -> Any:
        raise NotImplementedError

    def diagnostics(self, file: str) -> Any:
        """Those of a file that has just been written."""
        raise NotImplementedError
