"""What other files can see of a file: its top-level statements, without the bodies that tell them nothing.

Nesting is read from indentation. Code that is laid out otherwise keeps its bodies, which only costs time.
"""

from dataclasses import dataclass
from functools import lru_cache

from lspdeck.engine.dialects import Dialect, dialect_of
from lspdeck.workspace.text import WORD, Source

_LONGEST_HEADER = 60
_CONTINUES = (")", "]", "}", "{", ">", "else", "elif", "except", "finally")


@dataclass(frozen=True, slots=True)
class Statement:
    text: str
    words: frozenset[str]
    declared: frozenset[str]
    """The names under which other code can depend on it."""
    is_import: bool
    is_nameless: bool


@lru_cache(maxsize=64)
def surface(source: Source) -> tuple[Statement, ...]:
    dialect = dialect_of(source.path)
    groups: list[list[str]] = []
    lines = [line.rstrip() for line in source.lines if _counts(dialect, line.strip())]
    for line in lines if dialect.keeps_bodies.search(source.text) else _without_bodies(dialect, lines):
        is_attached = groups and (
            groups[-1][-1].startswith("@") or dialect.directive.match(groups[-1][-1].lstrip())
        )
        if groups and (
            line[0].isspace()
            or line.startswith(_CONTINUES)
            or (is_attached and not groups[-1][-1][0].isspace())
        ):
            groups[-1].append(line)
        else:
            groups.append([line])
    return tuple(_statement(dialect, group) for group in groups)


def _statement(dialect: Dialect, lines: list[str]) -> Statement:
    text = "\n".join(lines)
    words = frozenset(WORD.findall(text)) - dialect.keywords
    head = next((line for line in lines if not line.startswith("@") and not dialect.comment.match(line)), "")
    is_nameless = dialect.nameless.search(text) is not None
    if declaration := dialect.declaration.match(head):
        return Statement(text, words, frozenset(filter(None, declaration.groups())), False, is_nameless)
    is_import = dialect.imports is not None and head.startswith(("import", "from", "export"))
    return Statement(text, words, words, is_import, is_nameless)


def _without_bodies(dialect: Dialect, lines: list[str]) -> list[str]:
    kept, position = [], 0
    while position < len(lines):
        start = _body_start(dialect, lines, position)
        kept += lines[position : start or position + 1]
        if start is None:
            position += 1
            continue
        end, depth = start, _indent(lines[position])
        while end < len(lines) and _indent(lines[end]) > depth:
            end += 1
        header, body = _joined(lines[position:start]), "\n".join(lines[start:end])
        shows_nothing = dialect.declared_result.match(header) or not dialect.gives_result.search(body)
        kept += (
            [f" {_balance(body)}"] if shows_nothing and not dialect.leaks.search(body) else lines[start:end]
        )
        position = end
    return kept


def _counts(dialect: Dialect, line: str) -> bool:
    return bool(line) and (not dialect.comment.match(line) or dialect.directive.match(line) is not None)


def _body_start(dialect: Dialect, lines: list[str], first: int) -> int | None:
    """The line after the header, when a function's header starts at this line."""
    if not dialect.function_start.match(lines[first].lstrip()):
        return None
    open_parentheses = 0
    for number in range(first, min(first + _LONGEST_HEADER, len(lines))):
        open_parentheses += lines[number].count("(") - lines[number].count(")")
        if open_parentheses <= 0:
            is_brace_below = lines[number + 1 : number + 2] == [lines[first][: _indent(lines[first])] + "{"]
            end = number + 1 + is_brace_below
            return end if dialect.header_end.search(_joined(lines[first:end])) else None
    return None


def _joined(lines: list[str]) -> str:
    return " ".join(line.strip() for line in lines)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _balance(body: str) -> str:
    """An unclosed bracket, string or comment swallows what follows the body, so it is part of the surface."""
    pairs = [body.count(opener) - body.count(closer) for opener, closer in ("()", "[]", "{}")]
    quotes = [body.count(quote) % 2 for quote in ('"""', "'''", "`")]
    return "".join(
        f"<{'+' * number}{'-' * -number}>"
        for number in (*pairs, *quotes, body.count("/*") - body.count("*/"))
    )
