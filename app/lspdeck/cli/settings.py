"""The commands `config` and `trust`."""

from __future__ import annotations

import json
import os

from lspdeck.cli.command import Command, Invocation
from lspdeck.cli.output import can_ask, confirm, print_json, say, stdout_ink, warn
from lspdeck.config.workspace import SETTINGS_NAME, find_workspace, home_folder
from lspdeck.model.errors import Invalid
from lspdeck.model.operations import Parameter
from lspdeck.present.safe import one_line
from lspdeck.workspace.paths import is_inside, shown_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from lspdeck.model.inspection import Setting
    from lspdeck.routing.facts import Facts


def ask_for_trust(workspace: str) -> bool:
    """Show the person at the terminal what would run, and trust the workspace if they agree."""
    from lspdeck.config import trust
    from lspdeck.config.files import read_text

    if not can_ask():
        return False
    # What is confirmed is the text from before the question, even if the file changes meanwhile.
    settings_text = read_text(os.path.join(workspace, SETTINGS_NAME))
    warn(_exposure_text(_would_run(workspace)))
    agreed = confirm(f"Trust {workspace}?")
    if agreed:
        trust.confirm(workspace, settings_text)
    return agreed


def current_facts(workspace: str) -> Facts:
    from lspdeck.config.settings import SettingsSource
    from lspdeck.routing.facts import Facts

    return Facts(workspace, SettingsSource(workspace).current(), os.environ)


def routing_notes(facts: Facts, server_ids: Iterable[str]) -> list[str]:
    """An added server is easily taken for broken when another one gets its files."""
    from lspdeck.routing.listing import rivals

    specs = [facts.settings.servers.get(server_id) for server_id in server_ids]
    return [
        f"{spec.id} routes after {', '.join(ahead)}; to prefer it, set weight = 100 under [servers.{spec.id}]"
        for spec in specs
        if spec and spec.origin != "builtin" and (ahead := rivals(facts, spec))
    ]


def _show(invocation: Invocation) -> int:
    from lspdeck.config.settings import describe_server, describe_settings, user_file

    settings = current_facts(invocation.workspace).settings
    if name := invocation.arguments.get("id"):
        specs = [settings.server(name)]
    else:
        specs = [spec for spec in settings.servers.values() if spec.sources]
    general = describe_settings(settings)
    servers = {spec.id: describe_server(spec) for spec in specs}
    files = {"user": user_file(), "workspace": os.path.join(invocation.workspace, SETTINGS_NAME)}
    if invocation.json:
        print_json(
            {
                "files": files,
                "trusted": settings.trusted,
                "notes": settings.notes,
                "settings": _by_key(general),
                "servers": {server_id: _by_key(rows) for server_id, rows in servers.items()},
            }
        )
        return 0
    for role, path in files.items():
        say(f"# {role}: {path}{'' if os.path.exists(path) else ' (not there)'}")
    for note in settings.notes:
        say(f"# {note}")
    _print_table(general)
    for server_id, rows in servers.items():
        say(f"\n[servers.{server_id}]")
        _print_table(rows)
    return 0


def _by_key(rows: list[Setting]) -> dict[str, object]:
    return {row.key: {"value": row.value, "source": row.source} for row in rows}


def _print_table(rows: list[Setting]) -> None:
    ink = stdout_ink()
    for row in rows:
        assignment = f"{row.key} = {json.dumps(row.value, ensure_ascii=False)}"
        print(ink(f"{assignment:<40}"), ink(f"# {row.source}", "dim"))


def _schema(invocation: Invocation) -> int:
    from lspdeck.config.schema import settings_schema

    print(json.dumps(settings_schema(), indent=2))
    return 0


