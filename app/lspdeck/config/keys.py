"""Every key of a settings file or catalog entry. These tables validate files and generate the JSON Schema."""

from collections.abc import Mapping
from typing import Any

from lspdeck.config.shapes import (
    ADDRESS,
    DEADLINE,
    FLAG,
    INTEGER,
    JSON_TABLE,
    PATTERN,
    SECONDS,
    TEXT,
    TEXT_TABLE,
    TEXTS,
    WORD,
    WORDS,
    Shape,
    list_of,
    matching,
    one_of,
    record,
    whole_number,
)
from lspdeck.model.errors import Invalid
from lspdeck.model.server import Cause, Recipe
from lspdeck.model.spelling import suggestion

Table = dict[str, Any]
Keys = Mapping[str, tuple[Shape, str]]

# Ids become folder names, so they cannot hold a path.
NAME = matching(r"[A-Za-z0-9][A-Za-z0-9._+-]{0,99}", "made of letters, digits, dots and dashes")

_COMMAND = matching(r"(\S+|[./~].*|\S*/.*)", "one program's name or path; its arguments go in args")
_PACKAGES = list_of(matching(r"[^-].*", "no option"), "packages")
_RECIPE = record(Recipe, via=one_of("npm", "pip", "go", "cargo", "gem", "conda"), packages=_PACKAGES)
_CAUSE = record(Cause, pattern=TEXT, cause=TEXT, cure=TEXT)
_SERVERS = Shape("made of [servers.ID] tables", {"type": "object"}, lambda value: isinstance(value, dict))

SETTINGS_KEYS: Keys = {
    "enabled": (FLAG, "False switches language servers off altogether."),
    "disabled": (WORDS, "Ids of servers to leave alone."),
    "idle_timeout_secs": (SECONDS, "How long a server may sit unused before it stops; 0 keeps it."),
    "auto_install": (FLAG, "Install a missing server when a file needs it. Only in the user's own file."),
    "read_only": (FLAG, "Refuse every edit."),
    "after_edit": (one_of("new", "all"), "Whether `changed` lists only new problems or all of them."),
    "servers": (_SERVERS, "Overrides of built-in servers, and servers of your own, by id."),
}

