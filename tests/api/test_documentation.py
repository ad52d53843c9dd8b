"""The examples of the pages on commands and on Python, run for real."""

import os
import re
import subprocess
import sys

import pytest

from lspdeck.cli.registry import FIRST_WORDS
from tests.support.command import PROGRAM
from tests.support.manual import examples, page
from tests.support.shop import FILES


def test_the_commands_page_names_every_command_and_shows_the_project_that_it_uses():
    text = page("commands.md")
    assert [word for word in FIRST_WORDS if not re.search(f"`{word}[` ]", text)] == []
    assert examples("commands.md", "python") == [FILES["src/cart.py"], FILES["src/app.py"]]


def test_the_commands_print_what_the_page_says(lspdeck, shop):
    environment = os.environ | {"PATH": f"{os.path.dirname(PROGRAM)}:{os.environ['PATH']}"}
    for example in re.split(r"^\$ ", "".join(examples("commands.md", "console")), flags=re.MULTILINE)[1:]:
        line, _, expected = example.partition("\n")
        run = subprocess.run(
            f"({line}) 2>&1", shell=True, cwd=shop, env=environment, capture_output=True, text=True
        )
        assert run.stdout == expected, line


@pytest.mark.parametrize(
    ("code", "expected"),
    list(zip(examples("python.md", "python"), examples("python.md", "text"), strict=True)),
    ids=["shared", "private"],
)
def test_the_python_examples_print_what_the_page_says(lspdeck, shop, code, expected):
    run = subprocess.run(
        [sys.executable, "-W", "error", "-c", code], cwd=shop, capture_output=True, text=True
    )
    assert run.stdout == expected, run.stderr
    assert "Warning" not in run.stderr