def _import(invocation: Invocation) -> int:
    from lspdeck.config.editing import save
    from lspdeck.config.importing import draft_import
    from lspdeck.present.answers import diff_lines

    workspace = invocation.workspace
    source = os.path.abspath(os.path.join(invocation.cwd, invocation.arguments["file"]))
    draft, server_ids = draft_import(source, _destination(source, workspace))
    shown = shown_path(draft.path, workspace)
    applied = draft.after != draft.before and not invocation.arguments.get("dry_run")
    notes = []
    if applied:
        save(draft)
        facts = current_facts(workspace)
        notes = [*facts.settings.notes, *routing_notes(facts, server_ids)]
    diff = draft.diff(shown)
    if invocation.json:
        print_json(
            {"file": draft.path, "applied": applied, "diff": diff, "servers": server_ids, "notes": notes}
        )
    elif draft.after == draft.before:
        say(f"{shown} already holds these settings.")
    else:
        print("\n".join(diff_lines(diff or "Only values of env change.", stdout_ink())))
        say("\n".join([f"Wrote {shown}." if applied else "Nothing was written.", *notes]))
    return 0


def _destination(source: str, workspace: str) -> str:
    """What a checkout brings along stays with the checkout, where it needs trust."""
    from lspdeck.config.settings import user_file

    place = os.path.join(os.path.realpath(os.path.dirname(source)), os.path.basename(source))
    in_workspace = any(is_inside(path, workspace) for path in (source, place, os.path.realpath(source)))
    if not in_workspace or is_inside(home_folder(), workspace):
        return user_file()
    destination = os.path.join(workspace, SETTINGS_NAME)
    if os.path.islink(destination):
        raise Invalid(f"{SETTINGS_NAME} is a symlink, so importing would write to another file; replace it")
    return destination


def _trust(invocation: Invocation) -> int:
    from lspdeck.config.trust import grant

    folder = find_workspace(invocation.cwd, invocation.arguments.get("dir", invocation.root))
    allowed = _would_run(folder)
    applied = not invocation.arguments.get("dry_run")
    if applied:
        grant(folder)
    if invocation.json:
        print_json({"folder": folder, "applied": applied, "would_run": allowed})
        return 0
    say(_exposure_text(allowed))
    say(
        f"Trusted {folder}, the folders below it and its git worktrees."
        if applied
        else "Nothing was changed."
    )
    return 0


def _would_run(workspace: str) -> list[str]:
    from lspdeck.config.settings import build_settings, own_layers
    from lspdeck.routing.exposure import would_run
    from lspdeck.routing.facts import Facts

    return would_run(Facts(workspace, build_settings(own_layers()), os.environ))


def _exposure_text(lines: list[str]) -> str:
    if not lines:
        return "Trust lets the project's own programs and settings run. None was found here so far."
    return "\n  ".join(["Trust lets these run, with your permissions:", *map(one_line, lines)])


def _list_trust(invocation: Invocation) -> int:
    from lspdeck.config.trust import trusted_folders

    folders = trusted_folders()
    if invocation.json:
        print_json(folders)
    else:
        say("\n".join(map(one_line, folders)) or "No folder is trusted.")
    return 0


def _revoke(invocation: Invocation) -> int:
    from lspdeck.config.trust import covering_grants, revoke

    # A folder that no longer exists can be revoked too.
    named = invocation.arguments.get("dir")
    folder = os.path.realpath(os.path.join(invocation.cwd, named)) if named else invocation.workspace
    revoke(folder)
    remaining = list(covering_grants(folder))
    if invocation.json:
        print_json({"folder": folder, "still_trusted_through": remaining})
    else:
        say(f"Revoked {folder}." + "".join(f" It is still trusted through {other}." for other in remaining))
    return 0


_FOLDER = Parameter("dir", "a folder; the workspace when left out", "path", required=False)

COMMANDS = (
    Command(
        "config show",
        "Print the settings in force, and where each comes from",
        _show,
        Parameter(
            "id", "a server's id; those that your settings touch when left out", "server", required=False
        ),
        examples=["config show", "config show gopls --format json"],
    ),
    Command(
        "config import",
        "Merge another program's language server settings into yours",
        _import,
        Parameter("file", "its JSON or TOML settings file", "path"),
        Parameter("dry_run", "print the diff and write nothing", "flag"),
        examples=["config import opencode.json --dry-run"],
    ),
    Command("config schema", "Print the JSON Schema of the settings, for editors", _schema),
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
