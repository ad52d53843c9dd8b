"""From the words of a command line to a command and its arguments.

This reads the table of parameters directly: a warm call has no time to load argparse.
"""

from __future__ import annotations

import os
from itertools import pairwise

from lspdeck.cli.command import COMMON, Command, Invocation
from lspdeck.cli.registry import FIRST_WORDS, family
from lspdeck.model.errors import Invalid
from lspdeck.model.spelling import suggestion

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from lspdeck.model.operations import Parameter

# What help calls an option's value, where the option's own name would mislead.
_VALUES = {"root": "DIR", "server_root": "DIR", "timeout": "SECONDS", "caller": "NAME"}


def wants_help(words: list[str]) -> bool:
    return words[:1] == ["help"] or not {"--help", "-h"}.isdisjoint(_before_dashes(words))


def wants_json(words: list[str]) -> bool:
    """For an error in the very arguments that would have said so."""
    words = _before_dashes(words)
    return "--format=json" in words or ("--format", "json") in pairwise(words)


def find_command(words: list[str]) -> tuple[Command, list[str]]:
    """The command with the longest name that these words start with, and the words that are left."""
    if not words or words[0] not in FIRST_WORDS:
        return _dashboard(words), words
    commands = family(words[0])
    for command in sorted(commands, key=lambda command: -len(command.name)):
        name = command.name.split()
        if words[: len(name)] == name:
            return command, words[len(name) :]
    names = [command.name for command in commands]
    written = " ".join(word for word in words[:3] if not word.startswith("-"))
    hint = suggestion(written, names) if written != words[0] else ""
    raise Invalid(f"`{written}` is not a whole command; there are: {', '.join(names)}{hint}")


def _dashboard(words: list[str]) -> Command:
    from lspdeck.cli.hosting import DASHBOARD

    misplaced = [word for word in words if word in FIRST_WORDS and not os.path.isdir(word)]
    if misplaced and words[0].startswith("-"):
        raise Invalid(f"options go after the command, as in `lspdeck {misplaced[0]} {words[0]} ...`")
    if words and not (words[0].startswith("-") or "/" in words[0] or os.path.exists(words[0])):
        hint = suggestion(words[0], FIRST_WORDS) or "; `lspdeck --help` lists the commands"
        raise Invalid(f"{words[0]} is neither a command nor a folder{hint}")
    return DASHBOARD


def parse(command: Command, words: list[str]) -> Invocation:
    options = {option_name(row): row for row in (*COMMON, *command.parameters) if row.option}
    given: dict[str, Any] = {}
    positional: list[str] = []
    remaining = iter(words)
    for word in remaining:
        if word == "--":
            positional += remaining
        elif word.startswith("-") and word != "-":
            name, equals, value = word.partition("=")
            if name not in options:
                meant = "; write --format json" if name == "--json" else suggestion(name, options)
                raise _misuse(command, f"unknown option {name}{meant}")
            given[options[name].name] = _option(command, options[name], value if equals else None, remaining)
        else:
            positional.append(word)
    for row in command.parameters:
        if row.option:
            continue
        if positional and row.kind == "paths":
            given[row.name], positional = positional, []
        elif positional:
            given[row.name] = _value(command, row, positional.pop(0))
        elif row.required:
            raise _misuse(command, f"{row.name.upper()} is missing: {row.help}")
    if positional:
        raise _misuse(command, f"one argument too many: {positional[0]}")
    return Invocation(command.name, given)


def _option(command: Command, row: Parameter, written: str | None, remaining: Iterator[str]) -> Any:
    if row.kind == "flag":
        if written is not None:
            raise _misuse(command, f"{option_name(row)} takes no value")
        return True
    written = next(remaining, None) if written is None else written
    if not written:
        raise _misuse(command, f"{option_name(row)} needs a value")
    return _value(command, row, written)


def _value(command: Command, row: Parameter, written: str) -> Any:
    name = option_name(row) if row.option else row.name.upper()
    choices = command.choices.get(row.name)
    if choices and written not in choices:
        raise _misuse(command, f"{name} must be one of {', '.join(choices)}, not {written!r}")
    if row.kind != "number":
        return written
    try:
        return int(written)
    except ValueError:
        raise _misuse(command, f"{name} takes a whole number, not {written!r}") from None


def option_name(row: Parameter) -> str:
    return "--" + row.name.replace("_", "-")


def synopsis(command: Command, *, options: bool = True) -> str:
    """Such as `rename TARGET NEW_NAME [--dry-run]`."""
    shapes = [_shape(command, row) for row in command.parameters if options or not row.option]
    return " ".join([*command.name.split(), *shapes])


def _shape(command: Command, row: Parameter) -> str:
    return written_form(command, row) if row.required else f"[{written_form(command, row)}]"


def written_form(command: Command, row: Parameter) -> str:
    if not row.option:
        return row.name.upper() + "..." * (row.kind == "paths")
    if row.kind == "flag":
        return option_name(row)
    value = "|".join(command.choices.get(row.name, ())) or _VALUES.get(row.name)
    return f"{option_name(row)} {value or ('N' if row.kind == 'number' else row.name.upper())}"


def _misuse(command: Command, cause: str) -> Invalid:
    return Invalid(f"{cause}\nusage: lspdeck {synopsis(command)}")


def _before_dashes(words: list[str]) -> list[str]:
    return words[: words.index("--")] if "--" in words else words
