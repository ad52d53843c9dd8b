"""Which module holds which commands. Only the module of the command that runs is loaded."""

from __future__ import annotations

from lspdeck.model.operations import PUBLIC_OPERATIONS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from lspdeck.cli.command import Command

# Each module has a tuple named COMMANDS; these are the first words of their names.
_MODULES = {
    "operations": tuple(PUBLIC_OPERATIONS),
    "listing": ("check", "catalog"),
    "installs": ("install", "uninstall"),
    "settings": ("config",),
    "trust": ("trust",),
    "plugins": ("plugin",),
    "agents": ("mcp", "hook", "setup", "tools", "call"),
    "records": ("artifact", "transcript"),
    "hosting": ("serve", "shutdown"),
    "completion": ("completion",),
}
FIRST_WORDS = {word: module for module, words in _MODULES.items() for word in words}


def commands_of(module: str) -> tuple[Command, ...]:
    commands: tuple[Command, ...] = __import__(f"lspdeck.cli.{module}", fromlist=["COMMANDS"]).COMMANDS
    return commands


def family(word: str) -> list[Command]:
    """The commands whose names start with this word."""
    return [command for command in commands_of(FIRST_WORDS[word]) if command.name.split()[0] == word]


def all_commands() -> list[Command]:
    return [command for module in _MODULES for command in commands_of(module)]
