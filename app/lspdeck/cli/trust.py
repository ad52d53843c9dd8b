"""The `trust` commands, and the question that stands in for them at a terminal."""

import os

from lspdeck.cli.command import Command, Invocation
from lspdeck.cli.output import can_ask, confirm, warn
from lspdeck.config import trust
from lspdeck.config.workspace import find_workspace
from lspdeck.model.operations import Parameter
from lspdeck.present.safe import one_line
from lspdeck.routing.exposure import would_run


def ask_for_trust(workspace: str) -> bool:
    """Show the person at the terminal what would run, and trust the workspace if they agree."""
    if not can_ask():
        return False
    settings_text = trust.settings_text(workspace)
    warn(_exposure_text(would_run(workspace)))
    agreed = confirm(f"Trust {workspace}?")
    if agreed:
        trust.confirm(workspace, settings_text)
    return agreed


def _trust(invocation: Invocation) -> None:
    folder = find_workspace(invocation.cwd, invocation.arguments.get("dir", invocation.root))
    allowed = would_run(folder)
    applied = not invocation.arguments.get("dry_run")
    if applied:
        trust.grant(folder)
    verdict = f"Trusted {folder}, the folders below it and its git worktrees."
    invocation.report(
        {"folder": folder, "applied": applied, "would_run": allowed},
        _exposure_text(allowed),
        verdict if applied else "Nothing was changed.",
    )


def _exposure_text(lines: list[str]) -> str:
    if not lines:
        return "Trust lets the project's own programs and settings run. None was found here so far."
    return "\n  ".join(["Trust lets these run, with your permissions:", *map(one_line, lines)])


def _list_trust(invocation: Invocation) -> None:
    folders = trust.trusted_folders()
    invocation.report(folders, "\n".join(map(one_line, folders)) or "No folder is trusted.")


def _revoke(invocation: Invocation) -> None:
    # A folder that no longer exists can be revoked too.
    named = invocation.arguments.get("dir")
    folder = os.path.realpath(os.path.join(invocation.cwd, named)) if named else invocation.workspace
    trust.revoke(folder)
    remaining = list(trust.covering_grants(folder))
    invocation.report(
        {"folder": folder, "still_trusted_through": remaining},
        f"Revoked {folder}." + "".join(f" It is still trusted through {other}." for other in remaining),
    )


_FOLDER = Parameter("dir", "a folder; the workspace when left out", "path", required=False)


COMMANDS = (
    Command(
        "trust",
        "Let a folder's own programs and settings run",
        _trust,
        _FOLDER,
        Parameter("dry_run", "show what would run, and change nothing", "flag"),
        examples=["trust", "trust ~/work --dry-run"],
    ),
    Command("trust list", "List the trusted folders", _list_trust),
    Command("trust revoke", "Take back a folder's trust", _revoke, _FOLDER),
)
