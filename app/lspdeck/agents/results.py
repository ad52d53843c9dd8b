"""Keeping a result within what a model should read: a preview now, the rest by range or by search."""

import re
from typing import Any

from lspdeck.model.errors import Invalid
from lspdeck.state.artifacts import save_artifact

INLINE_CHARACTERS = 16_000
PREVIEW_CHARACTERS = 6_000


def bounded(workspace: str, text: str, most: int = INLINE_CHARACTERS) -> tuple[str, dict[str, Any]]:
    """The text to hand over, and for one that was cut, the same facts as its closing lines give."""
    if len(text) <= most:
        return text, {}
    preview = _whole_lines(text, PREVIEW_CHARACTERS)
    shown, lines = preview.count("\n") + 1, text.count("\n") + 1
    closing = [preview, "", f"truncated: true ({shown} of {lines} lines)"]
    try:
        artifact = save_artifact(workspace, text)
    except OSError as error:
        closing.append(f"The rest could not be kept: {error}. Ask a narrower question.")
        return "\n".join(closing), {"truncated": True}
    closing += [
        f"outputPath: {artifact.path}",
        f"artifact: {artifact.uri}",
        f'Read on with the lsp tool: operation "artifact", with range "{shown + 1}-{lines}" or a query.',
    ]
    return "\n".join(closing), {"truncated": True, "outputPath": artifact.path, "artifact": artifact.uri}


def excerpt(text: str, span: str | None, query: str | None) -> str:
    """The lines in a range; with a query, those of them that hold it in any letter case, numbered."""
    lines = text.split("\n")
    first, last = _read_span(span, len(lines)) if span else (1, len(lines))
    if not query:
        return "\n".join(lines[first - 1 : last])
    wanted, found, heading = query.casefold(), dict[int, str](), 1
    for number, line in enumerate(lines[:last], 1):
        # Results are grouped by file, and a hit means little without its file.
        if not line.startswith((" ", "ERROR ", "WARN ")):
            heading = number
        if number >= first and wanted in line.casefold():
            found |= {heading: lines[heading - 1], number: line}
    return "\n".join(f"{number}: {line}" for number, line in found.items()) or f"no line holds {query!r}"


def first_page(text: str) -> str:
    """Of an excerpt, which already has an artifact behind it."""
    if len(text) <= INLINE_CHARACTERS:
        return text
    page = _whole_lines(text, INLINE_CHARACTERS - 100)
    shown = page.count("\n") + 1
    return f"{page}\n\ntruncated: true (the first {shown} lines of these); ask for a later or narrower range"


def _read_span(span: str, length: int) -> tuple[int, int]:
    found = re.fullmatch(r"([0-9]{1,12})(?:-([0-9]{1,12}))?", span)
    first, last = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
    if not 1 <= first <= last:
        raise Invalid(f"{span[:80]!r} is not a range; write FROM-TO, in lines that count from 1")
    if first > length:
        raise Invalid(f"the artifact ends at line {length}")
    return first, last


def _whole_lines(text: str, most: int) -> str:
    return text[: most + 1].rpartition("\n")[0] or text[:most]
