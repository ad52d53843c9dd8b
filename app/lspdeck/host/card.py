"""`status` and `why`, which ask a running host but never start one."""

import os
from typing import Any

from lspdeck.config.settings import SettingsSource
from lspdeck.host.link import Link, NoHost
from lspdeck.host.replies import from_plain
from lspdeck.model.answer import Answer
from lspdeck.model.errors import Failed
from lspdeck.model.status import Status
from lspdeck.routing.card import build_status
from lspdeck.routing.choice import explain
from lspdeck.routing.facts import Facts
from lspdeck.workspace.paths import resolve_path


def answer_without_host(workspace: str, operation: str, arguments: dict[str, Any], cwd: str) -> Answer:
    facts = _facts(workspace)
    if operation == "status":
        return Answer(status=build_status(facts, []))
    return Answer(route=explain(facts, resolve_path(arguments["file"], workspace, cwd)))


def read_status(workspace: str, timeout: float = 1) -> Status:
    """The card for a first paint, without loading the engine. Raises a DeckError."""
    try:
        link = Link(workspace, start_host=False)
        reply = link.call("status", {}, via="dashboard", timeout=timeout, grace=0, with_answer=True)
    except NoHost:
        return build_status(_facts(workspace), [])
    if "status" not in reply.answer:
        raise Failed(reply.text)
    return from_plain(reply.answer["status"], Status)


def _facts(workspace: str) -> Facts:
    return Facts(workspace, SettingsSource(workspace).current(), os.environ)
