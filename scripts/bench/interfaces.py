"""The ways to reach lspdeck. Each turns a trial into an action, or None if it lacks the operation."""

from collections.abc import Callable
from functools import partial
from typing import Any

import psutil

from scripts.bench import processes, scratch
from scripts.bench.channel import LineChannel
from scripts.bench.deck import Agent, command
from scripts.bench.session import Session
from scripts.bench.sheet import Timed
from scripts.bench.terminal import ENTER, ESCAPE, Terminal
from scripts.bench.trials import Trial

Action = Callable[[], Any]


class Python:
    NAME = "Python"

    def __init__(self, session: Session) -> None:
        interpreter = scratch.lspdeck().with_name("python")
        self._caller = LineChannel(session.spawn(interpreter, "-P", scratch.PROGRAMS / "python_caller.py"))

    def action(self, trial: Trial, number: int) -> Action | None:
        given = {name: [value] if name == "paths" else value for name, value in trial.given(number).items()}
        return lambda: Timed(
            *self._caller.request(trial.operation, given | {"dry_run": True} if trial.dry_run else given)
        )


class Mcp:
    NAME = "MCP"

    def __init__(self, session: Session) -> None:
        self._agent = Agent(session)

    def action(self, trial: Trial, number: int) -> Action | None:
        if trial.operation in ("start", "logs"):
            return None
        given = {
            "file_path" if name in ("file", "paths") else name: value
            for name, value in trial.given(number).items()
        }
        applied = {"apply": True} if trial.operation in ("rename", "undo") and not trial.dry_run else {}
        return partial(self._agent.ask, "lsp", operation=trial.operation, **given, **applied)


class Cli:
    NAME = "CLI"

    def __init__(self, session: Session) -> None:
        self._session = session

    def action(self, trial: Trial, number: int) -> Action | None:
        words = [trial.operation, *trial.given(number).values(), *["--dry-run"] * trial.dry_run]
        return partial(command, self._session, *words)


class Dashboard:
    """From the key in Explore, with the cursor in place, to the painted answer."""

    NAME = "dashboard"
    _SETTLING_SECS = 0.15

    def __init__(self, session: Session) -> None:
        self._terminal = Terminal(session, scratch.lspdeck())
        self._terminal.painted("attached")

    def action(self, trial: Trial, number: int) -> Action | None:
        """Also moves the cursor there."""
        if not trial.keys:
            return None
        *lead, key, sign = trial.keys
        place = trial.given(number).get("target") or trial.given(number)["file"] + ":1"
        for keys in (ESCAPE, "4", ":", place + ENTER, *lead):
            self._terminal.press(keys)
            self._terminal.watch(self._SETTLING_SECS)
        return partial(self._terminal.press, key, sign)

    def close(self) -> None:
        processes.end([psutil.Process(self._terminal.process.pid)])
