"""Changing settings files, keeping their comments, layout and line ends."""

import codecs
import difflib
import os
import stat
from collections.abc import Callable, MutableMapping
from typing import Any, NamedTuple

import tomlkit
from tomlkit.exceptions import TOMLKitError

from lspdeck.config.files import parse_toml, read_text
from lspdeck.config.servers import ids_by_name
from lspdeck.config.settings import build_settings, own_layers, parse_layer, plugin_layers, user_file
from lspdeck.model.errors import Failed, Invalid
from lspdeck.model.server import REDACTED
from lspdeck.state.stored import write_private

Document = MutableMapping[str, Any]


class Rewrite(NamedTuple):
    """A change to a settings file that has been checked and not yet written."""

    path: str
    before: str
    after: str

    def diff(self, shown: str) -> str:
        """As a unified diff, without the values of `env`."""
        before, after = (_redacted(text).splitlines() for text in (self.before, self.after))
        return "\n".join(difflib.unified_diff(before, after, shown, shown, lineterm=""))


def set_enabled(enabled: bool) -> None:
    save(draft_change(user_file(), lambda document: document.update(enabled=enabled)))


def set_server_disabled(server_id: str, disabled: bool) -> None:
    settings = build_settings(own_layers())
    ids = ids_by_name(settings.servers.values())
    if server_id.lower() not in ids:
        raise Invalid(
            f"your own settings do not know {server_id}; set `disabled` in the file that defines it"
        )
    spec = settings.server(server_id)

    def change(document: Document) -> None:
        for name, table in document.get("servers", {}).items():
            if ids[name.lower()] == spec.id and "disabled" in table:
                table["disabled"] = disabled
        if disabled and not spec.disabled:
            document.setdefault("disabled", []).append(spec.id)
        elif not disabled:
            for name in [name for name in document.get("disabled", []) if ids[name.lower()] == spec.id]:
                document["disabled"].remove(name)

    save(draft_change(user_file(), change))


def draft_change(path: str, change: Callable[[Document], object]) -> Rewrite:
    """Raises Invalid when the file cannot be read, or would not be good settings afterwards."""
    before = read_text(path) or ""
    beneath = plugin_layers() if path == user_file() else own_layers()
    build_settings([*beneath, parse_layer(before, path)])
    try:
        document = tomlkit.parse(before)
        change(document)
        after = tomlkit.dumps(document)
    except TOMLKitError as error:
        raise Invalid(f"cannot change {path}: {error}") from None
    if "\r\n" in before:
        after = after.replace("\r\n", "\n").replace("\n", "\r\n")
    # tomlkit can misplace a key in an unusual layout, which would change the meaning of others.
    if parse_toml(after, path) != document.unwrap():
        raise Invalid(f"cannot change {path} in its present layout; give each server a [servers.ID] table")
    build_settings([*beneath, parse_layer(after, path)])
    return Rewrite(path, before, after)


def save(draft: Rewrite) -> None:
    """Replace the file in one step. A symlink stays one, and permissions and a byte-order mark stay."""
    if draft.after == draft.before:
        return None
    target = os.path.realpath(draft.path)
    try:
        if not os.path.exists(target):
            return write_private(target, draft.after.encode())
        mode = stat.S_IMODE(os.stat(target).st_mode)
        with open(target, "r+b") as file:
            mark = codecs.BOM_UTF8 if file.read(3) == codecs.BOM_UTF8 else b""
        write_private(target, mark + draft.after.encode())
        os.chmod(target, mode)
    except OSError as error:
        raise Failed(f"cannot write {draft.path}: {error.strerror}") from None


def _redacted(text: str) -> str:
    document = tomlkit.parse(text)
    for table in document.get("servers", {}).values():
        for name in list(table.get("env", ())):
            table["env"][name] = REDACTED
    return tomlkit.dumps(document)
