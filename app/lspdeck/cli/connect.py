"""The `setup` command, which says each step as it takes it."""

import asyncio
from typing import Any

from lspdeck.agents import setup
from lspdeck.agents.hints import lacking_for_code
from lspdeck.agents.integrations import INTEGRATIONS
from lspdeck.agents.program import program_for_agents, prove
from lspdeck.cli.command import Invocation
from lspdeck.cli.output import print_json, stdout_ink
from lspdeck.config import trust
from lspdeck.config.editing import Rewrite
from lspdeck.install.needs import how_to_install
from lspdeck.model.plain import to_plain
from lspdeck.present.answers import diff_lines
from lspdeck.present.installs import findings
from lspdeck.present.status import MARKS
from lspdeck.routing.exposure import would_run
from lspdeck.routing.facts import Facts, current_facts
from lspdeck.workspace.paths import shown_path


def set_up(invocation: Invocation) -> None:
    steps = _Steps(invocation)
    if "remove" in invocation.arguments:
        steps.disconnect()
    else:
        steps.connect()
    if invocation.json:
        print_json(steps.result)


class _Steps:
    def __init__(self, invocation: Invocation) -> None:
        self.result: dict[str, Any] = {"agent": invocation.arguments["agent"]}
        self._integration = INTEGRATIONS[invocation.arguments["agent"]]
        self._workspace = invocation.workspace
        self._is_dry_run = "dry_run" in invocation.arguments
        self._is_quiet = invocation.json
        self._ink = stdout_ink()

    def disconnect(self) -> None:
        drafts = setup.drafts_for_removal(self._integration, self._workspace)
        self._change(drafts, f"{self._integration.title}'s settings hold no entry of lspdeck's.")
        if drafts and not self._is_dry_run and trust.is_trusted(self._workspace):
            self._say("The project stays trusted; `lspdeck trust revoke` takes that back.")

    def connect(self) -> None:
        self.result["command"] = program = program_for_agents()
        drafts, tied = setup.drafts_for_setup(self._integration, self._workspace, program)
        if not self._is_dry_run:
            prove(program, self._workspace)
            self._say(f"Ran {program} as an agent would: the MCP server and the hook answer.")
            # A running agent may have changed its files meanwhile.
            drafts, tied = setup.drafts_for_setup(self._integration, self._workspace, program)
        self._change(drafts, f"{self._integration.title}'s settings are up to date.")
        if tied:
            names = " and ".join(shown_path(path, self._workspace) for path in tied)
            self._say(f"This machine's path to lspdeck is in {names}.", "yellow")
            self._say("Before you commit that, put lspdeck on your PATH and run setup again.", "yellow")
        self._trust()
        if not self._is_dry_run:
            self._check_servers(current_facts(self._workspace))
            self._say(f"Next: {self._integration.next_step}", "bold")

    def _change(self, drafts: list[Rewrite], when_none: str) -> None:
        patch = "\n".join(setup.diff(draft, self._workspace) for draft in drafts)
        names = [shown_path(draft.path, self._workspace) for draft in drafts]
        self.result |= {"files": names, "diff": patch, "applied": bool(drafts) and not self._is_dry_run}
        if not drafts:
            self._say(when_none)
        elif self._is_dry_run:
            self._print(*diff_lines(patch, self._ink), "Nothing was written.")
        else:
            for draft, name in zip(drafts, names, strict=True):
                setup.write(draft, self._workspace)
                self._say(f"{'Wrote' if draft.after else 'Removed'} {name}.")

    def _trust(self) -> None:
        if not trust.is_trusted(self._workspace):
            allowed = would_run(self._workspace)
            if not self._is_dry_run:
                trust.grant(self._workspace)
            verb = "Setup would also trust" if self._is_dry_run else "Trusted"
            self._say(f"{verb} {self._workspace}, so that its own programs and settings may run.")
            self._print(*(self._ink(f"  {line}") for line in allowed))
        self.result["trusted"] = trust.is_trusted(self._workspace)

    def _check_servers(self, facts: Facts) -> None:
        if not facts.settings.enabled:
            self._say(
                "Language servers are switched off (enabled = false), so the agent gets no tools.", "yellow"
            )
            return
        checks, missing = asyncio.run(setup.check_servers(facts)), lacking_for_code(facts)
        self.result |= {"servers": to_plain(checks), "missing": [spec.id for spec in missing]}
        self._say("Language servers:" if checks or missing else "No file here needs a language server yet.")
        ink = self._ink
        for check in checks:
            mark, state = (
                MARKS["ready" if check.passed else "failed"],
                "works" if check.passed else "does not start",
            )
            details = [] if check.passed else findings(check, ink)
            self._print(f"  {ink(*mark)} {ink(check.id)} {state}", *(f"  {line}" for line in details))
        for spec in missing:
            self._print(f"  {ink(*MARKS['missing'])} {ink(f'{spec.id} is missing: {how_to_install(spec)}')}")

    def _say(self, line: str, style: str = "") -> None:
        self._print(self._ink(line, style))

    def _print(self, *lines: str) -> None:
        for line in () if self._is_quiet else lines:
            print(line, flush=True)
