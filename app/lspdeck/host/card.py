"""The status card and a file's route when there is no host, since asking for them never starts one."""

from lspdeck.host.link import Link, NoHost
from lspdeck.host.rebuild import from_plain
from lspdeck.model.errors import Failed
from lspdeck.model.status import Route, Status
from lspdeck.routing.card import build_status
from lspdeck.routing.choice import explain
from lspdeck.routing.facts import current_facts
from lspdeck.workspace.paths import resolve_path


def read_status(workspace: str, timeout: float = 1) -> Status:
    """The card for a first paint, from a running host or else without one. Raises a DeckError."""
    try:
        link = Link(workspace, start_host=False)
        reply = link.call("status", {}, via="dashboard", timeout=timeout, grace=0, with_answer=True)
    except NoHost:
        return status_without_host(workspace)
    if "status" not in reply.answer:
        raise Failed("; ".join(reply.answer["notes"]))
    return from_plain(reply.answer["status"], Status)


def status_without_host(workspace: str) -> Status:
    return build_status(current_facts(workspace), [])


def route_without_host(workspace: str, file: str, cwd: str) -> Route:
    return explain(current_facts(workspace), resolve_path(file, workspace, cwd))
