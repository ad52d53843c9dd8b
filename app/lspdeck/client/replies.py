"""Reading a server's replies into the model, whichever of the protocol's forms they take."""

import os
from collections.abc import Callable, Iterator
from typing import Any

from lspdeck.client.positions import Positions
from lspdeck.client.uris import to_path
from lspdeck.model.answer import Diagnostic, Location, Severity, Span, Symbol, around
from lspdeck.model.server import ServerSpec
from lspdeck.workspace.text import Source, find_word

_SEVERITIES: dict[object, Severity] = {2: "warning", 3: "info", 4: "hint"}
_UNNECESSARY = 1
_KINDS = (
    "file, module, namespace, package, class, method, property, field, constructor, enum, interface, "
    "function, variable, constant, string, number, boolean, array, object, key, null, enum member, struct, "
    "event, operator, type parameter"
)
_SYMBOL_KINDS = dict(enumerate(_KINDS.split(", "), 1))

Json = dict[str, Any]


def as_list(result: Any) -> list[Any]:
    return result if isinstance(result, list) else [] if result is None else [result]


def hover_text(result: Json | None) -> str:
    parts = []
    for content in as_list(result and result["contents"]):
        if isinstance(content, str):
            parts.append(content)
        elif "language" in content:
            parts.append(f"```{content['language']}\n{content['value']}\n```")
        else:
            parts.append(content["value"])
    return "\n\n".join(part.strip() for part in parts if part.strip())


