"""From a tool's arguments to a row of the table of operations, and the one operation that needs no host."""

import os
import time
from typing import Any

from lspdeck.agents.results import excerpt
from lspdeck.agents.tools import JSON_TYPES, LSP, Tool
from lspdeck.host.wire import LONGEST_TIMEOUT_SECS
from lspdeck.model.answer import Answer
from lspdeck.model.errors import Invalid
from lspdeck.model.events import Call
from lspdeck.model.operations import DEFAULT_TIMEOUT, OPERATIONS, PUBLIC_OPERATIONS
from lspdeck.model.request import Request
from lspdeck.model.spelling import suggestion
from lspdeck.present.answers import render
from lspdeck.state.artifacts import read_artifact
from lspdeck.state.transcript import append_call, transcript_file

ARTIFACT = "artifact"

_REACHABLE = [
    *(name for name in PUBLIC_OPERATIONS if name not in ("start", "logs")),
    ARTIFACT,
]
# The names that other agents' `lsp` tools have taught models.
_ALIASES = {
    "goToDefinition": "definition",
    "goToTypeDefinition": "type-definition",
    "goToImplementation": "implementation",
    "findReferences": "references",
    "documentSymbol": "symbols",
    "workspaceSymbol": "search",
    "documentHighlight": "highlights",
    "foldingRange": "folding",
    "selectionRange": "selection",
    "formatting": "format",
    "codeAction": "actions",
    "prepareCallHierarchy": "call-item",
    "incomingCalls": "callers",
    "outgoingCalls": "callees",
}


def _spelling(name: str) -> str:
    return name.lower().replace("-", "").replace("_", "").removesuffix("s")


_OPERATIONS = {_spelling(name): _ALIASES.get(name, name) for name in (*_REACHABLE, *_ALIASES)}


def to_request(tool: Tool, given: dict[str, Any]) -> Request:
    """Its operation may also be `artifact`, which `answer_from_artifact` answers. Raises Invalid."""
    given = _checked(tool, given)
    if tool is LSP:
        return _from_lsp({name: value for name, value in given.items() if value != ""})
    if tool.operation == "diagnostics":
        return Request(tool.operation, {"paths": _paths(given.get("file"))})
    return Request(tool.operation, given)


def answer_from_artifact(workspace: str, request: Request) -> Answer:
    arguments = request.arguments
    text = read_artifact(workspace, arguments[ARTIFACT])
    return Answer(text=excerpt(text, arguments.get("range"), arguments.get("query")))


def record(workspace: str, request: Request, answer: Answer) -> str:
    """The text of an answer that no host gave, which is put into the transcript as a host would."""
    text = render(request.operation, answer)
    asked = (request.caller, request.via, request.operation, request.arguments)
    append_call(
        transcript_file(workspace), Call(os.urandom(8).hex(), time.time(), *asked, answer.outcome, 0, text)
    )
    return text


def _checked(tool: Tool, given: dict[str, Any]) -> dict[str, Any]:
    """Without the nulls that some models send for all that they leave out."""
    rows = {row.name: row for row in tool.parameters}
    # A model that has used one of the tools often carries its word for the file over to another.
    synonyms = {"file": "file_path"} if tool is LSP else {"file_path": "file"}
    given = {synonyms.get(name, name): value for name, value in given.items() if value is not None}
    # To JSON Schema 3.0 is an integer, and some clients send every number so.
    given |= {
        name: int(value) for name, value in given.items() if type(value) is float and value.is_integer()
    }
    for name, value in given.items():
        if name not in rows:
            raise Invalid(f"{tool.name} takes no {name[:80]}{suggestion(name, rows)}")
        if type(value) is not rows[name].value_type:
            raise Invalid(f"{name} must be of type {JSON_TYPES.get(rows[name].kind, 'string')}")
    for row in tool.parameters:
        if row.required and row.name not in given:
            raise Invalid(f"{tool.name} needs {row.name}")
    return given


def _from_lsp(given: dict[str, Any]) -> Request:
    """What the operation has no use for is passed over, since one schema serves them all."""
    written = given.get("operation", "")
    operation = _OPERATIONS.get(_spelling(written))
    if operation is None:
        raise Invalid(f"lsp has no operation {written[:80]!r}; there are: {', '.join(_REACHABLE)}")
    if operation == ARTIFACT:
        _needed(given, ARTIFACT)
        return Request(
            ARTIFACT, {name: given[name] for name in (ARTIFACT, "range", "query") if name in given}
        )
    if operation == "actions" and given.get("apply"):
        _needed(given, "action")
    arguments = {row.name: _argument(row.name, given) for row in OPERATIONS[operation].parameters}
    arguments = {name: value for name, value in arguments.items() if value is not None}
    timeout = given.get("timeout", DEFAULT_TIMEOUT)
    if not 0 < timeout <= LONGEST_TIMEOUT_SECS:
        raise Invalid("timeout is in seconds, above 0 and up to a day")
    return Request(operation, arguments, timeout=timeout)


def _argument(name: str, given: dict[str, Any]) -> object:
    match name:
        case "target":
            return given.get("target") or _position(given)
        case "file":
            return _needed(given, "file_path")
        case "paths":
            return _paths(given.get("file_path"))
        case "range":
            span = _needed(given, "range")
            return span if ":" in span else f"{_needed(given, 'file_path')}:{span}"
        case "dry_run":
            return None if given.get("apply") else True
        case "apply":
            return given.get("action")
    return given.get(name)


def _position(given: dict[str, Any]) -> dict[str, Any]:
    columns = [name for name in ("character", "byte_column") if name in given]
    if "file_path" not in given or "line" not in given or len(columns) != 1:
        raise Invalid(
            f"{given['operation']} needs a target, or file_path, line and one of character and byte_column"
        )
    return {"file": given["file_path"], "line": given["line"], columns[0]: given[columns[0]]}


def _paths(file: str | None) -> list[str]:
    return [file] if file else []


def _needed(given: dict[str, Any], name: str) -> Any:
    if name not in given:
        raise Invalid(f"{given['operation']} needs {name}")
    return given[name]
