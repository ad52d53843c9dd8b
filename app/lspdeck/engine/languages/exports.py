"""The two ways in which Python exports a name, both of which ty's rename leaves as they were."""

import re

from lspdeck.workspace.text import Place

_ALL = re.compile(r"^__all__\b[^=(\n]*(=\s*[\[(]|\()[^\])]*", re.MULTILINE)
# What stands before a name that a module defines or imports at its top level.
_BINDING = re.compile(r"((async\s+)?def|class|type)\s+|(from|import)\b.*|")


def is_reexport(use: Place) -> bool:
    return use.source.lines[use.line].startswith(f"{use.word} as {use.word}", use.index)


def listed_in_all(uses: list[Place]) -> list[Place]:
    """The name's entries in `__all__`, in those modules where it is this symbol that the name stands for."""
    entries = []
    for source, word in dict.fromkeys((use.source, use.word) for use in uses if _is_binding(use)):
        text = "\n".join(source.lines)
        quoted = re.compile(rf"""(?<=["']){re.escape(word)}(?=["'])""")
        for listing in _ALL.finditer(text):
            for entry in quoted.finditer(text, *listing.span()):
                before = text[: entry.start()]
                entries.append(Place(source, before.count("\n"), len(before.rpartition("\n")[2])))
    return entries


def _is_binding(use: Place) -> bool:
    lines = use.source.lines
    if _BINDING.fullmatch(lines[use.line], 0, use.index):
        return True
    statement = next((line for line in lines[use.line :: -1] if line[:1].strip()), "")
    return statement.startswith("from ")
