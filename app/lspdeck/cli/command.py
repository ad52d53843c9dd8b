"""What a command is, and what it is given when it runs. A warm call imports this module."""

from __future__ import annotations

import os

from lspdeck.cli.output import print_json, say
from lspdeck.config.workspace import find_workspace
from lspdeck.host.wire import LONGEST_TIMEOUT_SECS
from lspdeck.model.errors import Invalid
from lspdeck.model.operations import DEFAULT_TIMEOUT, Parameter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from typing import Any

# Every command takes these.
COMMON = (
    Parameter("root", "the workspace; by default the nearest project at or above here", "path", option=True),
    Parameter("format", "the form of the output", option=True),
    Parameter("timeout", f"how many seconds to wait; {DEFAULT_TIMEOUT:g} by default", option=True),
    Parameter("caller", "whose last report, warnings and undo these are", option=True),
)


class Command:
    """`name` may be several words, as in `config show`. `run` raises a DeckError, or returns an exit status
    unless that is 0.

    `choices` holds the values that a parameter allows, by its name. An example leaves out `lspdeck`.
    """

    __slots__ = ("choices", "examples", "help", "name", "parameters", "run")

    def __init__(
        self,
        name: str,
        help: str,
        run: Callable[[Invocation], int | None],
        *parameters: Parameter,
        choices: Mapping[str, Sequence[str]] | None = None,
        examples: Sequence[str] = (),
    ) -> None:
        self.name = name
        self.help = help
        self.run = run
        self.parameters = parameters
        self.choices = {"format": ("text", "json"), **(choices or {})}
        self.examples = examples


class Invocation:
    """One run of a command. `arguments` holds those of its own parameters that were given."""

    __slots__ = ("arguments", "caller", "json", "name", "root", "timeout")

    def __init__(self, name: str, given: dict[str, Any]) -> None:
        self.name = name
        self.root: str | None = given.pop("root", None)
        self.json: bool = given.pop("format", "text") == "json"
        self.timeout = _seconds(given.pop("timeout", DEFAULT_TIMEOUT))
        self.caller: str = given.pop("caller", "cli")
        self.arguments = given

    @property
    def cwd(self) -> str:
        try:
            return os.getcwd()
        except FileNotFoundError:
            if self.root and os.path.isabs(self.root):
                return self.root
            raise Invalid("the current folder no longer exists") from None

    @property
    def workspace(self) -> str:
        return find_workspace(self.cwd, self.root)

    def report(self, data: object, *lines: str) -> None:
        """Print the result in the format that was asked for. The lines may hold text from anywhere."""
        if self.json:
            print_json(data)
        else:
            say("\n".join(lines))


def _seconds(written: str | float) -> float:
    try:
        if 0 < float(written) <= LONGEST_TIMEOUT_SECS:
            return float(written)
    except ValueError:
        pass
    raise Invalid(f"--timeout takes a number of seconds, above 0 and up to a day, not {written!r}")
