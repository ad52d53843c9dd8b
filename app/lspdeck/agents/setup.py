"""Connecting an agent to a workspace: the files to change, writing them, and a check of the servers."""

import asyncio
import difflib
import os
from contextlib import suppress
from pathlib import Path

from lspdeck.agents.integrations import Entry, Integration
from lspdeck.agents.merging import draft_file
from lspdeck.config.checkouts import main_checkout
from lspdeck.config.editing import Rewrite, save
from lspdeck.config.files import read_text
from lspdeck.config.workspace import home_folder
from lspdeck.install.checks import check_program
from lspdeck.model.errors import Failed, Invalid
from lspdeck.model.status import InstallCheck
from lspdeck.routing.choice import choose
from lspdeck.routing.facts import Facts
from lspdeck.routing.survey import survey
from lspdeck.workspace.paths import is_inside, shown_path


def drafts_for_setup(
    integration: Integration, workspace: str, program: str
) -> tuple[list[Rewrite], list[str]]:
    """The files that change, and the shared ones that hold this machine's path for want of any other."""
    if is_inside(home_folder(), workspace):
        raise Invalid(f"{workspace} is not a project; run setup in one, or name it with --root")
    entries = integration.entries(workspace, program)
    shared, own = ([entry for entry in entries if entry.is_shared is kind] for kind in (True, False))
    if not os.path.isabs(program):
        return _drafts(shared, own), []
    if own:
        # Shared entries stay: they may be the team's, and the person's own take precedence.
        return [*_drafts(own, []), *_keep_out_of_git(own, workspace)], []
    return _drafts(shared, []), list(dict.fromkeys(entry.path for entry in shared))


def drafts_for_removal(integration: Integration, workspace: str) -> list[Rewrite]:
    return _drafts([], integration.entries(workspace, ""))


def write(draft: Rewrite, workspace: str) -> None:
    """A file with no text left goes, and so does a folder that this leaves empty."""
    file = Path(draft.path)
    try:
        if not draft.after and not file.is_symlink():
            file.unlink()
            with suppress(OSError):
                if is_inside(str(file.parent.parent), workspace):
                    file.parent.rmdir()
            return
        # `save` would make a new file private, and a project's files are not.
        if is_inside(draft.path, workspace) and not file.exists():
            file.parent.mkdir(exist_ok=True)
            file.touch()
    except OSError as error:
        raise Failed(f"cannot write {draft.path}: {error.strerror}") from None
    save(draft if draft.after or draft.path.endswith(".toml") else draft._replace(after="{}\n"))


def diff(draft: Rewrite, workspace: str) -> str:
    """A file outside the project may hold secrets, so its other lines are not shown."""
    name, context = shown_path(draft.path, workspace), 3 if is_inside(draft.path, workspace) else 0
    before, after = draft.before.splitlines(), draft.after.splitlines()
    return "\n".join(difflib.unified_diff(before, after, name, name, n=context, lineterm=""))


async def check_servers(facts: Facts) -> list[InstallCheck]:
    """A real handshake with each server that the project's files go to."""
    choices = [choose(facts, path) for path in survey(facts).samples.values()]
    used = {one.spec.id: one for choice in choices for one in (choice.main, *choice.linters) if one}
    return await asyncio.gather(*(check_program(facts, used[name]) for name in sorted(used)))


def _drafts(wanted: list[Entry], unwanted: list[Entry]) -> list[Rewrite]:
    def in_file(entries: list[Entry], path: str) -> list[Entry]:
        return [entry for entry in entries if entry.path == path]

    paths = dict.fromkeys(entry.path for entry in (*wanted, *unwanted))
    drafts = [draft_file(path, in_file(wanted, path), in_file(unwanted, path)) for path in paths]
    return [draft for draft in drafts if draft.after != draft.before]


def _keep_out_of_git(entries: list[Entry], workspace: str) -> list[Rewrite]:
    """An agent has git ignore its unshared settings only when it has made the file itself."""
    repository = f"{main_checkout(workspace)}/.git"
    if not os.path.isdir(repository):
        return []
    path = f"{repository}/info/exclude"
    before = read_text(path) or ""
    patterns = [
        "**/" + shown_path(entry.path, workspace) for entry in entries if is_inside(entry.path, workspace)
    ]
    lacking = [pattern for pattern in patterns if pattern not in before.splitlines()]
    return [Rewrite(path, before, "\n".join([*before.splitlines(), *lacking, ""]))] if lacking else []
