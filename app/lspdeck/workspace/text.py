"""A source file's text, split into lines, and columns in the encodings that programs count in."""

import codecs
import os
import re
import stat
from dataclasses import dataclass
from functools import cached_property

from lspdeck.model.errors import Invalid, Refused
from lspdeck.model.limits import MEGABYTE, SOURCE_FILE_BYTES

# `str.splitlines` also splits at form feeds and U+2028, which editors and language servers do not.
LINE_BREAK = re.compile(r"\r\n|\r|\n")
WORD = re.compile(r"[\w$]+")

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


@dataclass(frozen=True)
class Source:
    """One version of a file. `path` is absolute."""

    path: str
    data: bytes

    @cached_property
    def text(self) -> str:
        """Without a byte-order mark, and with U+FFFD for bytes that are not UTF-8."""
        return self.data.decode("utf-8-sig", "replace")

    @cached_property
    def lines(self) -> list[str]:
        """Without their line ends. A final line end is followed by one empty line."""
        return LINE_BREAK.split(self.text) if "\r" in self.text else self.text.split("\n")

    @property
    def is_utf_8(self) -> bool:
        return self.data.isascii() or self.text.count("\ufffd") == self.data.count("\ufffd".encode())

    @property
    def is_binary(self) -> bool:
        """As git judges it. Text saved as UTF-16 is, too."""
        return b"\0" in self.data[:8000]

    @property
    def has_byte_order_mark(self) -> bool:
        return self.data.startswith(codecs.BOM_UTF8)


@dataclass(frozen=True, slots=True)
class Place:
    """A zero-based line of a source, and an index into that line."""

    source: Source
    line: int
    index: int

    @property
    def word(self) -> str:
        """The name that stands here, or ends here; empty when there is none."""
        words = WORD.finditer(self.source.lines[self.line])
        return next((word[0] for word in words if word.start() <= self.index <= word.end()), "")


def read_bytes(path: str, shown: str | None = None) -> bytes:
    """The content of a regular file within the size limit. Errors call the file `shown`."""
    shown = shown or path
    try:
        # Without O_NONBLOCK, opening a FIFO waits for a writer.
        with open(path, "rb", 0, opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK)) as file:
            status = os.fstat(file.fileno())
            if not stat.S_ISREG(status.st_mode):
                raise Invalid(f"{shown} is not a regular file")
            if status.st_size > SOURCE_FILE_BYTES:
                raise Refused(
                    f"{shown} is over the limit of {SOURCE_FILE_BYTES // MEGABYTE} MB for a source file"
                )
            return file.readall()
    except FileNotFoundError:
        raise Invalid(f"no such file: {shown}") from None
    except IsADirectoryError:
        raise Invalid(f"{shown} is a folder, not a file") from None
    except OSError as error:
        raise Invalid(f"cannot read {shown}: {error.strerror}") from None


def read_source(path: str, shown: str | None = None) -> Source:
    source = Source(path, read_bytes(path, shown))
    if source.is_binary:
        raise Invalid(
            f"{shown or path} is a binary file, or text saved as UTF-16; source files must be UTF-8"
        )
    return source


def find_word(text: str, word: str, start: int = 0) -> int | None:
    """Where `word` first stands in the text other than as part of a longer name."""
    while word and (index := text.find(word, start)) >= 0:
        start = index + len(word)
        if not (index and WORD.match(text[index - 1])) and not WORD.match(text[start : start + 1]):
            return index
        start = index + 1
    return None


def to_units(line: str, index: int, encoding: str) -> int:
    """The length of `line[:index]` in the code units of `utf-8`, `utf-16` or `utf-32`."""
    codec, width = _CODECS[encoding]
    return len(line[:index].encode(codec)) // width


def from_units(line: str, units: int, encoding: str) -> int:
    """The index in `line` after so many code units, kept within the line and on a character's start."""
    units = max(units, 0)
    if line.isascii():
        return min(units, len(line))
    codec, width = _CODECS[encoding]
    return len(line.encode(codec)[: units * width].decode(codec, "ignore"))
