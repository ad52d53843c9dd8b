"""Giving a JSON file a new value with the least change to its text, so that comments and layout stay."""

import json
import re
from typing import Any, NamedTuple

from lspdeck.config.jsonc import blank_comments, parse_json

_TOKEN = re.compile(r'"(?:[^"\\]|\\.)*+"|[{}\[\],:]|[^\s{}\[\],:"]+')
_INDENT = re.compile(r"[ \t]*")


class _Node(NamedTuple):
    start: int
    """Of a member, where its key starts."""
    value_start: int
    end: int
    key: str | None
    children: "list[_Node]"


def rewrite_json(text: str, wanted: Any) -> str:
    """`text` must be valid. New lines end in a line feed."""
    first_indented = re.search(r'^[ \t]+(?=")', blank_comments(text), re.MULTILINE)
    unit = first_indented[0] if first_indented else "  "
    while (present := parse_json(text, "the file")) != wanted:
        text = _one_change(text, _outline(text), present, wanted, unit)
    return text


def _one_change(text: str, node: _Node, present: Any, wanted: Any, unit: str) -> str:
    if isinstance(present, dict) and isinstance(wanted, dict):
        # Of two members with one key, the later counts.
        for key, child in {child.key: child for child in node.children}.items():
            if key not in wanted:
                return _without(text, node, child)
            if [present[key]] != [wanted[key]]:
                return _one_change(text, child, present[key], wanted[key], unit)
        key = next(key for key in wanted if key not in present)
        return _with(text, node, json.dumps(key) + ": ", wanted[key], unit)
    if isinstance(present, list) and isinstance(wanted, list):
        if len(present) < len(wanted):
            return _with(text, node, "", wanted[len(present)], unit)
        if len(present) > len(wanted):
            gone = max((index for index, item in enumerate(present) if item not in wanted), default=-1)
            return _without(text, node, node.children[gone])
        index = next(index for index, item in enumerate(present) if [item] != [wanted[index]])
        return _one_change(text, node.children[index], present[index], wanted[index], unit)
    return text[: node.value_start] + json.dumps(wanted, ensure_ascii=False) + text[node.end :]


def _with(text: str, parent: _Node, key: str, value: Any, unit: str) -> str:
    """A new last child, after any comments, laid out like its siblings."""
    closer = parent.end - 1
    place = len(text[:closer].rstrip())
    outer = _indent_at(text, parent.value_start)
    last = parent.children[-1] if parent.children else None
    if last and "\n" not in text[parent.value_start : closer]:
        addition = " " + key + json.dumps(value, ensure_ascii=False)
    else:
        indent = _indent_at(text, last.start) if last else outer + unit
        addition = ("\n" + key + json.dumps(value, indent=unit, ensure_ascii=False)).replace(
            "\n", "\n" + indent
        )
    if last is None:
        return text[:place] + addition + "\n" + outer + text[closer:]
    if _comma_after(text, last) is not None:
        return text[:place] + addition + "," + text[place:]
    return text[: last.end] + "," + text[last.end : place] + addition + text[place:]


def _without(text: str, parent: _Node, child: _Node) -> str:
    """The child goes with one comma and the space before it. The comments around it stay."""
    index, comma = parent.children.index(child), _comma_after(text, child)
    start = len(text[: child.start].rstrip())
    rest = text[child.end :] if comma is None else text[child.end : comma] + text[comma + 1 :]
    if len(parent.children) == 1 and start == parent.value_start + 1 and rest.lstrip()[0] in "]}":
        return text[:start] + rest.lstrip()
    # What follows on the child's line must not move up behind a comment.
    if "\n" in text[start : child.start] and rest.lstrip(" \t")[0] != "\n":
        start, rest = child.start, rest.lstrip(" \t")
    if comma is None and index and (earlier := _comma_after(text, parent.children[index - 1])):
        return text[:earlier] + text[earlier + 1 : start] + rest
    return text[:start] + rest


def _comma_after(text: str, node: _Node) -> int | None:
    token = _TOKEN.search(blank_comments(text), node.end)
    return token.start() if token and token[0] == "," else None


def _indent_at(text: str, offset: int) -> str:
    return "".join(_INDENT.findall(text, text.rfind("\n", 0, offset) + 1, offset)[:1])


def _outline(text: str) -> _Node:
    tokens = (token for token in _TOKEN.finditer(blank_comments(text)) if token[0] not in (",", ":"))

    def read(first: re.Match[str], start: int, key: str | None) -> _Node:
        children, token = [], first
        while first[0] in ("{", "[") and (token := next(tokens))[0] not in ("}", "]"):
            is_member = first[0] == "{"
            value = next(tokens) if is_member else token
            children.append(read(value, token.start(), json.loads(token[0]) if is_member else None))
        return _Node(start, first.start(), token.end(), key, children)

    return read(next(tokens), 0, None)
