"""The commands of the table of operations, from the outside."""

import os
import subprocess
import sys

from tests.support.command import PROGRAM
from tests.support.files import git, write
from tests.support.shop import FILES

HEAVY = {"argparse", "asyncio", "dataclasses", "hashlib", "platformdirs", "socket", "subprocess", "typing"}
LIBRARIES = {"cattrs", "lsprotocol", "mcp", "psutil", "pygls", "rich", "textual"}


def test_a_warm_call_loads_nothing_heavy(lspdeck, shop):
    lspdeck("touch", "src/app.py")
    for words in (["hover", "src/app.py:3:total"], ["changed", "--format", "json"], ["status"]):
        assert not lspdeck.modules(*words) & (HEAVY | LIBRARIES)


def test_status_and_why_start_no_host_and_load_no_engine(lspdeck, shop):
    for words in ([], ["status"], ["why", "src/app.py"]):
        assert not lspdeck.modules(*words) & (LIBRARIES | {"asyncio"})
    assert lspdeck.host() is None


def test_status_and_why_read_the_same_with_and_without_a_host(lspdeck, shop):
    commands = [
        ("status",),
        ("status", "--all"),
        ("why", "src/app.py"),
        ("why", "src"),
        ("why", "nowhere.py"),
    ]

    def outputs():
        results = [lspdeck(*words, "--format", form) for words in commands for form in ("text", "json")]
        return [(result.returncode, result.stdout, result.stderr) for result in results]

    without = outputs()
    assert lspdeck("stop").returncode == 0
    assert lspdeck.host()
    assert outputs() == without
    assert lspdeck().stdout == without[0][1]
    assert lspdeck.json("why", "src/app.py").items() >= {"server": "ty", "root": "."}.items()
    assert {"id", "state", "command", "root", "pid", "failure"} <= lspdeck.json("status")["servers"][0].keys()


def test_json_has_the_one_shape(lspdeck, shop):
    assert lspdeck.json("definition", "app.py:3:total", cwd=shop / "src") == {
        "outcome": "complete",
        "servers": ["ty"],
        "notes": [],
        "locations": [
            {"path": "src/cart.py", "line": 6, "column": 5, "text": "def total(prices: list[int]) -> int:"}
        ],
    }


def test_exit_statuses(lspdeck, shop):
    write(shop, {"src/bad.py": "x: int = ''\n", "notes.unknown": "a"})
    cases = {
        "diagnostics src/app.py": (0, "complete"),
        "diagnostics src/bad.py": (1, "complete"),
        "hover src/none.py:1:1": (2, "invalid"),
        "hover": (2, "invalid"),
        "start tyy": (2, "invalid"),
        "hover notes.unknown:1:1": (3, "unavailable"),
    }
    for line, (status, outcome) in cases.items():
        result = lspdeck(*line.split())
        assert (result.returncode, lspdeck.json(*line.split())["outcome"]) == (status, outcome), line
        assert result.stderr.startswith(f"{outcome}: ") == (status > 1)


def test_a_dry_run_is_a_patch_that_git_applies(lspdeck, shop):
    before = b"\xef\xbb\xbf" + FILES["src/app.py"].replace("\n", "  # é\x0c\r\n").encode()
    write(shop, {"src/app.py": before})
    patch = lspdeck("rename", "src/cart.py::total", "price", "--dry-run", text=False).stdout
    assert (shop / "src/app.py").read_bytes() == before
    git(shop, "apply", write(shop.parent, {"rename.patch": patch}) / "rename.patch")
    assert (shop / "src/app.py").read_bytes() == before.replace(b"total", b"price")


def test_a_missing_server_is_a_warning_on_stderr_once_for_each_caller(lspdeck, shop):
    write(shop, {"build.zig": "", "main.zig": "const a = 1;\n"})
    runs = [lspdeck("hover", "main.zig:1:7", "--format", "json", "--caller", name) for name in "aab"]
    assert [run.stderr.startswith("warning: ") and "zls" in run.stderr for run in runs] == [True, False, True]


def test_a_c_locale(lspdeck, shop):
    write(shop, {"src/café.py": "thé = 1\n"})
    result = lspdeck("definition", "src/café.py:1:thé", env=os.environ | {"LC_ALL": "C"})
    assert (result.returncode, result.stdout, result.stderr) == (0, "src/café.py:1:1 thé = 1\n", "")
    assert "\\u2713 ty" in lspdeck("status", env=os.environ | {"PYTHONIOENCODING": "ascii"}).stdout


def test_a_reader_that_has_gone_ends_it_quietly(lspdeck, shop):
    reading, writing = os.pipe()
    os.close(reading)
    with lspdeck.spawn("status", stdout=writing) as process:
        os.close(writing)
        assert (process.communicate()[1], process.returncode) == ("", 141)


def test_closed_standard_streams_do_not_become_the_hosts_lock(lspdeck, shop):
    closed = subprocess.run(["sh", "-c", '"$0" touch src/app.py <&- >&- 2>&-', PROGRAM], cwd=shop)
    assert closed.returncode == 0
    assert lspdeck.server("ty") in lspdeck.host().children(recursive=True)


def test_python_dash_m_imports_nothing_from_the_current_folder(lspdeck, shop):
    write(shop, {"json.py": "raise SystemExit(9)"})
    result = subprocess.run([sys.executable, "-m", "lspdeck", "status"], cwd=shop, capture_output=True)
    assert (result.returncode, result.stderr) == (0, b"")
