"""Which folders may run their own code, and which contents of `.lspdeck.toml` have been confirmed."""

import os

from lspdeck.config.checkouts import place_in_main_checkout
from lspdeck.config.files import read_text
from lspdeck.config.workspace import SETTINGS_NAME, ancestors
from lspdeck.model.errors import Invalid
from lspdeck.state.folders import data_folder
from lspdeck.state.stored import changing_record, load_record

_REMEMBERED_CONTENTS = 20


def is_trusted(workspace: str) -> bool:
    """Whether nothing is left to confirm: neither the folder nor its settings file as it is now."""
    grants = covering_grants(workspace)
    return bool(grants) and is_confirmed(settings_text(workspace), grants)


def settings_text(folder: str) -> str | None:
    """Read it before asking anyone, so that a change made while the question is open is not trusted too."""
    return read_text(os.path.join(folder, SETTINGS_NAME))


def grant(folder: str) -> None:
    """Trust the folder, with its settings file as it is now."""
    folder = os.path.realpath(folder)
    confirm(folder, settings_text(folder))


def confirm(folder: str, text: str | None) -> None:
    """Trust the folder with exactly this text of its settings file."""
    with changing_record(trust_file()) as record:
        digests = record.setdefault("folders", {}).setdefault(folder, [])
        if text and _digest(text) not in digests:
            digests.append(_digest(text))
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


def is_confirmed(text: str | None, grants: dict[str, list[str]]) -> bool:
    return not text or any(_digest(text) in digests for digests in grants.values())


def _grants() -> dict[str, list[str]]:
    grants: dict[str, list[str]] = load_record(trust_file()).get("folders", {})
    return grants


def _digest(text: str) -> str:
    from hashlib import sha256

    return sha256(text.encode()).hexdigest()
