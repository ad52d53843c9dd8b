"""Each common way for an install to be wrong, staged with a real file and a real start."""

import os

import pytest

from tests.support.deck import configure
from tests.support.servers import require


@pytest.mark.parametrize(
    ("script", "mode", "cause", "cure"),
    [
        ("#!/bin/sh\n", 0o644, "no execute permission", "chmod +x"),
        ("#!/opt/gone/python\n", 0o755, "its interpreter, /opt/gone/python, does not exist", "reinstall"),
        ("#!/usr/bin/env nodule\n", 0o755, "its interpreter, nodule, is not installed", "install nodule"),
        ("\x7fELF junk", 0o755, "not a program for this machine", "reinstall"),
        (
            "#!/usr/bin/env node\nrequire('node:from-the-future')\n",
            0o755,
            "Node.js is too old",
            "current Node",
        ),
        ("#!/usr/bin/env node\nrequire('left-out')\n", 0o755, "left-out is missing", "reinstall"),
        ("#!/bin/sh\nexec ruff server --no-such-flag\n", 0o755, "rejected its arguments", "`args`"),
        ("#!/bin/sh\nexec pyright-langserver\n", 0o755, "rejected its arguments", "`args`"),
        ("#!/bin/sh\necho hello\n", 0o755, "output is not LSP", "stdio"),
        ("#!/bin/sh\nkill -SEGV $$\n", 0o755, "signal 11 (Segmentation fault)", "update the server"),
        ("#!/bin/sh\nkill -KILL $$\n", 0o755, "killed by SIGKILL", "memory"),
        (
            "#!/bin/sh\necho \"error: Unknown binary 'rls' in official toolchain 'stable'.\" >&2; exit 1\n",
            0o755,
            "rustup shim",
            "rustup component add rls",
        ),
    ],
)
async def test_cause_and_cure(deck, home, script, mode, cause, cure):
    require("node", "ruff", "pyright-langserver")
    program = home / "server"
    program.write_text(script)
    os.chmod(program, mode)
    configure(servers={"mine": {"command": str(program), "file_types": ["mine"]}})
    assert (await deck.ask("start", id="mine")).outcome == "failed"
    failure = (await deck.row("mine")).failure
    assert cause in failure.cause
    assert cure in failure.cure
