"""What other files can see of a file: its statements and members, without the bodies that tell them nothing.

Nesting is read from indentation. Code that is laid out otherwise keeps its bodies, which only costs time.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from lspdeck.engine.languages.dialects import Dialect, dialect_of
from lspdeck.workspace.text import LINE_BREAK, WORD, Source

_LONGEST_HEADER = 60
_CONTINUES = re.compile(r"[)\]}{>]|(else|elif|except|finally)\b")
_OPENS_A_BLOCK = re.compile(r"[:{]$")
_ASSIGNED = re.compile(r"([^=(]*)=(?![=>])")
_RECEIVER = re.compile(r"func \(.*?\)")
_FUNCTION_NAME = re.compile(r"([\w$]+)\s*(?:[(<\[]|=)")
_PARENTHESIS = re.compile(r"[()]")
_OWN_ATTRIBUTE = re.compile(r"\b(?:self|cls|this)\.([\w$]+)")


class Probe(NamedTuple):
    """A name whose type is inferred from a function's body, and the line on which to ask for that type."""

    name: str
    line: str
    is_attribute: bool = False


class Statement(NamedTuple):
    text: str
    words: frozenset[str]
    names: frozenset[str]
    """The names by which other code reaches it."""
    owner: str | None = None
    """The type that it is a member of, which can be depended on as a whole."""
    is_import: bool = False
    is_nameless: bool = False
    signature: tuple[str, str, str] | None = None
    """For a function: the text before, of and after its parameters, without its body."""
    probes: tuple[Probe, ...] = ()
    """For a function whose body is part of `text`: all that shows of that body."""


@lru_cache(maxsize=160)
def surface(source: Source) -> tuple[Statement, ...]:
    dialect = dialect_of(source.path)
    may_drop_bodies = not dialect.keeps_bodies.search(source.text)
    return tuple(_Reader(dialect, may_drop_bodies).statements(list(_code_lines(dialect, source)), "", None))


class _Reader:
    def __init__(self, dialect: Dialect, may_drop_bodies: bool) -> None:
        self._dialect = dialect
        self._may_drop_bodies = may_drop_bodies

    def statements(self, lines: list[str], context: str, owner: str | None) -> Iterator[Statement]:
        """`context` is the headers of the blocks around the lines, so that a change there changes these."""
        for block in _blocks(lines):
            start = next(
                (number for number, line in enumerate(block) if not line.lstrip().startswith("@")), 0
            )
            head, end = block[start].lstrip(), _header_end(block, start)
            header, depth = _joined(block[start:end]), _indent(block[0])
            inner = [line for line in block[end:] if _indent(line) > depth]
            frame = _joined([*block[:end], *(line for line in block[end:] if _indent(line) <= depth)])
            is_type = owner is None and self._dialect.type_start.match(head)
            if self._dialect.is_private.match(head):
                continue
            if inner and _OPENS_A_BLOCK.search(header) and (is_type or self._dialect.conditional.match(head)):
                outer = self._statement(context + frame, head, owner)
                if is_type:
                    yield outer
                own = next(iter(outer.names), None) if is_type else owner
                # A number stands for a type's header, whose words are not its members' own.
                yield from self.statements(inner, f"{context}{hash(frame) if is_type else frame}\n", own)
            elif self._is_function(header, block[end:]):
                yield self._function(
                    f"{context}{frame} {_balance(inner)}", header, block[start], inner, owner
                )
            else:
                yield self._statement(context + "\n".join(block), head, owner)

    def _is_function(self, header: str, rest: list[str]) -> bool:
        # Anything after the line that closes the body is not part of it.
        closers = [number for number, line in enumerate(rest) if _indent(line) < _indent(rest[0])]
        before, _, after = split_at_parameters(header)
        return bool(
            self._may_drop_bodies
            and closers in ([], [len(rest) - 1])
            and self._dialect.function_start.match(header)
            and self._dialect.header_end.search(before + after)
        )

    def _function(
        self, frame: str, header: str, first: str, inner: list[str], owner: str | None
    ) -> Statement:
        dialect, body = self._dialect, "\n".join(inner)
        before, parameters, after = split_at_parameters(header)
        leaks = [(line, found[0]) for line in inner for found in dialect.leaks.finditer(line)]
        probes = [
            Probe(name, line, is_attribute=True)
            for line, leak in leaks
            for name in _OWN_ATTRIBUTE.findall(leak)
        ]
        if len(probes) < len(leaks):
            return self._statement(f"{frame}\n{body}", first.lstrip(), owner)
        if not dialect.declared_result.match(before + after) and dialect.gives_result.search(body):
            name = _FUNCTION_NAME.search(before)
            probes.append(Probe(name[1] if name else "", first))
        start, _, rest = frame.rpartition(header)
        statement = self._statement(f"{frame}\n{body}" if probes else frame, first.lstrip(), owner)
        return statement._replace(signature=(start + before, parameters, after + rest), probes=tuple(probes))

    def _statement(self, text: str, head: str, owner: str | None) -> Statement:
        dialect = self._dialect
        words = frozenset(word for word in WORD.findall(text) if not dialect.keyword.fullmatch(word))
        is_nameless = dialect.nameless.search(text) is not None
        if owner:
            assignments = " ".join(found[0] for found in dialect.leaks.finditer(text))
            member = dialect.member.match(head)
            names = {member[1] if member else owner, *_OWN_ATTRIBUTE.findall(assignments)}
            return Statement(text, words, frozenset(names), owner, False, is_nameless)
        if declaration := dialect.declaration.match(head):
            *receiver, name = filter(None, declaration.groups())
            return Statement(text, words, frozenset([name]), next(iter(receiver), None), False, is_nameless)
        is_import = dialect.imports is not None and re.match(r"(import|from|export)\b", head) is not None
        if dialect.effect.match(head):
            return Statement(text, words, frozenset(), is_nameless=is_nameless)
        assigned = None if is_import or "__all__" in head else _ASSIGNED.match(head)
        names = set(WORD.findall(assigned[1])) if assigned else set(words)
        return Statement(text, words, words & names, None, is_import, is_nameless)


