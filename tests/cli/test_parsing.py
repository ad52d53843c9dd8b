import shlex
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lspdeck.cli.helptext import help_for
from lspdeck.cli.parsing import find_command, parse
from lspdeck.cli.registry import FIRST_WORDS, all_commands
from lspdeck.model.errors import Invalid


def read(words):
    return parse(*find_command(words))


@pytest.mark.parametrize(
    ("line", "arguments"),
    [
        ("rename --dry-run a.py:1:1 b", {"target": "a.py:1:1", "new_name": "b", "dry_run": True}),
        ("diagnostics a --timeout=5 b -- --c", {"paths": ["a", "b", "--c"]}),
        ("actions f --apply 2", {"target": "f", "apply": 2}),
        ("stop", {}),
        (".", {"dir": "."}),
    ],
)
def test_arguments(line, arguments):
    assert read(line.split()).arguments == arguments


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("refrences x", "did you mean references"),
        ("def x", "did you mean definition"),
        ("config shwo", "did you mean config show"),
        ("hover", "TARGET is missing"),
        ("hover a b", "one argument too many: b"),
        ("format a --dryrun", "did you mean --dry-run"),
        ("format a --dry-run=no", "takes no value"),
        ("status --root", "--root needs a value"),
        ("status --format xml", "one of text, json"),
        ("actions f --apply one", "whole number"),
        ("hover f --timeout nan", "number of seconds"),
        ("hover f --timeout 0", "above 0"),
        ("--format json status", "options go after the command"),
    ],
)
def test_a_mistake_is_named(line, cause):
    with pytest.raises(Invalid, match=cause):
        read(line.split())


@given(
    st.lists(st.sampled_from([*FIRST_WORDS, "--", "-", "--root", "--timeout", "--apply", "-h"]) | st.text())
)
def test_any_words_give_a_command_or_a_named_mistake(words):
    with suppress(Invalid):
        assert read(words).name.split()[:1] in ([], words[:1])
    with suppress(Invalid):
        assert "lspdeck" in help_for([*words, "--help"]) or words[0] in FIRST_WORDS


def test_every_command_is_in_the_help_with_examples_that_parse():
    commands = all_commands()
    assert {command.name.split()[0] for command in commands} == set(FIRST_WORDS)
    overview = help_for(["--help"])
    for command in commands:
        assert f"\n  {command.name} " in overview
        assert command.help in help_for(["help", *command.name.split()])
        for example in command.examples:
            assert read(shlex.split(example)).name == command.name
