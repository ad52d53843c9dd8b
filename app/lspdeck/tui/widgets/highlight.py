"""Syntax colours, taken from the theme. Pygments loads with this module, so panes import it late."""

import os
from collections.abc import Iterator
from functools import cache

from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class_by_name, find_lexer_class_for_filename
from pygments.token import Token, _TokenType
from pygments.util import ClassNotFound
from textual.content import Content, Span

from lspdeck.tui.text import MUTED, plain, printable

_STYLES = {
    Token.Comment: f"italic {MUTED}",
    Token.Comment.Preproc: "$text-accent",
    Token.Keyword: "$text-accent",
    Token.Keyword.Constant: "$text-warning",
    Token.Keyword.Type: "$text-secondary",
    Token.Operator.Word: "$text-accent",
    Token.Name.Builtin: "$text-secondary",
    Token.Name.Class: "bold $text-warning",
    Token.Name.Decorator: "$text-warning",
    Token.Name.Exception: "$text-secondary",
    Token.Name.Function: "bold $text-primary",
    Token.Name.Tag: "$text-primary",
    Token.Literal.Number: "$text-warning",
    Token.Literal.String: "$text-success",
    Token.Generic.Heading: "bold $text-primary",
    Token.Generic.Subheading: "$text-primary",
}


def lexer_for_file(path: str) -> Lexer | None:
    stem, extension = os.path.splitext(os.path.basename(path))
    return _lexer_for_name(f"file{extension}" if extension else stem)


@cache
def _lexer_for_name(name: str) -> Lexer | None:
    """Pygments tries every lexer and plugin in turn, so it is asked once for each kind of file."""
    found = find_lexer_class_for_filename(name) or find_lexer_class_for_filename(name.lower())
    return found(stripnl=False) if found else None


def line_spans(text: str, lexer: Lexer) -> Iterator[list[Span]]:
    """The colours of each line of text in turn."""
    spans: list[Span] = []
    column = 0
    for kind, token in lexer.get_tokens(text):
        style = _style(kind)
        for index, part in enumerate(token.split("\n")):
            if index:
                yield spans
                spans, column = [], 0
            if style and part:
                spans.append(Span(column, column + len(part), style))
            column += len(part)
    yield spans


def highlighted(text: str, language: str) -> list[Content]:
    """The lines of a short text, plain when Pygments does not know the language."""
    lines = [printable(line) for line in text.split("\n")]
    try:
        lexer = find_lexer_class_by_name(language)(stripnl=False)
    except ClassNotFound:
        return [plain(line) for line in lines]
    return [Content(*pair) for pair in zip(lines, line_spans("\n".join(lines), lexer), strict=False)]


@cache
def _style(kind: _TokenType) -> str:
    return _STYLES.get(kind) or (_style(kind.parent) if kind.parent else "")
