"""The `config` commands."""

import json
import os

from lspdeck.cli.command import Command, Invocation
from lspdeck.cli.output import print_json, say, stdout_ink
from lspdeck.config.describing import describe_server, describe_settings
from lspdeck.config.editing import save
from lspdeck.config.importing import draft_import
from lspdeck.config.schema import settings_schema
from lspdeck.config.settings import user_file
from lspdeck.config.workspace import SETTINGS_NAME, home_folder
from lspdeck.model.errors import Invalid
from lspdeck.model.inspection import Setting
from lspdeck.model.operations import Parameter
from lspdeck.present.answers import diff_lines
from lspdeck.routing.facts import current_facts
from lspdeck.routing.listing import routing_notes
from lspdeck.workspace.paths import is_inside, shown_path


def _show(invocation: Invocation) -> None:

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
        return
    for role, path in files.items():
        say(f"# {role}: {path}{'' if os.path.exists(path) else ' (not there)'}")
    for note in settings.notes:
        say(f"# {note}")
    _print_table(general)
    for server_id, rows in servers.items():
        say(f"\n[servers.{server_id}]")
        _print_table(rows)


def _by_key(rows: list[Setting]) -> dict[str, object]:
    return {row.key: {"value": row.value, "source": row.source} for row in rows}


def _print_table(rows: list[Setting]) -> None:
    ink = stdout_ink()
    for row in rows:
        assignment = f"{row.key} = {json.dumps(row.value, ensure_ascii=False)}"
        print(ink(f"{assignment:<40}"), ink(f"# {row.source}", "dim"))


def _schema(invocation: Invocation) -> None:

    print(json.dumps(settings_schema(), indent=2))


def _import(invocation: Invocation) -> None:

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


def _destination(source: str, workspace: str) -> str:
    """What a checkout brings along stays with the checkout, where it needs trust."""

    place = os.path.join(os.path.realpath(os.path.dirname(source)), os.path.basename(source))
    in_workspace = any(is_inside(path, workspace) for path in (source, place, os.path.realpath(source)))
    if not in_workspace or is_inside(home_folder(), workspace):
        return user_file()
    destination = os.path.join(workspace, SETTINGS_NAME)
    if os.path.islink(destination):
        raise Invalid(f"{SETTINGS_NAME} is a symlink, so importing would write to another file; replace it")
    return destination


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
)
