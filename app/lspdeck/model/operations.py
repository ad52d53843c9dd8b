"""The table of operations: the names, arguments and help that every front end shares.

A warm command line call imports this module, so it loads nothing beyond the built-ins.
"""

from __future__ import annotations

DEFAULT_TIMEOUT = 30.0


class Parameter:
    """One argument. `kind` is `text`, `path`, `paths`, `server`, `number` or `flag`."""

    __slots__ = ("help", "kind", "name", "option", "required")

    def __init__(
        self, name: str, help: str, kind: str = "text", *, required: bool = True, option: bool = False
    ) -> None:
        self.name = name
        self.help = help
        self.kind = kind
        self.option = option or kind == "flag"
        self.required = required and not self.option

    @property
    def value_type(self) -> type:
        return {"number": int, "flag": bool, "paths": list}.get(self.kind, str)


class Operation:
    """One row of the table.

    `kind` is `question` (safe to send twice), `edit` (writes files) or `control` (a server's life).
    """

    __slots__ = ("help", "kind", "name", "parameters")

    def __init__(self, name: str, kind: str, help: str, *parameters: Parameter) -> None:
        self.name = name
        self.kind = kind
        self.help = help
        self.parameters = parameters


_TARGET = Parameter("target", "FILE:LINE:COL, FILE:LINE:NAME, FILE::Class.method or NAME")
_FILE = Parameter("file", "a file of the workspace", "path")
_SERVER = Parameter("id", "a server's id", "server")
_ANY_SERVER = Parameter("id", "a server's id; all servers when left out", "server", required=False)
_SERVER_ROOT = Parameter("server_root", "only the server rooted at this folder", option=True)
_DRY_RUN = Parameter("dry_run", "print the diff and write nothing", "flag")

_PUBLIC = (
    Operation("definition", "question", "Where a symbol is defined", _TARGET),
    Operation("type-definition", "question", "Where a symbol's type is defined", _TARGET),
    Operation("implementation", "question", "What implements an interface or method", _TARGET),
    Operation("references", "question", "Every use of a symbol, with its declaration", _TARGET),
    Operation("hover", "question", "A symbol's type and documentation", _TARGET),
    Operation("highlights", "question", "The uses of a symbol within its file", _TARGET),
    Operation("callers", "question", "The calls made to a function", _TARGET),
    Operation("callees", "question", "The functions that a function calls", _TARGET),
    Operation("supertypes", "question", "The types that a type extends", _TARGET),
    Operation("subtypes", "question", "The types that extend a type", _TARGET),
    Operation("selection", "question", "The syntax ranges around a place, innermost first", _TARGET),
    Operation("symbols", "question", "A file's outline", _FILE),
    Operation("folding", "question", "A file's foldable ranges", _FILE),
    Operation(
        "search", "question", "Symbols of the workspace, by name", Parameter("query", "part of a name")
    ),
    Operation(
        "context",
        "question",
        "A range's text, with its symbols and diagnostics",
        Parameter("range", "FILE:FROM-TO, in lines"),
    ),
    Operation(
        "diagnostics",
        "question",
        "The errors and warnings of files or folders",
        Parameter("paths", "files or folders; everything seen so far when left out", "paths", required=False),
    ),
    Operation(
        "changed",
        "question",
        "What edits broke and fixed, here and in dependent files",
        Parameter(
            "paths", "edited files; all changes since the last report when left out", "paths", required=False
        ),
    ),
    Operation(
        "rename",
        "edit",
        "Rename a symbol everywhere",
        _TARGET,
        Parameter("new_name", "the new name"),
        _DRY_RUN,
    ),
    Operation(
        "rename-file",
        "edit",
        "Move a file and update its imports",
        _FILE,
        Parameter("new_file", "where the file goes", "path"),
        _DRY_RUN,
    ),
    Operation("format", "edit", "Format a file", _FILE, _DRY_RUN),
    Operation(
        "actions",
        "edit",
        "List the fixes and refactorings at a place, or apply one",
        _TARGET,
        Parameter("apply", "the number of the action to apply", "number", option=True),
        _DRY_RUN,
    ),
    Operation("undo", "edit", "Revert the last edit", _DRY_RUN),
    Operation("status", "question", "The servers that apply here, and their states"),
    Operation("why", "question", "How a file is routed, candidate by candidate", _FILE),
    Operation("logs", "question", "A server's state, last failure and error output", _SERVER, _SERVER_ROOT),
    Operation("start", "control", "Start a server", _SERVER, _SERVER_ROOT),
    Operation("stop", "control", "Stop a server", _ANY_SERVER, _SERVER_ROOT),
    Operation("restart", "control", "Restart a server, with this environment", _ANY_SERVER, _SERVER_ROOT),
    Operation("touch", "control", "Sync a file and warm its server", _FILE),
)

# For the dashboard, the hook and the MCP tools.
_INTERNAL = (
    Operation("call-item", "question", "The function at a place, as the call hierarchy sees it", _TARGET),
    Operation("baseline", "question", "Take the files as they are now as a new caller's earlier state"),
    Operation("warm", "control", "Start a file's server without waiting for it", _FILE),
    Operation("files", "question", "The workspace's files that are not ignored"),
    Operation("problems", "question", "The diagnostics last seen, without asking any server"),
    Operation(
        "traffic",
        "question",
        "A server's protocol trace",
        _SERVER,
        _SERVER_ROOT,
        Parameter("after", "only entries changed after this revision", "number", option=True),
        Parameter("entry", "only this entry, with its JSON", "number", option=True),
        Parameter("bodies", "include the JSON of every entry", "flag"),
    ),
    Operation(
        "write-file",
        "edit",
        "Write a file, then report what that broke",
        _FILE,
        Parameter("content", "the file's new text"),
    ),
    Operation(
        "edit-file",
        "edit",
        "Replace text in a file, then report what that broke",
        _FILE,
        Parameter("old_text", "the text to replace"),
        Parameter("new_text", "its replacement"),
        Parameter("replace_all", "replace every occurrence", "flag"),
    ),
)

PUBLIC_OPERATIONS = {operation.name: operation for operation in _PUBLIC}
"""The operations that have a command of their own."""
OPERATIONS = PUBLIC_OPERATIONS | {operation.name: operation for operation in _INTERNAL}