SERVER_KEYS: Keys = {
    "name": (TEXT, "The name shown to people."),
    "aliases": (WORDS, "Other names accepted for the id."),
    "homepage": (TEXT, "Where the server is documented."),
    "extends": (WORD, "The id of a server whose keys this one starts from."),
    "disabled": (FLAG, "Never start or suggest this server."),
    "file_types": (WORDS, "Extensions or whole file names, in any letter case."),
    "language_ids": (TEXT_TABLE, "The protocol's language id by file type, where the two differ."),
    "root_markers": (WORDS, "Names, relative paths or globs that mark a project's root."),
    "strict": (FLAG, "Decline a file that has no marker."),
    "weight": (INTEGER, "The heaviest usable server takes a file."),
    "diagnostics_only": (FLAG, "Add diagnostics beside the main server; never navigate."),
    "diagnostics": (FLAG, "False keeps navigation only."),
    "runs_project_code": (FLAG, "Start only in a trusted workspace."),
    "command": (_COMMAND, "The program's name or path. It is never given to a shell."),
    "alternative_commands": (WORDS, "Other names that the same program is installed under."),
    "args": (TEXTS, "The program's arguments."),
    "required_args": (TEXTS, "Flags that right answers need. Those that `args` lacks are added."),
    "tcp": (ADDRESS, "Connect to a running server at host:port instead of starting one."),
    "env": (TEXT_TABLE, "Added to the server's environment. The values are never shown."),
    "settings": (JSON_TABLE, "The server's workspace configuration, laid over the catalog's."),
    "init_options": (JSON_TABLE, "Sent with `initialize`. Replaces the built-in options wholesale."),
    "notifications": (WORDS, "Methods to send once after the handshake, with no parameters."),
    "workspace_folder": (WORD, "The folder announced to the server, in place of its root."),
    "toolchain": (
        one_of("python", "typescript", "typescript-native", "vue", "astro", "go", "rust"),
        "The rule that finds the project's own environment and its workspace root.",
    ),
    "startup_timeout_secs": (DEADLINE, "The deadline for `initialize`."),
    "shutdown_timeout_secs": (SECONDS, "How long the server may take to leave before it is killed."),
    "max_failures": (whole_number(1), "Failures in a row that make the server broken."),
    "readiness": (
        one_of("auto", "immediate", "log-message", "server-status", "index-progress"),
        "The sign that project-wide answers are complete.",
    ),
    "readiness_pattern": (PATTERN, "The log message or progress token that `readiness` waits for."),
    "trouble_pattern": (PATTERN, "The title of progress by which the server says that it cannot load."),
    "diagnostics_strategy": (
        one_of("auto", "pull", "push", "tsserver", "reopen", "cargo-check"),
        "How to get a file's complete diagnostics.",
    ),
    "project_scope": (
        one_of("pyright", "ty", "tsconfig", "clangd", "open-files"),
        "Whose project settings leave files out of searches; those are opened when they hold the name.",
    ),
    "search_limit": (whole_number(1), "The most files with a name in them that the server searches."),
    "diagnostics_program": (TEXT, "A program on PATH that the server needs for diagnostics."),
    "left_out_pattern": (PATTERN, "The error or diagnostic code for a file that is outside the build."),
    "push_only_types": (WORDS, "File types whose diagnostics cannot be pulled from this server."),
    "keeps_old_findings": (FLAG, "The server drops a file's stale findings only when that file changes."),
    "settle_ms": (whole_number(0), "How long a server that pushes in waves must be quiet."),
    "restart_on": (WORDS, "Patterns for files and package folders whose change needs a restart."),
    "opens_changed_files": (FLAG, "The server is deaf or slow to changed files, so they are opened."),
    "listed_types": (WORDS, "File types that the server lists from the disk, and may catch in mid-change."),
    "closes_changed_files": (FLAG, "The server takes in an open file's change badly, so it is closed."),
    "counts_byte_order_mark": (FLAG, "The server counts a byte-order mark as a column."),
    "extra_line_breaks": (TEXT, "Further characters that end a line for this server."),
    "unused_codes": (WORDS, "Codes of unused-code findings that the server does not tag as such."),
    "warning_codes": (WORDS, "Codes that the server reports as errors, though the file is not at fault."),
    "install_hint": (TEXT, "How to install the server by hand."),
    "install": (list_of(_RECIPE, f"a list, each item {_RECIPE.wanted}"), "Recipes for a managed install."),
    "version_args": (TEXTS, "The arguments of the version probe."),
    "causes": (list_of(_CAUSE, f"a list, each item {_CAUSE.wanted}"), "Known failures and their cures."),
}


def check_table(table: Any, keys: Keys, file: str, prefix: str = "") -> Table:
    """The table's values in the types of the model. Raises Invalid, naming the file, the key and the cure."""
    if not isinstance(table, dict):
        raise Invalid(f"{file}: {prefix.rstrip('.')} must be a table")
    checked = {}
    for key, value in table.items():
        if key not in keys:
            raise Invalid(f"{file}: unknown key {prefix}{key}{_misplaced(key) or suggestion(key, keys)}")
        shape = keys[key][0]
        if not shape.accepts(value):
            raise Invalid(f"{file}: {prefix}{key} must be {shape.wanted}")
        checked[key] = shape.convert(value)
    return checked


def _misplaced(key: str) -> str:
    if key == "enabled":
        return "; write disabled = true for one server, or move it above the first table for all"
    if key in SETTINGS_KEYS:
        return "; move it above the first table"
    return "; move it into a [servers.ID] table" if key in SERVER_KEYS else ""
