"""What a release has stored must keep opening, whole. The records are literal, so they cannot drift."""

import base64
import hashlib
import json
import os

import pytest

from lspdeck.tui.themes import remembered_theme
from tests.support.files import write
from tests.support.shop import configure

BEFORE = b"def total(a):\n    return a\n\nprint(nothing)\n"
AFTER = BEFORE.replace(b"total", b"gross")
SETTINGS = "idle_timeout_secs = 77\n"
CLI = "99bb88401742848e032fd6f51709415f"
UNDEFINED = [4, 7, "error", "Name `nothing` used when not defined", "unresolved-reference", "ty", False]
FAILURE = {"cause": "it fell over", "cure": "stand it up", "exit_code": 9, "stderr": "thud", "at": 1.7e9}
CALL = {
    "id": "1-2-3",
    "at": 1.7e9,
    "caller": "cli",
    "via": "cli",
    "operation": "rename",
    "arguments": {"target": "a.py::total", "new_name": "gross"},
    "outcome": "complete",
    "duration_ms": 17.0,
    "text": "applied: rename total to gross",
    "servers": {"ty": "builtin"},
    "files": ["a.py"],
}


def record(**fields):
    return json.dumps({"format": 1, **fields})


@pytest.fixture
def stored(home, root):
    """A home folder and a workspace as format 1 leaves them."""
    configure()
    write(root, {"a.py": AFTER, "b.zz": "", ".lspdeck.toml": SETTINGS})
    path, text = str(root / "a.py"), hashlib.sha256(AFTER).hexdigest()[:32]
    before, after = (["file", base64.b64encode(data).decode(), 0o644, None] for data in (BEFORE, AFTER))
    server = {"command": "false", "file_types": ["zz"], "language_ids": {"zz": "zz"}}
    plugin = {"version": "2", "folder": str(home / "data/lspdeck/plugins/f0bbb7d865ed")}
    market = {"source": str(home), "folder": str(home)}
    data = {
        "trust.json": record(folders={str(root): [hashlib.sha256(SETTINGS.encode()).hexdigest()]}),
        "plugins.json": record(
            plugins={"zed@local": plugin | {"servers": {"zed": server}}}, marketplaces={"mine": market}
        ),
        "dashboard.json": record(theme="nord"),
        "servers/vimls/build-x/bin/vim-language-server": "#!/bin/sh\n",
    }
    state = {
        "failures.json": record(failures=[["zed", ".", FAILURE | {"retry_in_secs": None}]]),
        "transcript.jsonl": record(**CALL) + "\n",
        "artifacts/3f2a9c41d07e.txt": "a long answer",
        f"callers/texts/{text}": AFTER,
        f"callers/{CLI}.json": record(
            commit=None,
            has_baseline=True,
            texts={path: text},
            older_texts={},
            pending=[],
            warned=[],
            known={path: {"ty": [UNDEFINED]}},
        ),
        f"edits/1.{CLI[:24]}.c6581bda6ee003c575273719.0.json": record(
            title="rename total to gross",
            changes=[{"path": path, "origin": None, "before": before, "after": after}],
        ),
    }
    write(home / "data/lspdeck", data)
    (home / "data/lspdeck/servers/vimls/bin").symlink_to("build-x/bin")
    (home / "data/lspdeck/servers/vimls/bin/vim-language-server").chmod(0o755)
    key = hashlib.blake2b(os.fsencode(root), digest_size=12).hexdigest()
    write(home / "state/lspdeck/workspaces" / key, state)


def test_trust_plugins_installs_and_the_theme(lspdeck, stored):
    shown = lspdeck.json("config", "show")
    assert (shown["trusted"], shown["settings"]["idle_timeout_secs"]["value"]) == (True, 77)
    assert [(one["name"], one["version"]) for one in lspdeck.json("plugin", "list")] == [("zed@local", "2")]
    assert [one["name"] for one in lspdeck.json("plugin", "marketplace", "list")] == ["mine"]
    assert lspdeck.json("why", "b.zz")["server"] == "zed"
    assert [row["id"] for row in lspdeck.json("catalog") if row["managed"] and row["available"]] == ["vimls"]
    assert remembered_theme() == "nord"


def test_failures_the_transcript_and_artifacts(lspdeck, stored):
    (row,) = [row for row in lspdeck.json("status")["servers"] if row["id"] == "zed"]
    assert FAILURE.items() <= row["last_failure"].items()
    assert lspdeck.json("transcript") == [CALL]
    assert lspdeck("artifact", "artifact://3f2a9c41d07e").stdout == "a long answer\n"


def test_a_callers_last_report_and_its_undo(lspdeck, root, stored):
    write(root, {"a.py": AFTER + b"print(more)\n"})
    report = lspdeck.json("changed", "a.py")
    assert ([found["line"] for found in report["diagnostics"]], report["older"]) == ([5], 1)
    write(root, {"a.py": AFTER})
    assert lspdeck.json("undo")["applied"]
    assert (root / "a.py").read_bytes() == BEFORE
