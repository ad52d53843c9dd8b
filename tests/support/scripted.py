"""Setting up the scripted server."""

import sys
from pathlib import Path

SCRIPT = str(Path(__file__).with_name("scripted_server.py"))


def scripted(fault, **keys):
    """The settings table of a server for `.fake` files that commits this fault."""
    table = {"command": sys.executable, "args": ["-I", SCRIPT, fault], "file_types": ["fake"]}
    return table | {"readiness": "immediate", "shutdown_timeout_secs": 0.5} | keys
