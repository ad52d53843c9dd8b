"""The MCP tools. Their schemas are part of every request to a model, so each word has to earn its place."""

from dataclasses import dataclass, field
from typing import Any

from lspdeck.config.settings import SettingsSource
from lspdeck.model.errors import DeckError
from lspdeck.model.operations import OPERATIONS, Parameter

PROJECT_VARIABLE = "LSPDECK_PROJECT_DIR"
"""Names the project for an MCP server that its agent starts elsewhere."""
JSON_TYPES = {"number": "integer", "flag": "boolean"}


@dataclass(frozen=True)
class Tool:
    name: str
    operation: str
    """The row of the table of operations; empty for `lsp`, which is told."""
    description: str
    parameters: tuple[Parameter, ...]
    writes: bool = False

    def schema(self) -> dict[str, Any]:
        properties = {
            row.name: {"type": JSON_TYPES.get(row.kind, "string")}
            | ({"description": row.help} if row.help else {})
            for row in self.parameters
        }
        required = [row.name for row in self.parameters if row.required]
        return {"type": "object", "properties": properties} | ({"required": required} if required else {})


def _optional(name: str, help: str = "", kind: str = "text") -> Parameter:
    return Parameter(name, help, kind, required=False)


def _from_table(name: str, operation: str, description: str, writes: bool = False) -> Tool:
    """Only a target needs explaining; the other parameters' names say what they are."""
    parameters = tuple(
        Parameter(row.name, row.help if row.name == "target" else "", row.kind, required=row.required)
        for row in OPERATIONS[operation].parameters
        if row.name != "dry_run"
    )
    return Tool(name, operation, description, parameters, writes)


LSP = Tool(
    "lsp",
    "",
    "Ask the language server, which resolves names as the compiler does, where grep only matches text. "
    "Operations with a target: definition, type-definition, implementation, references, hover, highlights, "
    "callers, callees, supertypes, subtypes, selection, actions, rename. "
    "With file_path: symbols, folding, context (range), diagnostics, format, rename-file, why, touch. "
    "Others: search (query), changed (what recent edits broke), undo, status, stop, restart, "
    "artifact (read a truncated result by range or query). Edits return a diff unless apply is true.",
    (
        Parameter("operation", ""),
        _optional("target", OPERATIONS["definition"].parameters[0].help + "; counts from 1"),
        _optional("file_path"),
        _optional("line", "zero-based; with file_path and character, in place of target", "number"),
        _optional("character", "zero-based, UTF-16", "number"),
        _optional("byte_column", "zero-based, UTF-8", "number"),
        _optional("query"),
        _optional("range", "FROM-TO, in lines from 1"),
        _optional("new_name"),
        _optional("new_file"),
        _optional("action", "its number in the list", "number"),
        _optional("apply", kind="flag"),
        _optional("id", "server to stop or restart"),
        _optional("artifact", "artifact://..."),
        _optional("timeout", "seconds", "number"),
    ),
    writes=True,
)

_COMMON_TOOLS = (
    _from_table(
        "lsp_definition",
        "definition",
        "Where a symbol is defined. Unlike grep, follows imports and aliases, into dependencies too.",
    ),
    _from_table(
        "lsp_references",
        "references",
        "Every use of a symbol, with source lines. Use instead of grep before changing one: no namesakes.",
    ),
    _from_table(
        "lsp_hover", "hover", "A symbol's inferred type and documentation, without opening its file."
    ),
    _from_table(
        "lsp_symbols", "symbols", "A file's outline with line ranges. Cheaper than reading the file."
    ),
    _from_table(
        "lsp_workspace_symbols",
        "search",
        "Find classes and functions by part of their name. Unlike grep, gives only declarations.",
    ),
    Tool(
        "lsp_diagnostics",
        "diagnostics",
        "Errors and warnings of a file or folder, else of all files seen so far. Faster than a build.",
        (_optional("file"),),
    ),
    _from_table(
        "lsp_rename",
        "rename",
        "Rename a symbol everywhere and write the files, all or none. Safer than search and replace.",
        writes=True,
    ),
)

_EDIT_TOOLS = (
    _from_table("write_file", "write-file", "Write a whole file; reports what that broke.", writes=True),
    _from_table(
        "edit_file",
        "edit-file",
        "Replace text that occurs once in a file; reports what that broke.",
        writes=True,
    ),
)


@dataclass
class Toolbox:
    """The tools that one `lspdeck mcp` offers."""

    workspace: str
    single: bool = False
    edit_tools: bool = False
    read_only: bool = False
    tools: dict[str, Tool] = field(init=False)

    def __post_init__(self) -> None:
        chosen = (*(() if self.single else _COMMON_TOOLS), LSP, *(_EDIT_TOOLS if self.edit_tools else ()))
        self.tools = {tool.name: tool for tool in chosen}
        self._settings = SettingsSource(self.workspace)

    def is_enabled(self) -> bool:
        """Settings that cannot be read leave the tools there, so that a call can name the mistake."""
        try:
            return self._settings.current().enabled
        except DeckError:
            return True

    def listing(self) -> list[dict[str, Any]]:
        """As `tools/list` gives it."""
        return [
            {
                "name": tool.name,
                "description": tool.description,
                "inputSchema": tool.schema(),
                "annotations": {"readOnlyHint": self.read_only or not tool.writes, "openWorldHint": False},
            }
            for tool in (self.tools.values() if self.is_enabled() else ())
        ]
