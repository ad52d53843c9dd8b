"""The text of `--help`."""

from collections.abc import Sequence

from lspdeck.cli.command import COMMON, Command
from lspdeck.cli.hosting import DASHBOARD
from lspdeck.cli.parsing import find_command, synopsis, written_form
from lspdeck.cli.registry import FIRST_WORDS, all_commands, family
from lspdeck.model.operations import OPERATIONS
from lspdeck.present.words import aligned

_INTRODUCTION = """\
usage: lspdeck [DIR]                 open the dashboard
       lspdeck COMMAND [ARGUMENTS]   use the same servers from a shell, a script or an agent"""
_EXAMPLES = (
    "status",
    "definition src/app.py:12:total",
    "references Cart.add --format json",
    "diagnostics src",
    "rename src/cart.py::Cart.add append --dry-run",
    "setup claude",
)
_CLOSING = """\
A TARGET is FILE:LINE:COL, FILE:LINE:NAME, FILE::Class.method or a bare NAME; lines and columns count from 1.
Exit status: 0 a complete answer, 1 errors found, 2 bad input, 3 no complete answer.
`lspdeck COMMAND --help` describes one command, and `lspdeck --version` names the release."""
_ABOUT_SERVERS = ("status", "why", "logs", "check", "catalog", "install", "uninstall", "serve", "shutdown")


def help_for(words: list[str]) -> str:
    words = [word for word in words[words[0] == "help" :] if word not in ("--help", "-h")]
    if not words or words[0].startswith("-"):
        return _overview()
    if words[0] not in FIRST_WORDS:
        return _page(find_command(words)[0])
    commands = family(words[0])
    written = " ".join(words) + " "
    named = [command for command in commands if written.startswith(command.name + " ")]
    below = [command for command in commands if command.name.startswith(written)] if named else commands
    pages = [_page(max(named, key=lambda command: len(command.name)))] if named else []
    return _sections(*pages, _table("Commands", [(synopsis(command), command.help) for command in below]))


def _overview() -> str:
    groups: dict[str, list[tuple[str, str]]] = {
        title: [] for title in ("Questions", "Edits", "Servers", "Agents", "Set-up")
    }
    for command in all_commands():
        groups[_group(command)].append((synopsis(command, options=False), command.help))
    tables = [_table(title, rows) for title, rows in groups.items()]
    return _sections(_INTRODUCTION, *tables, _options(DASHBOARD), _examples(_EXAMPLES), _CLOSING)


def _group(command: Command) -> str:
    word = command.name.split()[0]
    kind = OPERATIONS[word].kind if word in OPERATIONS else None
    if word in _ABOUT_SERVERS or kind == "control":
        return "Servers"
    if kind:
        return "Edits" if kind == "edit" else "Questions"
    return "Agents" if FIRST_WORDS[word] in ("agents", "records") else "Set-up"


def _page(command: Command) -> str:
    arguments = []
    for row in command.parameters:
        choices = "" if row.option else ", ".join(command.choices.get(row.name, ()))
        arguments.append((written_form(command, row), f"{row.help}: {choices}" if choices else row.help))
    return _sections(
        f"usage: lspdeck {synopsis(command)}",
        command.help + ".",
        _table("Arguments", arguments),
        _options(command),
        _examples(command.examples),
    )


def _options(command: Command) -> str:
    return _table("Options of every command", [(written_form(command, row), row.help) for row in COMMON])


def _examples(examples: Sequence[str]) -> str:
    return _table("Examples", [(f"lspdeck {example}", "") for example in examples])


def _table(title: str, rows: list[tuple[str, str]]) -> str:
    return "\n".join([f"{title}:", *aligned(rows, "  ")]) if rows else ""


def _sections(*sections: str) -> str:
    return "\n\n".join(filter(None, sections))