class Replies:
    """Paths in what it returns are absolute. `read` gives a file's text, or None when it has none."""

    def __init__(self, spec: ServerSpec, positions: Positions, read: Callable[[str], Source | None]) -> None:
        self._spec = spec
        self._positions = positions
        self._read = read
        self._files: dict[str, tuple[str, Source | None]] = {}
        self._folders: dict[str, str] = {}

    def locations(self, result: Any) -> list[Location]:
        found = (
            self.location(item["targetUri"], item.get("targetSelectionRange") or item["targetRange"])
            if "targetUri" in item
            else self.location(item["uri"], item["range"])
            for item in as_list(result)
        )
        return [location for location in found if location]

    def location(self, uri: str, span: Json, name: str | None = None) -> Location | None:
        """None for a file that is gone, which an index may still remember."""
        path, source = self._file(uri)
        start = span["start"]
        if source is None:
            is_gone = os.path.isabs(path) and not os.path.exists(path)
            return None if is_gone else Location(path, start["line"] + 1, start["character"] + 1, "", name)
        line, index = self._positions.from_server(source, start)
        return Location(path, line + 1, index + 1, around(source.lines[line], index), name)

    def item(self, item: Json) -> Location | None:
        """An item of a call or type hierarchy."""
        return self.location(item["uri"], item.get("selectionRange") or item["range"], item["name"])

    def outline(self, uri: str, result: Any) -> list[Symbol]:
        items = as_list(result)
        if items and "location" in items[0]:
            return _nest(self.symbols(items))
        return list(self._walk(uri, items, 0, None))

    def symbols(self, result: Any) -> list[Symbol]:
        nowhere = {key: {"line": 0, "character": 0} for key in ("start", "end")}
        found = (
            self._symbol(item["location"]["uri"], {**item, "range": item["location"].get("range", nowhere)})
            for item in as_list(result)
        )
        return [symbol for symbol in found if symbol]

    def folds(self, source: Source, result: Any) -> list[Span]:
        spans = []
        for fold in as_list(result):
            start = {"line": fold["startLine"], "character": fold.get("startCharacter") or 0}
            end = {"line": fold["endLine"], "character": fold.get("endCharacter") or 2**31}
            spans.append(self._span(source, {"start": start, "end": end}, fold.get("kind")))
        return sorted(spans, key=lambda span: (span.line, -span.end_line))

    def selections(self, source: Source, result: Any) -> list[Span]:
        spans: list[Span] = []
        selection = next(iter(as_list(result)), None)
        while selection:
            if (span := self._span(source, selection["range"])) not in spans:
                spans.append(span)
            selection = selection.get("parent")
        return spans

    def diagnostics(self, source: Source, items: list[Json]) -> list[Diagnostic]:
        found = []
        for item in items:
            line, index = self._positions.from_server(source, item["range"]["start"])
            message = item["message"]["value"] if isinstance(item["message"], dict) else str(item["message"])
            code = None if item.get("code") in (None, "") else str(item["code"])
            unused = _UNNECESSARY in (item.get("tags") or ()) or code in self._spec.unused_codes
            # The protocol leaves a missing severity to the client; calling it an error hides nothing.
            severity = _SEVERITIES.get(item.get("severity"), "error")
            if severity == "error" and code in self._spec.warning_codes:
                severity = "warning"
            origin = str(item.get("source") or self._spec.id)
            found.append(
                Diagnostic(source.path, line + 1, index + 1, severity, message, code, origin, unused)
            )
        return found

    def _file(self, uri: str) -> tuple[str, Source | None]:
        if uri not in self._files:
            path = to_path(uri)
            if os.path.isabs(path):
                path = self._real(path)
            self._files[uri] = path, self._read(path) if os.path.isabs(path) else None
        return self._files[uri]

    def _real(self, path: str) -> str:
        """Resolving each folder once takes most of the cost out of a long list of files."""
        folder, name = os.path.split(path)
        if folder not in self._folders:
            self._folders[folder] = os.path.realpath(folder)
        return os.path.realpath(path) if os.path.islink(path) else os.path.join(self._folders[folder], name)

    def _walk(self, uri: str, items: list[Json], depth: int, container: str | None) -> Iterator[Symbol]:
        for item in sorted(
            items, key=lambda item: (item["range"]["start"]["line"], item["range"]["start"]["character"])
        ):
            if symbol := self._symbol(uri, item):
                symbol.depth, symbol.container = depth, container
                yield symbol
                yield from self._walk(uri, item.get("children") or [], depth + 1, symbol.name)

    def _symbol(self, uri: str, item: Json) -> Symbol | None:
        place = self.location(uri, item.get("selectionRange") or item["range"])
        if place is None:
            return None
        name, (_, source) = str(item["name"]), self._file(uri)
        line, column, end_line = place.line, place.column, item["range"]["end"]["line"] + 1
        if source:
            last, index = self._positions.from_server(source, item["range"]["end"])
            end_line = max(last + (index > 0), line)
            if "selectionRange" not in item:
                line, column = _find_name(source, name, place, end_line)
        kind = _SYMBOL_KINDS.get(item.get("kind", 0), "symbol")
        container, detail = item.get("containerName") or None, item.get("detail") or None
        return Symbol(name, kind, place.path, line, column, end_line, 0, container, detail)

    def _span(self, source: Source, span: Json, kind: str | None = None) -> Span:
        line, index = self._positions.from_server(source, span["start"])
        last, end = self._positions.from_server(source, span["end"])
        return Span(line + 1, index + 1, last + 1, end + 1, around(source.lines[line], index), kind)


def _find_name(source: Source, name: str, start: Location, end_line: int) -> tuple[int, int]:
    """A flat symbol's range covers its whole declaration, while questions need its name."""
    word = name.rpartition(".")[2]
    for line in range(start.line, min(end_line, start.line + 10) + 1):
        index = find_word(source.lines[line - 1], word, start.column - 1 if line == start.line else 0)
        if index is not None:
            return line, index + 1
    return start.line, start.column


def _nest(symbols: list[Symbol]) -> list[Symbol]:
    symbols.sort(key=lambda symbol: (symbol.line, symbol.column))
    parents: list[Symbol] = []
    for symbol in symbols:
        while parents and not (
            symbol.end_line <= parents[-1].end_line and symbol.container == parents[-1].name
        ):
            parents.pop()
        symbol.depth = len(parents)
        parents.append(symbol)
    return symbols
