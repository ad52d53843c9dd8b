"""Turning the evidence of a failure into a cause and a cure, in plain words."""

import errno
import os
import re
import signal
import time

from lspdeck.model.server import Cause, ServerSpec
from lspdeck.model.status import Failure

REJECTED_ARGUMENTS = Cause(
    r"(?im)(?:unknown|unrecogni[sz]ed|unexpected|invalid|bad|illegal) (?:command line )?"
    r"(?:argument|option|flag|(?:sub)?command)|flag provided but not defined|^\s*usage:"
    r"|Connection input stream is not set",
    "it rejected its arguments",
    "compare `args` in its settings with the server's --help",
)
# A group in a pattern fills the `{}` of its cause and cure.
_COMMON = (
    Cause(
        r"Unknown binary '([^']+)' in [^\n]*toolchain|'([^']+)' is not installed for the toolchain",
        "the command is a rustup shim, and its component is not installed",
        "run: rustup component add {}",
    ),
    Cause(
        r"(?:pyenv|rbenv|nodenv|goenv): (\S+): command not found"
        r"|No version is set for (?:command|shim:) (\S+)",
        "the command is a version manager's shim, and the selected version lacks {}",
        "install {} for the selected version, or select one that has it",
    ),
    Cause(
        r"env: \W?([\w.-]+)\W?: No such file or directory|(\S+): bad interpreter|exec: (\S+): not found",
        "its interpreter, {}, is not installed or not on PATH",
        "install {}, or add its folder to PATH",
    ),
    Cause(
        r"(?is)requires? node(?:\.js)?\b|unsupported (?:engine|node)|ERR_REQUIRE_ESM"
        r"|ERR_UNKNOWN_BUILTIN_MODULE|No such built-in module|Cannot find module 'node:"
        r"|SyntaxError: Unexpected token.*\.js:\d+|SyntaxError: The requested module 'node:",
        "this Node.js is too old for the server",
        "install a current Node.js, and put it first on PATH",
    ),
    Cause(
        r"Cannot find (?:module|package) '([^']+)'|No module named '([^']+)'",
        "its install is incomplete: {} is missing",
        "reinstall the server",
    ),
    Cause(
        r"error while loading shared libraries: ([^:\s]+)|Library not loaded: (\S+)",
        "it needs the library {}, which is missing",
        "install {}, or reinstall the server",
    ),
    REJECTED_ARGUMENTS,
    Cause(
        r"(?i)out of memory|OutOfMemoryError",
        "it ran out of memory",
        "exclude large folders from the project, or raise the server's own memory limit",
    ),
)

_CRASH_CURE = "if this repeats, update the server"


def recognise(spec: ServerSpec, output: str) -> tuple[str, str] | None:
    """The cause and cure that this output shows. The server's own known causes come first."""
    for known in (*spec.causes, *_COMMON):
        if found := re.search(known.pattern, output):
            name = next((group for group in found.groups() if group), "")
            return known.cause.replace("{}", name), known.cure.replace("{}", name)
    return None


def explain(spec: ServerSpec, output: str, exit_code: int | None) -> Failure:
    """Why a process ended by itself."""
    if exit_code in (-signal.SIGKILL, -signal.SIGTERM):
        cause = f"it was killed by {signal.Signals(-exit_code).name}"
        cure = "if nobody killed it, the machine may be short of memory"
    elif known := recognise(spec, output):
        cause, cure = known
    elif exit_code is not None and exit_code < 0:
        cause, cure = f"it was ended by signal {-exit_code} ({signal.strsignal(-exit_code)})", _CRASH_CURE
    else:
        cause = "it closed the connection" if exit_code is None else f"it exited with status {exit_code}"
        if lines := output.strip().splitlines():
            telling = [line for line in lines if re.search(r"(?i)error|panic|fatal", line)] or lines
            cause += f": {telling[-1].strip()[:200]}"
        cure = (
            f"`lspdeck logs {spec.id}` shows its error output"
            if lines
            else "run its command by hand to see why"
        )
    return Failure(cause, cure, exit_code, output, time.time())


def explain_unstartable(program: str, error: OSError) -> Failure:
    """Why a program could not be run at all."""
    if error.errno == errno.EACCES:
        cause, cure = f"{program} has no execute permission", f"run: chmod +x {program}"
    elif error.errno == errno.ENOEXEC:
        cause, cure = f"{program} is not a program for this machine", "reinstall the server"
    elif error.errno == errno.ENOENT and error.filename == program and os.access(program, os.R_OK):
        with open(program, "rb") as file:
            first_line = file.readline(200).decode(errors="replace")
        interpreter = first_line[2:].strip() if first_line.startswith("#!") else "the system's program loader"
        cause, cure = f"its interpreter, {interpreter}, does not exist", "reinstall the server"
    else:
        cause, cure = (
            f"it could not be run: {error.strerror}: {error.filename or program}",
            "check its command",
        )
    return Failure(cause, cure, at=time.time())


def explain_not_lsp(behaviour: str, output: str) -> Failure:
    cure = "check that `args` selects LSP over stdio, and that no wrapper script prints to stdout"
    return Failure(f"its output is not LSP: it {behaviour}", cure, None, output, time.time())


def explain_slow_start(spec: ServerSpec, output: str) -> Failure:
    cause = f"its start timed out: no answer to initialize within {spec.startup_timeout_secs:g} s"
    cure = (
        f"check that `args` selects stdio; if it is only slow, raise servers.{spec.id}.startup_timeout_secs"
    )
    return Failure(cause, cure, None, output, time.time())


def explain_hang(behaviour: str, output: str) -> Failure:
    return Failure(f"it hung: {behaviour}", _CRASH_CURE, None, output, time.time())
