"""Reading the four forms of a target."""

import re
from dataclasses import dataclass

from lspdeck.model.errors import Invalid

_FORMS = "a target is FILE:LINE:COL, FILE:LINE:NAME, FILE::Class.method or NAME"
_AT_LINE = re.compile(r"(?P<file>.+?):(?P<line>-?\d{1,12}):(?P<rest>[^:]+(?:::[^:]+)*)", re.DOTALL)
_NAME = re.compile(r"[^\s/\\:.]+(?:(?:\.|::)[^\s/\\:.]+)*")
_RANGE = re.compile(r"(?P<file>.+):(?P<first>\d{1,12})(?:-(?P<last>\d{1,12}))?", re.DOTALL)


@dataclass(frozen=True, slots=True)
class AtColumn:
    """`line` and `offset` count from 0, the offset in the code units of `encoding`."""

    file: str
    line: int
    offset: int
    encoding: str


@dataclass(frozen=True, slots=True)
class AtWord:
    file: str
    line: int
    word: str


@dataclass(frozen=True, slots=True)
class Named:
    file: str | None
    name: str


def parse_target(target: object) -> AtColumn | AtWord | Named:
    match target:
        case str():
            return _parse_text(target)
        case {"file": str(file), "line": int(line), "character": int(offset)} if min(line, offset) >= 0:
            return AtColumn(file, line, offset, "utf-16")
        case {"file": str(file), "line": int(line), "byte_column": int(offset)} if min(line, offset) >= 0:
            return AtColumn(file, line, offset, "utf-8")
    raise Invalid("a position needs a file, and a line and a character or byte_column that count from 0")


def parse_range(text: str) -> tuple[str, int, int]:
    """The file, and the first and last line, counted from 1."""
    found = _RANGE.fullmatch(text)
    if not found:
        raise Invalid(f"{text} is not a range; write FILE:FROM-TO")
    first, last = int(found["first"]), int(found["last"] or found["first"])
    if not 1 <= first <= last:
        raise Invalid(f"{text}: lines count from 1, and FROM cannot be past TO")
    return found["file"], first, last


def name_parts(name: str) -> list[str]:
    """The names in `a.b` or `a::b`, and in what servers call symbols: `(*T).M`, `f(int)`, `impl X for Y`."""
    name = re.sub(r"<[^<>]*>|\[[^\]]*\]|(?<=\w)\(.*", "", name)
    return re.findall(r"[^\s.:()*]+", name.rpartition(" ")[2]) or [name]


def _parse_text(text: str) -> AtColumn | AtWord | Named:
    if found := _AT_LINE.fullmatch(text):
        line, rest = int(found["line"]), found["rest"]
        is_column = re.fullmatch(r"-?[0-9]{1,12}", rest) is not None
        if line < 1 or (is_column and int(rest) < 1):
            raise Invalid(f"{text}: lines and columns count from 1")
        if is_column:
            return AtColumn(found["file"], line - 1, int(rest) - 1, "utf-32")
        return AtWord(found["file"], line - 1, rest)
    file, separator, name = text.partition("::")
    if separator and re.search(r"[./]", file) and _NAME.fullmatch(name):
        return Named(file, name)
    if _NAME.fullmatch(text):
        return Named(None, text)
    raise Invalid(f"{text!r} is not a target: {_FORMS}")
