"""Each server's last failure, kept so that it can still be read after its host has gone."""

import os
from contextlib import suppress
from dataclasses import asdict, replace

from lspdeck.model.errors import DeckError
from lspdeck.model.status import Failure
from lspdeck.state.folders import state_folder
from lspdeck.state.stored import load_record, save_record

_KEPT = 64


def save_failure(workspace: str, server_id: str, root: str, failure: Failure) -> None:
    """`root` is as shown. A folder that cannot be written loses the failure and nothing else."""
    failures = load_failures(workspace) | {(server_id, root): replace(failure, retry_in_secs=None)}
    latest = sorted(failures.items(), key=lambda item: item[1].at)[-_KEPT:]
    with suppress(OSError):
        save_record(_file(workspace), {"failures": [[*key, asdict(kept)] for key, kept in latest]})


def load_failures(workspace: str) -> dict[tuple[str, str], Failure]:
    """By id and root. A damaged file counts as empty."""
    try:
        rows = load_record(_file(workspace)).get("failures", [])
        return {(server_id, root): Failure(**fields) for server_id, root, fields in rows}
    except (DeckError, TypeError, ValueError):
        return {}


def _file(workspace: str) -> str:
    return os.path.join(state_folder(workspace), "failures.json")
