"""Putting lspdeck's entries into an agent's settings and taking them out, with all else left as it is."""

import re
from collections.abc import Iterator, MutableMapping
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from lspdeck.agents.integrations import NAME, Entry, HookEntries, ServerEntry
from lspdeck.agents.jsonedit import rewrite_json
from lspdeck.config.editing import Rewrite
from lspdeck.config.files import parse_toml, read_text
from lspdeck.config.jsonc import parse_json
from lspdeck.model.errors import Invalid

Table = MutableMapping[str, Any]

_OUR_HOOK = re.compile(r"""(?:^|[\s/'"])lspdeck['"]? hook(?= |$)""")
# A header with the empty line above it, and the lines below it up to the last that is not a comment.
_OUR_TOML_TABLE = re.compile(
    r"^\n?\[\w+\.lspdeck[\].].*\n(?:(?:[ \t]*(?:#.*)?\n)*+[ \t]*[^\s#\[].*\n?)*", re.MULTILINE
)


def draft_file(path: str, wanted: list[Entry], unwanted: list[Entry]) -> Rewrite:
    """A file that is left with nothing gets no text. Raises Invalid for one that cannot be changed."""
    before = read_text(path) or ""
    text = before.replace("\r\n", "\n")
    is_toml = path.endswith(".toml")
    if not is_toml and not text.strip():
        text = "{}\n"
    parse = parse_toml if is_toml else parse_json
    present, settings = parse(text, path), parse(text, path)
    if not isinstance(present, dict):
        raise Invalid(f"{path} does not hold a JSON object")
    _change(settings, wanted, unwanted)
    if settings == present:
        return Rewrite(path, before, before)
    after = _rewrite_toml(text, path, settings, wanted, unwanted) if is_toml else rewrite_json(text, settings)
    if after.strip() in ("", "{}"):
        return Rewrite(path, before, "")
    return Rewrite(path, before, after.replace("\n", "\r\n") if "\r\n" in before else after)


def _rewrite_toml(text: str, path: str, settings: Table, wanted: list[Entry], unwanted: list[Entry]) -> str:
    """The first way of changing the text that gives it the meaning of `settings`."""

    def attempts() -> Iterator[str]:
        # tomlkit counts the comment above a table as part of the one before, so plain text goes first.
        yield _OUR_TOML_TABLE.sub("", text).lstrip("\n")
        for entry in wanted:
            if isinstance(entry, ServerEntry):
                header = ".".join([*entry.keys, NAME])
                yield f"{text.rstrip()}\n\n[{header}]\n{tomlkit.dumps(entry.fields)}".lstrip("\n")
        with suppress(TOMLKitError):
            document = tomlkit.parse(text)
            _change(document, wanted, unwanted)
            yield tomlkit.dumps(document)

    for attempt in attempts():
        with suppress(Invalid):
            if parse_toml(attempt, path) == settings:
                return attempt
    raise Invalid(f"cannot change {path} in its present layout; give each server a table of its own")


def _change(settings: Table, wanted: list[Entry], unwanted: list[Entry]) -> None:
    for entry in unwanted:
        if isinstance(entry, ServerEntry):
            _remove_member(settings, (*entry.keys, NAME))
        else:
            _remove_hooks(settings, entry)
    for entry in wanted:
        if isinstance(entry, ServerEntry):
            _add_server(settings, entry)
        else:
            _add_hooks(settings, entry)


def _add_server(settings: Table, entry: ServerEntry) -> None:
    """In an entry that is there already only the program changes, so that the user's own options stay."""
    for key in (*entry.keys, NAME):
        settings = _member(settings, key, {}, entry.path)
    for name, value in entry.fields.items():
        settings.setdefault(name, value)
    command, present = entry.fields["command"], settings["command"]
    if isinstance(command, list) and isinstance(present, list) and "mcp" in present:
        settings["command"] = [command[0], *present[present.index("mcp") :]]
    else:
        settings["command"] = command
    if "args" in entry.fields:
        arguments = list(_member(settings, "args", [], entry.path))
        settings["args"] = arguments[arguments.index("mcp") :] if "mcp" in arguments else ["mcp"]


def _add_hooks(settings: Table, entry: HookEntries) -> None:
    for name, value in entry.preamble.items():
        settings.setdefault(name, value)
    for event, item in entry.by_event.items():
        items = _member(_member(settings, "hooks", {}, entry.path), event, [], entry.path)
        ours = list(_our_handlers(items))
        for handler in ours:
            options = _OUR_HOOK.split(handler["command"], maxsplit=1)[1]
            handler["command"] = next(_our_handlers([item]))["command"] + options
        if not ours:
            items.append(item)


def _remove_hooks(settings: Table, entry: HookEntries) -> None:
    hooks = settings.get("hooks")
    for event, items in list(hooks.items()) if isinstance(hooks, dict) else ():
        if isinstance(items, list) and any(_our_handlers(items)):
            items[:] = _without_ours(items)
            if not items:
                _remove_member(settings, ("hooks", event))
                if settings == entry.preamble:
                    settings.clear()


def _without_ours(items: list[Any]) -> Iterator[Any]:
    for item in items:
        if not any(_our_handlers([item])):
            yield item
        elif others := list(_without_ours(item.get("hooks", []))):
            yield item | {"hooks": others}


def _our_handlers(items: object) -> Iterator[Table]:
    """Cursor lists its handlers directly; the other agents nest them in groups."""
    for item in items if isinstance(items, list) else ():
        if isinstance(item, dict):
            if isinstance(item.get("command"), str) and _OUR_HOOK.search(item["command"]):
                yield item
            yield from _our_handlers(item.get("hooks"))


def _remove_member(table: object, keys: tuple[str, ...]) -> bool:
    """Along with the tables that it leaves empty. Tells whether it was there."""
    first, *rest = keys
    if not isinstance(table, MutableMapping) or first not in table:
        return False
    if rest and not _remove_member(table[first], tuple(rest)):
        return False
    if not rest or not table[first]:
        del table[first]
    return True


def _member(table: Table, key: str, empty: Table | list[Any], path: str) -> Any:
    if key not in table:
        table[key] = empty
    if not isinstance(table[key], list if isinstance(empty, list) else MutableMapping):
        raise Invalid(f"{path}: `{key}` is not {'a list' if isinstance(empty, list) else 'a table of names'}")
    return table[key]
