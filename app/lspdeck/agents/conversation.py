"""What the short-lived hook remembers between its runs. A warm call imports this module.

The files lie beside the host's socket, in the one folder that costs no time to find.
"""

from __future__ import annotations

import os
import time

from lspdeck.host.address import Address
from lspdeck.state.folders import workspace_key

_KEPT_SECS = 7 * 24 * 3600
_KINDS = (".agent", ".told", ".open", ".warned")


class Conversation:
    def __init__(self, workspace: str, caller: str) -> None:
        address = Address(workspace)
        address.secure_folder()
        self.caller = caller
        self._workspace = workspace
        self._folder = address.folder
        self._agent_file = _agent_file(address)

    def begin(self, follows_clear: bool) -> None:
        """The person remembers their warnings when the model's context is cleared."""
        self._prune()
        if follows_clear and (earlier := _read(self._agent_file)):
            self.unwarned(_read(self._file(".warned", earlier)).splitlines())
        os.close(os.open(self._agent_file, os.O_CREAT, 0o600))

    def announce(self) -> None:
        """Let the MCP server that the same process started speak as this conversation."""
        if os.path.exists(self._agent_file) and _read(self._agent_file) != self.caller:
            from lspdeck.state.stored import write_private

            write_private(self._agent_file, self.caller.encode(errors="replace"))

    def untold(self, notes: list[str]) -> list[str]:
        """Those that are new to the model, which count as told from now on."""
        return _claim(self._file(".told"), notes)

    def unwarned(self, warnings: list[str]) -> list[str]:
        return _claim(self._file(".warned"), warnings)

    def newly_open(self, notes: list[str], edit: str) -> list[str]:
        """Like `untold`, for trouble that may pass: it is news again after another edit, or `all_checked`."""
        keys = {f"{workspace_key(edit)} {note}" if edit else note: note for note in notes}
        fresh = _claim(self._file(".open"), list({*notes, *keys}))
        return [note for key, note in keys.items() if key in fresh]

    def all_checked(self) -> None:
        if os.path.exists(self._file(".open")):
            os.truncate(self._file(".open"), 0)

    def _file(self, kind: str, caller: str | None = None) -> str:
        return os.path.join(
            self._folder, workspace_key(ascii((self._workspace, caller or self.caller))) + kind
        )

    def _prune(self) -> None:
        from contextlib import suppress

        for entry in os.scandir(self._folder):
            with suppress(OSError):
                if entry.name.endswith(_KINDS) and entry.stat().st_mtime < time.time() - _KEPT_SECS:
                    os.unlink(entry.path)


def latest_conversation(workspace: str, client: str) -> str | None:
    """For an MCP server: the caller whose hook last ran under the same process, if it is that client's."""
    caller = _read(_agent_file(Address(workspace)))
    return caller if caller and caller.partition(":")[0] in client.lower() else None


def _agent_file(address: Address) -> str:
    return os.path.join(address.folder, f"{workspace_key(address.workspace)}-{os.getppid()}.agent")


def _claim(path: str, lines: list[str]) -> list[str]:
    """Add the lines that the file lacks, and return them. Of two parallel hooks, one gets each line."""
    if not lines:
        return []
    import fcntl

    with open(path, "a+", encoding="utf-8", errors="replace") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        file.seek(0)
        known = file.read().split("\n")
        fresh = [line for line in lines if line not in known]
        file.writelines(f"{line}\n" for line in fresh)
    return fresh


def _read(path: str) -> str:
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read()
    except OSError:
        return ""
