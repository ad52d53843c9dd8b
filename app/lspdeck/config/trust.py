"""Which folders may run their own code, and which contents of `.lspdeck.toml` have been confirmed."""

import os

from lspdeck.config.files import read_text
from lspdeck.config.workspace import SETTINGS_NAME, ancestors
from lspdeck.model.errors import Invalid
from lspdeck.state.folders import data_folder
from lspdeck.state.records import changing_record
from lspdeck.state.stored import load_record

CURE = "run `lspdeck trust`"

_REMEMBERED_CONTENTS = 20


def is_trusted(workspace: str) -> bool:
    """Whether nothing is left to confirm: neither the folder nor its settings file as it is now."""
    grants = covering_grants(workspace)
    return bool(grants) and is_confirmed(read_text(f"{workspace}/{SETTINGS_NAME}"), grants)


def grant(folder: str) -> None:
    """Trust the folder, with its settings file as it is now."""
    folder = os.path.realpath(folder)
    confirm(folder, read_text(f"{folder}/{SETTINGS_NAME}"))


def confirm(folder: str, settings_text: str | None) -> None:
    """Trust the folder with exactly this text of its settings file."""
    with changing_record(trust_file()) as record:
        digests = record.setdefault("folders", {}).setdefault(folder, [])
        if settings_text and _digest(settings_text) not in digests:
            digests.append(_digest(settings_text))
            del digests[:-_REMEMBERED_CONTENTS]


def revoke(folder: str) -> None:
    """Raises Invalid when the folder has no trust of its own to take back."""
    folder = os.path.realpath(folder)
    with changing_record(trust_file()) as record:
        if record.get("folders", {}).pop(folder, None) is None:
            through = " and ".join(covering_grants(folder))
            state = f"is trusted through {through}; revoke that" if through else "is not trusted"
            raise Invalid(f"{folder} {state}")


def trusted_folders() -> list[str]:
    return sorted(_grants())


def trust_file() -> str:
    return os.path.join(data_folder(), "trust.json")


def covering_grants(workspace: str) -> dict[str, list[str]]:
    """The trusted folders that cover the workspace, each with the digests of its confirmed settings."""
    grants = _grants()
    if not grants:
        return {}
    places = [workspace, *filter(None, [place_in_main_checkout(workspace)])]
    return {folder: grants[folder] for place in places for folder in ancestors(place) if folder in grants}


def is_confirmed(settings_text: str | None, grants: dict[str, list[str]]) -> bool:
    return not settings_text or any(_digest(settings_text) in digests for digests in grants.values())


def _grants() -> dict[str, list[str]]:
    grants: dict[str, list[str]] = load_record(trust_file()).get("folders", {})
    return grants


def _digest(text: str) -> str:
    from hashlib import sha256

    return sha256(text.encode()).hexdigest()


def place_in_main_checkout(workspace: str) -> str | None:
    """For a folder in a git worktree, the same folder in the repository that the worktree belongs to."""
    top = next((folder for folder in ancestors(workspace) if os.path.lexists(f"{folder}/.git")), None)
    if top is None:
        return None
    try:
        pointer = (read_text(f"{top}/.git") or "").removeprefix("gitdir:").strip()
        entry = os.path.realpath(os.path.join(top, pointer))
        back = os.path.join(entry, (read_text(f"{entry}/gitdir") or "").strip())
        owner = os.path.realpath(os.path.dirname(back))
    except (Invalid, ValueError):
        return None
    # Anyone can write a .git file that claims a repository, so the repository must point back.
    worktrees = os.path.dirname(entry)
    if os.path.basename(worktrees) != "worktrees" or owner != top:
        return None
    return os.path.dirname(worktrees).removesuffix("/.git") + workspace[len(top) :]
