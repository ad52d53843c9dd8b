"""What trusting a workspace would allow to run, for the person who is asked to confirm it."""

import os
import shlex
from dataclasses import replace

from lspdeck.config.files import read_text
from lspdeck.config.settings import build_settings, own_layers, parse_layer
from lspdeck.config.workspace import SETTINGS_NAME
from lspdeck.model.errors import Invalid
from lspdeck.model.server import REDACTED
from lspdeck.routing.binaries import binary_of
from lspdeck.routing.card import applying
from lspdeck.routing.facts import Facts
from lspdeck.routing.launch import plan_launch


def would_run(workspace: str) -> list[str]:
    """One line for each thing. Finding them runs nothing."""
    settings = build_settings(own_layers())
    guarded, trusting = (
        Facts(workspace, replace(settings, trusted=trusted), os.environ) for trusted in (False, True)
    )
    lines = _from_settings_file(os.path.join(workspace, SETTINGS_NAME))
    for assignment in applying(trusting):
        spec, root, binary = assignment
        if spec.runs_project_code:
            lines.append(f"{spec.id}, which runs the project's build scripts, plugins or configuration")
        if binary != binary_of(guarded, spec, root):
            lines.append(f"{trusting.shown(binary)}, as {spec.id}")
        known = plan_launch(trusting, assignment).facts
        for fact, role in (("interpreter", "Python interpreter"), ("typescript_path", "TypeScript")):
            if fact in known and not os.path.isabs(known[fact]):
                lines.append(f"{known[fact]}, the project's {role}")
    return list(dict.fromkeys(lines))


def _from_settings_file(path: str) -> list[str]:
    """Every key of a server is shown, since an option or a variable can name a program too."""
    try:
        servers = parse_layer(read_text(path), path).values.get("servers", {})
    except Invalid as error:
        return [f"{SETTINGS_NAME}, once it is mended ({error})"]
    lines = []
    for name, table in servers.items():
        keys = dict(table) if isinstance(table, dict) else {}
        parts = []
        if "command" in keys and isinstance(keys.get("args", []), list):
            parts.append(shlex.join(map(str, [keys.pop("command"), *keys.pop("args", [])])))
        if isinstance(keys.get("env"), dict):
            keys["env"] = dict.fromkeys(keys["env"], REDACTED)
        parts += [f"{key} = {value}" for key, value in keys.items()]
        lines.append(f"{SETTINGS_NAME}, for {name}: {'; '.join(parts)}")
    return lines
