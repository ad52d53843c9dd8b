"""A server as data: its entry in the catalog or settings, and the exact way it is launched."""

import os
from dataclasses import dataclass, field
from fnmatch import fnmatch
from typing import Any, NamedTuple

REDACTED = "<redacted>"
"""Stands for a value of `env` wherever that would be shown."""
TOOLCHAIN_VARIABLES = ("PATH", "VIRTUAL_ENV", "CONDA_PREFIX")
"""What decides, in a caller's environment, which programs a server gets."""


@dataclass(frozen=True, slots=True)
class Cause:
    """A failure that a server is known for: a regular expression over its output, and what it means."""

    pattern: str
    cause: str
    cure: str


@dataclass(frozen=True, slots=True)
class Recipe:
    """One way to install a server. `via` is `npm`, `pip`, `go`, `cargo`, `gem` or `conda`."""

    via: str
    packages: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class ServerSpec:
    """The keys of a catalog file or a `[servers.ID]` table; `id`, `origin` and `sources` are derived."""

    id: str
    name: str = ""
    aliases: tuple[str, ...] = ()
    homepage: str = ""
    origin: str = "builtin"
    """`builtin`, `custom`, or `plugin:NAME@MARKET`."""
    sources: dict[str, str] = field(default_factory=dict, compare=False)
    """For each key that the catalog did not set, the file that did."""
    extends: str | None = None
    disabled: bool = False

    # Routing.
    file_types: tuple[str, ...] = ()
    """Extensions without their dot, or whole file names."""
    language_ids: dict[str, str] = field(default_factory=dict)
    """By file type. A type that is not listed is its own language id."""
    root_markers: tuple[str, ...] = ()
    strict: bool = False
    """Decline a file that has no marker."""
    weight: int | None = None
    diagnostics_only: bool = False
    diagnostics: bool = True
    runs_project_code: bool = False

    # Launching.
    command: str = ""
    alternative_commands: tuple[str, ...] = ()
    args: tuple[str, ...] = ()
    required_args: tuple[str, ...] = ()
    """Flags without which its answers are wrong, and which an override of `args` therefore keeps."""
    tcp: str | None = None
    env: dict[str, str] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    init_options: dict[str, Any] = field(default_factory=dict)
    notifications: tuple[str, ...] = ()
    """Methods sent once after the handshake, for switches that the server has no setting for."""
    workspace_folder: str | None = None
    toolchain: str | None = None
    """The name of the rule that finds the project's own environment and its workspace root."""
    startup_timeout_secs: float = 15
    shutdown_timeout_secs: float = 5
    max_failures: int = 2

    # Knowing that an answer is whole and fresh.
    readiness: str = "auto"
    """`auto`, `immediate`, `log-message`, `server-status` or `index-progress`."""
    readiness_pattern: str | None = None
    """The log message, or the progress token, that `readiness` waits for."""
    trouble_pattern: str | None = None
    """The title of progress that is no work, but stays for as long as the project cannot be loaded."""
    diagnostics_strategy: str = "auto"
    """`auto`, `pull`, `push`, `tsserver`, `reopen` or `cargo-check`."""
    project_scope: str | None = None
    """What leaves files out of its searches: `pyright`, `ty`, `tsconfig`, `clangd` or `open-files`."""
    search_limit: int | None = None
    """It searches no more than this many of the files that hold a name."""
    diagnostics_program: str | None = None
    """A program without which it finds nothing wrong in any file."""
    left_out_pattern: str | None = None
    """The error, or the code of the diagnostic, by which it says that a file is no part of the build."""
    push_only_types: tuple[str, ...] = ()
    """File types whose diagnostics it pushes, though the others can be pulled."""
    keeps_old_findings: bool = False
    """What it noticed in a file while answering a question stays, stale or not, until the file changes."""
    settle_ms: int = 0
    """For a server that pushes in waves: how long it must be quiet before its last push counts."""
    restart_on: tuple[str, ...] = ()
    """Patterns for file names, and for package folders such as `node_modules`, that it rereads unreliably."""
    opens_changed_files: bool = False
    """It ignores news of changed files, or acts on it late, so they have to be opened."""
    listed_types: tuple[str, ...] = ()
    """File types that it lists from the disk by itself, keeping what it saw of one in mid-change."""
    closes_changed_files: bool = False
    """It takes in a change to an open file late or wrongly, so those have to be closed."""
    counts_byte_order_mark: bool = False
    extra_line_breaks: str = ""
    """Characters that end a line for this server, though not in the protocol."""
    unused_codes: tuple[str, ...] = ()
    """Codes of its unused-code findings that it does not tag as such."""
    warning_codes: tuple[str, ...] = ()
    """Codes that it reports as errors, though they are no fault of the file."""

    # Installing and checking.
    install_hint: str = ""
    install: tuple[Recipe, ...] = ()
    version_args: tuple[str, ...] = ("--version",)
    causes: tuple[Cause, ...] = ()

    @property
    def all_args(self) -> tuple[str, ...]:
        given = {argument.partition("=")[0] for argument in self.args}
        return *self.args, *(flag for flag in self.required_args if flag.partition("=")[0] not in given)

    def file_type(self, path: str) -> str | None:
        """The entry of `file_types` that this file has, by whole name or extension, in any letter case."""
        name = os.path.basename(path).lower()
        for file_type in self.file_types:
            lowered = file_type.lower()
            if name == lowered or name.endswith("." + lowered):
                return file_type
        return None

    def restarts_on(self, path: str) -> bool:
        name = os.path.basename(path)
        return any(fnmatch(name, pattern) for pattern in self.restart_on)

    def language_id(self, path: str) -> str:
        file_type = self.file_type(path) or "plaintext"
        return self.language_ids.get(file_type, file_type.lower())


@dataclass(frozen=True, slots=True)
class Launch:
    """Everything needed to start one server for one root. When two launches differ, the server restarts."""

    spec: ServerSpec
    root: str
    """Absolute. The server's working folder, and its workspace folder unless the spec names another."""
    argv: tuple[str, ...]
    """Starts with the resolved path; empty for a TCP server."""
    init_options: dict[str, Any] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    binary_stamp: tuple[int, ...] = ()
    """Changes when the binary is replaced or its permissions change."""
    facts: dict[str, str] = field(default_factory=dict)
    env: dict[str, str] = field(default_factory=dict, compare=False)
    """The whole environment of the process."""
    package_folders: tuple[str, ...] = field(default=(), compare=False)
    """Where installed packages appear, such as a virtualenv's `site-packages`."""
    notes: tuple[str, ...] = field(default=(), compare=False)
    """Why answers may be weaker: what was passed over for want of trust, or a missing SDK."""
    obstacle: Cause | None = None
    """Why it cannot work yet, when that is known without starting it."""
    companion: "Launch | None" = None
    """A second server that this one relies on, as Vue's relies on TypeScript's."""


class Listed(NamedTuple):
    """A known server, and whether its program resolves."""

    spec: ServerSpec
    command: str
    """The name that was found, or the one that is needed."""
    binary: str | None
    superseded_by: str | None
    needs_trust: bool
