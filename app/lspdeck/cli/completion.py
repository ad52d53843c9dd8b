"""Shell completion. Each shell's script asks `lspdeck completion words`, so none of them goes out of date."""

import re

from lspdeck.cli.command import COMMON, Command, Invocation
from lspdeck.cli.parsing import find_command, option_name
from lspdeck.cli.registry import FIRST_WORDS, family
from lspdeck.model.errors import DeckError
from lspdeck.model.operations import Parameter

# With no candidates, each falls back on the shell's own completion of file names.
_SCRIPTS = {
    "bash": """\
_lspdeck() {
    local IFS=$'\\n'
    COMPREPLY=($(lspdeck completion words -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _lspdeck lspdeck""",
    "zsh": """\
_lspdeck() {
    local -a found
    found=(${(f)"$(lspdeck completion words -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
    if (( $#found )); then compadd -a found; else _files; fi
}
compdef _lspdeck lspdeck""",
    "fish": """\
function __lspdeck
    set -l current (commandline -ct)
    lspdeck completion words -- (commandline -opc)[2..] "$current" 2>/dev/null | string match -e ''
    or __fish_complete_path "$current"
end
complete -c lspdeck -f -a '(__lspdeck)'""",
}


def _print_script(invocation: Invocation) -> None:
    print(_SCRIPTS[invocation.arguments["shell"]])


def _print_words(invocation: Invocation) -> None:
    *before, current = invocation.arguments["words"]
    for word in dict.fromkeys(_candidates(before, current, invocation)):
        # The shell will paste it into a command line.
        if word.startswith(current) and re.fullmatch(r"[\w.@+-]+", word):
            print(word)


def _candidates(before: list[str], current: str, invocation: Invocation) -> list[str]:
    if before in ([], ["help"]) and not current.startswith("-"):
        return list(FIRST_WORDS)
    names = (
        [command.name.split() for command in family(before[0])] if before and before[0] in FIRST_WORDS else []
    )
    next_words = [name[len(before)] for name in names if name[:-1][: len(before)] == before]
    try:
        command, written = find_command(before)
        return next_words + _arguments(command, written, current, invocation)
    except DeckError:
        return next_words


def _arguments(command: Command, written: list[str], current: str, invocation: Invocation) -> list[str]:
    options = {option_name(row): row for row in (*command.parameters, *COMMON) if row.option}
    if current.startswith("-"):
        return [*options, "--help"]
    positional = [row for row in command.parameters if not row.option]
    awaited = None
    for word in written:
        if awaited:
            awaited = None
        elif word in options:
            awaited = None if options[word].kind == "flag" else options[word]
        else:
            positional = positional[1:]
    row = awaited or next(iter(positional), None)
    if row and row.kind == "server":
        from lspdeck.config.settings import SettingsSource

        return sorted(SettingsSource(invocation.workspace).current().servers)
    return list(command.choices.get(row.name, ())) if row else []


COMMANDS = (
    Command(
        "completion",
        "Print a shell's script that completes commands, options and server ids",
        _print_script,
        Parameter("shell", "the shell"),
        choices={"shell": tuple(_SCRIPTS)},
        examples=["completion bash"],
    ),
    Command(
        "completion words",
        "Print what could complete the last word, for those scripts",
        _print_words,
        Parameter("words", "the words after `lspdeck`", "paths"),
        examples=["completion words -- restart go"],
    ),
)