def _code_lines(dialect: Dialect, source: Source) -> Iterator[str]:
    """Without blank lines and comments. A comment that the compiler reads becomes a decorator."""
    directives: list[str] = []
    code = dialect.prose.sub(lambda found: '""' if found.lastgroup else found[0], source.text)
    for line in LINE_BREAK.split(code):
        if not (text := line.strip()):
            continue
        if not dialect.comment.match(text):
            yield from (f"{line[: _indent(line)]}@{directive}" for directive in directives)
            yield line.rstrip()
            directives = []
        elif dialect.directive.match(text):
            directives.append(text)
    yield from (f"@{directive}" for directive in directives)


def _blocks(lines: list[str]) -> list[list[str]]:
    """Each statement at the outermost level, with its decorators and all that is nested in it."""
    blocks: list[list[str]] = []
    depth, is_decorated = min(map(_indent, lines), default=0), False
    for line in lines:
        is_outermost = _indent(line) == depth and not _CONTINUES.match(line, depth)
        if not blocks or (is_outermost and not is_decorated):
            blocks.append([])
        blocks[-1].append(line)
        if is_outermost:
            is_decorated = line.startswith("@", depth)
    return blocks


def _header_end(block: list[str], start: int) -> int:
    """The line after the one that closes the header's parentheses, or after a brace below that."""
    open_parentheses = 0
    for number in range(start, min(start + _LONGEST_HEADER, len(block))):
        open_parentheses += block[number].count("(") - block[number].count(")")
        if open_parentheses <= 0:
            return number + 1 + (_joined(block[number + 1 : number + 2]) == "{")
    return len(block)


def split_at_parameters(header: str, start: int = 0) -> tuple[str, str, str]:
    """The text up to and with the parenthesis that opens the parameters, the parameters, and the rest."""
    receiver = _RECEIVER.match(header)
    opening = header.find("(", receiver.end() if receiver else start) + 1
    depth = 1
    for found in _PARENTHESIS.finditer(header, opening) if opening else ():
        depth += 1 if found[0] == "(" else -1
        if depth == 0:
            return header[:opening], header[opening : found.start()], header[found.start() :]
    return header, "", ""


def _joined(lines: list[str]) -> str:
    return " ".join(line.strip() for line in lines)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _balance(lines: list[str]) -> str:
    """An unclosed bracket, string or comment swallows what follows the body, so it is part of the surface."""
    body = "".join(lines)
    pairs = [body.count(opener) - body.count(closer) for opener, closer in ("()", "[]", "{}", ("/*", "*/"))]
    quotes = [body.count(quote) % 2 for quote in ('"""', "'''", "`")]
    return "".join(f"<{'+' * number}{'-' * -number}>" for number in (*pairs, *quotes))
