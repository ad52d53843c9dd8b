"""Following one recipe into a new build, and checking the server that comes of it."""

import asyncio
import os
import re
import shlex
import time

from lspdeck.client.causes import explain_unstartable
from lspdeck.client.output import Output
from lspdeck.install.checks import check_program, empty_folder
from lspdeck.install.needs import manual_command
from lspdeck.install.recipes import Steps, expose, plan_steps
from lspdeck.install.running import OnLine, run
from lspdeck.model.server import Recipe, ServerSpec
from lspdeck.model.status import Failure, InstallCheck
from lspdeck.routing.facts import Facts
from lspdeck.routing.plan import Assignment, confine

_COMMAND_MINUTES = 30
_FIRST_ERROR = re.compile(r"(?im)^(?:npm )?(?:error|fatal|critical)\b[: ]+(?!code |errno |syscall )(\w.*)")


class Build:
    def __init__(self, facts: Facts, spec: ServerSpec, folder: str, on_output: OnLine) -> None:
        self._facts = facts
        self._spec = spec
        self._folder = folder
        self._on_output = on_output
        self._output = Output(spec.env.values())

    async def make(self, recipe: Recipe, installer: str) -> InstallCheck:
        spec = self._spec
        steps = plan_steps(recipe, installer, os.path.join(self._folder, "packages"))
        for command in steps.commands:
            if failure := await self._run(recipe.via, command, steps):
                return InstallCheck(spec.id, passed=False, failure=failure)
        programs = (os.path.join(steps.programs, name) for name in (spec.command, *spec.alternative_commands))
        program = next(filter(os.path.isfile, programs), None)
        if program is None:
            cause = f"no program named {spec.command} came with {', '.join(recipe.packages)}"
            return InstallCheck(spec.id, passed=False, failure=self._failure(cause))
        entry = os.path.join(self._folder, "bin", os.path.basename(program))
        expose(steps, program, entry)
        self._on_output(f"Checking that {spec.id} starts")
        # Away from the workspace, so that a fault of this one project cannot undo a sound install.
        with empty_folder() as root:
            check = await check_program(self._facts, Assignment(spec, root, entry))
        if check.failure and recipe.via == "conda" and " " in self._folder:
            check.failure.cure = "some conda packages need a path without spaces: point XDG_DATA_HOME at one"
        return check

    async def _run(self, name: str, command: list[str], steps: Steps) -> Failure | None:
        """In the build's own folder, where no project's .npmrc, go.mod or cargo settings apply."""
        self._on_output(f"$ {shlex.join(command)}")
        env = confine(self._facts, {**self._facts.environment, **steps.env})
        try:
            async with asyncio.timeout(_COMMAND_MINUTES * 60):
                exit_code = await run(command, self._folder, env, self._show)
        except TimeoutError:
            return self._failure(f"{name} did not finish within {_COMMAND_MINUTES} minutes")
        except OSError as error:
            return explain_unstartable(command[0], error)
        if exit_code == 0:
            return None
        found = _FIRST_ERROR.search(self._output.evidence())
        reason = f": {found[1][:200]}" if found else ""
        return self._failure(f"{name} exited with status {exit_code}{reason}", exit_code)

    def _show(self, line: str) -> None:
        self._output.add_log_message(line)
        self._on_output(self._output.redact(line))

    def _failure(self, cause: str, exit_code: int | None = None) -> Failure:
        cure = f"try again, or install it by hand: {manual_command(self._spec)}"
        return Failure(cause, cure, exit_code, self._output.evidence(), time.time())
