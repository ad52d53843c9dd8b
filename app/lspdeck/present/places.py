"""Locations, symbols and ranges as text: grouped by file, one line each."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeVar

from lspdeck.model.answer import LINE_CHARACTERS, Diagnostic, Location, Span, Symbol, around

if TYPE_CHECKING:
    from lspdeck.present.ink import Ink

EXCERPT_CHARACTERS = 160

Placed = TypeVar("Placed", Location, Symbol, Diagnostic)


def by_file(items: Iterable[Placed]) -> dict[str, list[Placed]]:
    groups: dict[str, list[Placed]] = {}
    for item in items:
        groups.setdefault(item.path, []).append(item)
    return groups


def excerpt(line: str, column: int = 1) -> str:
    """A source line without its indentation; of a very long one, the part around the column."""
    stripped = line.strip()
    if len(stripped) <= EXCERPT_CHARACTERS:
        return stripped
    # The engine has already cut a line that starts so, around the same column.
    index = LINE_CHARACTERS // 2 + 1 if line.startswith("…") else column - 1
    return around(stripped, index - len(line) + len(line.lstrip()), EXCERPT_CHARACTERS)


def location_lines(locations: list[Location], ink: Ink) -> list[str]:
    """Hits that share a source line share an output line, as in `12:5,20`."""
    if len(locations) == 1:
        (only,) = locations
        return [f"{ink(f'{only.path}:{only.line}:{only.column}', 'bold')} {ink(_source(only))}"]
    lines = []
    for path, hits in by_file(locations).items():
        lines.append(ink(path, "bold"))
        rows: dict[tuple[int, str | None], list[Location]] = {}
        for hit in hits:
            rows.setdefault((hit.line, hit.name), []).append(hit)
        for (line, _), row in rows.items():
            columns = ",".join([str(hit.column) for hit in row])
            lines.append(f"  {ink(f'{line}:{columns}', 'cyan')} {ink(_source(row[0]))}")
    return lines


def _source(hit: Location) -> str:
    text = excerpt(hit.text, hit.column)
    return f"[{hit.name}] {text}" if hit.name else text


def outline_lines(symbols: list[Symbol], ink: Ink) -> list[str]:
    """One file's symbols, nested, with the lines that each spans."""
    lines = []
    for symbol in symbols:
        span = f"{symbol.line}-{symbol.end_line}" if symbol.end_line > symbol.line else str(symbol.line)
        lines.append(f"{'  ' * symbol.depth}{ink(span, 'cyan')} {_described(symbol, symbol.name, ink)}")
    return lines


def symbol_lines(symbols: list[Symbol], ink: Ink) -> list[str]:
    """Symbols from anywhere, each with a position that serves as a target."""
    lines = []
    for path, group in by_file(symbols).items():
        lines.append(ink(path, "bold"))
        for symbol in group:
            name = f"{symbol.container}.{symbol.name}" if symbol.container else symbol.name
            lines.append(f"  {ink(f'{symbol.line}:{symbol.column}', 'cyan')} {_described(symbol, name, ink)}")
    return lines


def _described(symbol: Symbol, name: str, ink: Ink) -> str:
    detail = " " + ink(excerpt(" ".join(symbol.detail.split())), "dim") if symbol.detail else ""
    return f"{ink(symbol.kind, 'dim')} {ink(name)}{detail}"


def span_lines(spans: list[Span], ink: Ink, *, columns: bool) -> list[str]:
    lines = []
    for span in spans:
        start, end = (f":{span.column}", f":{span.end_column}") if columns else ("", "")
        kind = f"[{span.kind}] " if span.kind else ""
        extent = ink(f"{span.line}{start}-{span.end_line}{end}", "cyan")
        lines.append(f"{extent} {ink(kind + excerpt(span.text))}")
    return lines
