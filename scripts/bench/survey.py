"""Finding the calls to ask about, and with them the right answers."""

import re
from pathlib import Path

from scripts.bench.floor import Floor
from scripts.bench.places import Call, Function
from scripts.bench.projects import Project

_SURVEYED: dict[str, list[Call]] = {}


def calls_in(project: Project) -> list[Call]:
    """Two calls of each of the project's functions, taking the functions in turn."""
    if project.name not in _SURVEYED:
        with Floor(project) as floor:
            floor.launch()
            found = [_calls_of(function, floor) for function in functions_in(project)]
        _SURVEYED[project.name] = [call for calls in zip(*found, strict=True) for call in calls]
    return _SURVEYED[project.name]


def functions_in(project: Project) -> list[Function]:
    return [_declared(project, name, file) for name, file in project.functions.items()]


def _declared(project: Project, name: str, file: str) -> Function:
    keyword = project.language.function_keyword
    lines = (project.folder() / file).read_text().split("\n")
    line = next(number for number, text in enumerate(lines, 1) if re.match(rf"{keyword} {name}\b", text))
    return Function(name, file, line, len(keyword) + 2)


def _calls_of(function: Function, floor: Floor) -> list[Call]:
    callers = set()
    places: dict[str, tuple[int, int, str]] = {}
    for location in floor.references(function):
        path, start = Path(location["uri"].removeprefix("file://")), location["range"]["start"]
        file, source = str(path.relative_to(floor.root)), path.read_text()
        text = source.split("\n")[start["line"]]
        if file != function.file and text.startswith(f"{function.name}(", start["character"]):
            callers.add(file)
            if source.count(text) == 1:
                places.setdefault(file, (start["line"] + 1, start["character"] + 1, text))
    ends = min(places), max(places)
    return [Call(function, file, *places[file], tuple(sorted(callers))) for file in ends]
