"""Naming this lspdeck so that an agent can run it, and proving that it can."""

import json
import os
import shutil
import subprocess
import sys

from lspdeck.agents.integrations import NAME, hook_command
from lspdeck.model.errors import Failed
from lspdeck.model.version import VERSION

_PROOF_SECS = 60
_CLIENT = {"name": "setup", "version": VERSION}
_GREETING = {
    "jsonrpc": "2.0",
    "id": 1,
    "method": "initialize",
    "params": {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": _CLIENT},
}


def program_for_agents() -> str:
    """The bare name where that finds this very lspdeck, since it suits any machine; else the full path."""
    is_script = os.path.basename(sys.argv[0]) == NAME
    own = os.path.abspath(sys.argv[0]) if is_script else os.path.join(os.path.dirname(sys.executable), NAME)
    found = shutil.which(NAME, path=_agents_environment()["PATH"])
    return NAME if found and os.path.realpath(found) == os.path.realpath(own) else own


def prove(program: str, workspace: str) -> None:
    """Run the hook and the MCP server as an agent would. Raises Failed."""
    _run(["/bin/sh", "-c", hook_command(program)], {}, workspace)
    if '"serverInfo"' not in _run([program, "mcp"], _GREETING, workspace):
        raise Failed(f"`{program} mcp` did not answer as an MCP server, so nothing was written")


def _run(argv: list[str], message: object, workspace: str) -> str:
    try:
        finished = subprocess.run(
            argv,
            input=json.dumps(message) + "\n",
            capture_output=True,
            text=True,
            errors="replace",
            cwd=workspace,
            env=_agents_environment(),
            timeout=_PROOF_SECS,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        cause = str(error)
    else:
        if not finished.returncode:
            return finished.stdout
        cause = finished.stderr.strip().rpartition("\n")[2] or f"exit status {finished.returncode}"
    raise Failed(f"an agent could not run lspdeck from its own environment, so nothing was written: {cause}")


def _agents_environment() -> dict[str, str]:
    """This one, without what an activated virtualenv or conda environment has added."""
    added = ("VIRTUAL_ENV", "CONDA_PREFIX", "PYTHONPATH", "CLAUDE_PROJECT_DIR")
    prefixes = [os.environ.get("VIRTUAL_ENV"), os.environ.get("CONDA_PREFIX")]
    prefixes += [sys.prefix] * (sys.prefix != sys.base_prefix)
    passing = {os.path.realpath(f"{prefix}/bin") for prefix in prefixes if prefix}
    folders = [
        name for name in os.get_exec_path() if os.path.isabs(name) and os.path.realpath(name) not in passing
    ]
    kept = {name: value for name, value in os.environ.items() if name not in added}
    return kept | {"PATH": os.pathsep.join(folders)}
