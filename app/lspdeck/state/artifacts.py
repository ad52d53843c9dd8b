"""Results too large to hand to a model whole, kept as plain text that any tool can open."""

import re
import time
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from lspdeck.model.errors import Invalid
from lspdeck.model.limits import MEGABYTE
from lspdeck.state.folders import state_folder
from lspdeck.state.stored import write_private

SCHEME = "artifact://"
KEPT_COUNT = 100
KEPT_BYTES = 64 * MEGABYTE
KEPT_SECS = 7 * 24 * 3600

_ID_LENGTH = 12


class NotKept(Invalid):
    """The reference is well formed, and names nothing."""


class Artifact(NamedTuple):
    uri: str
    path: str
    size: int
    at: float


def save_artifact(workspace: str, text: str) -> Artifact:
    """The same text gets the same name. Raises OSError."""
    data = text.encode(errors="backslashreplace")
    file = _folder(workspace) / f"{sha256(data).hexdigest()[:_ID_LENGTH]}.txt"
    write_private(str(file), data)
    saved = _described(file)
    _prune([kept for kept in list_artifacts(workspace) if kept.uri != saved.uri], KEPT_BYTES - saved.size)
    return saved


def list_artifacts(workspace: str) -> list[Artifact]:
    """Newest first."""
    found = []
    for file in _folder(workspace).glob("*.txt"):
        with suppress(OSError):
            found.append(_described(file))
    return sorted(found, key=lambda artifact: -artifact.at)


def artifacts_stamp(workspace: str) -> int:
    """Changes when one comes or goes."""
    with suppress(OSError):
        return _folder(workspace).stat().st_mtime_ns
    return 0


def read_artifact(workspace: str, reference: str) -> str:
    """By its `artifact://` reference, or the id in it."""
    name = reference.removeprefix(SCHEME)
    if not re.fullmatch(f"[0-9a-f]{{{_ID_LENGTH}}}", name):
        raise Invalid(f"{reference[:80]!r} is not an {SCHEME} reference")
    try:
        return (_folder(workspace) / f"{name}.txt").read_text(encoding="utf-8", errors="replace")
    except OSError:
        raise NotKept(f"this workspace keeps no {SCHEME}{name}; if it was pruned, ask again") from None


def _prune(older: list[Artifact], room: int) -> None:
    for place, artifact in enumerate(older, 2):
        room -= artifact.size
        if place > KEPT_COUNT or room < 0 or artifact.at < time.time() - KEPT_SECS:
            Path(artifact.path).unlink(missing_ok=True)


def _described(file: Path) -> Artifact:
    status = file.stat()
    return Artifact(SCHEME + file.stem, str(file), status.st_size, status.st_mtime)


def _folder(workspace: str) -> Path:
    return Path(state_folder(workspace), "artifacts")
