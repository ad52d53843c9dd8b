"""The hook that agents run after their tools. A warm call imports this module.

Any exit status but 0 can cost the agent its tool's real result, so nothing here raises or lingers.
"""

from __future__ import annotations

import json
import os
import signal
import sys
import time

from lspdeck.agents.conversation import Conversation
from lspdeck.agents.payload import Payload
from lspdeck.host.link import Link
from lspdeck.host.wire import Reply
from lspdeck.model.errors import DeckError
from lspdeck.model.limits import REQUEST_BYTES
from lspdeck.present.safe import one_line

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

# Of the hook's 3 s: when the engine stops waiting, how late its answer may be, and when the process ends.
_ANSWER_SECS = 2.4
_GRACE_SECS = 0.3
_EXIT_SECS = 2.85
# Claude Code takes 10,000 characters from a hook.
_REPORT_CHARACTERS = 9_000
_NOTE = "note: "
_HEADINGS = {
    "complete": "lspdeck checked the changed files:",
    "partial": "lspdeck could not check all of the changes; what is still open comes with a later report:",
}


def run_hook(root: str | None) -> NoReturn:
    signal.signal(signal.SIGALRM, lambda *_: os._exit(0))
    signal.setitimer(signal.ITIMER_REAL, _EXIT_SECS)
    deadline = time.monotonic() + _ANSWER_SECS
    try:
        payload = Payload(_read_input())
        if reply := payload.reply(*_respond(payload, root, deadline)):
            print(json.dumps(reply), flush=True)
    except Exception as error:
        print(f"lspdeck hook: {one_line(str(error))}", file=sys.stderr, flush=True)
    finally:
        os._exit(0)


def _read_input() -> dict[str, Any]:
    """Stops at the end of the object, since an agent may keep the pipe open."""
    data = bytearray()
    while len(data) <= REQUEST_BYTES and (chunk := os.read(0, 1 << 20)):
        data += chunk
        if chunk.rstrip().endswith(b"}"):
            try:
                fields: dict[str, Any] = json.loads(data.decode(errors="replace").removeprefix("\ufeff"))
            except ValueError:
                continue
            return fields
    raise ValueError("expected an agent's JSON object on standard input; `lspdeck setup AGENT` arranges that")


def _respond(payload: Payload, root: str | None, deadline: float) -> tuple[str, str]:
    """What to tell the model, and the person."""
    if not (payload.is_start or payload.is_after_tool):
        return "", ""
    try:
        hook = _Hook(payload, payload.workspace(root, os.curdir), deadline)
        report = hook.start() if payload.is_start else hook.after_tool()
    except (DeckError, OSError) as error:
        return f"lspdeck could not check the changes: {one_line(str(error))}", ""
    return report, "\n".join(f"lspdeck: {warning}" for warning in hook.warnings)


class _Hook:
    def __init__(self, payload: Payload, workspace: str, deadline: float) -> None:
        self.warnings: list[str] = []
        self._payload = payload
        self._workspace = workspace
        self._deadline = deadline
        self._conversation = Conversation(workspace, payload.caller)

    def start(self) -> str:
        from lspdeck.agents.hints import install_hints

        self._conversation.begin(self._payload.follows_clear)
        self._announce()
        if self._ask("baseline").outcome == "complete" and self._payload.event.lower() == "sessionstart":
            self._warn(install_hints(self._workspace))
        return ""

    def after_tool(self) -> str:
        self._announce()
        if path := self._payload.file_read(self._workspace):
            self._ask("warm", file=path)
        return "" if self._payload.is_read else self._report(self._ask("changed"))

    def _announce(self) -> None:
        if not self._payload.is_delegation:
            self._conversation.announce()

    def _ask(self, operation: str, **arguments: str) -> Reply:
        try:
            reply = Link(self._workspace).call(
                operation,
                arguments,
                caller=self._conversation.caller,
                via="hook",
                timeout=max(round(self._deadline - time.monotonic(), 1), 0.1),
                grace=_GRACE_SECS,
                with_answer=True,
            )
        except DeckError as error:
            return Reply(error.outcome, 3, f"{error.outcome}: {one_line(str(error))}", [])
        self._warn(reply.warnings)
        return reply

    def _warn(self, warnings: list[str]) -> None:
        self.warnings += self._conversation.unwarned([one_line(warning) for warning in warnings])

    def _report(self, reply: Reply) -> str:
        """The engine lists each problem once, but repeats its notes for as long as they hold."""
        if reply.outcome == "unavailable" and _is_switched_off(self._workspace):
            return ""
        lines = reply.text.split("\n")
        outcome_line = [] if reply.outcome == "complete" else [lines.pop(0)]
        notes = [line for line in lines if line.startswith(_NOTE)]
        fresh = self._fresh(reply.outcome, outcome_line + notes)
        if not (fresh or reply.answer.get("diagnostics") or reply.answer.get("fixed")):
            return ""
        from lspdeck.agents.results import bounded

        heading = _HEADINGS.get(reply.outcome, "lspdeck could not check the changes:")
        kept = [line for line in lines if line in fresh or line not in notes]
        return bounded(self._workspace, "\n".join([heading, *outcome_line, *kept]), _REPORT_CHARACTERS)[0]

    def _fresh(self, outcome: str, notes: list[str]) -> list[str]:
        if outcome in ("partial", "failed"):
            return self._conversation.newly_open(notes, self._payload.edit)
        self._conversation.all_checked()
        return self._conversation.untold(notes)


def _is_switched_off(workspace: str) -> bool:
    from lspdeck.agents.tools import Toolbox

    return not Toolbox(workspace).is_enabled()
