"""A workspace frozen at one moment, for pictures that never vary and for loads that are hard to cause."""

import asyncio
import json
from dataclasses import replace

from lspdeck.model.answer import Action, Answer, Diagnostic, FileChange, Location, Symbol
from lspdeck.model.events import Call
from lspdeck.model.inspection import Exchange, Inspection, Latency, Moment, Setting, Traffic, Usage
from lspdeck.model.status import Candidate, Failure, Route, ServerRow, Status
from tests.support.deck import configure
from tests.support.files import write
from tests.support.shop import FILES

NOW = 1_800_000_000.0
CART = "src/cart.py"
SHIM = Failure(
    "its toolchain lacks the component", "add the component", 1, "error: unknown binary", NOW - 3, 6.5
)
PROBLEMS = [
    Diagnostic(
        "src/app.py", 3, 12, "error", "Expected `list[int]`, found `str`", "invalid-argument", "alpha"
    ),
    Diagnostic(CART, 3, 9, "warning", "`print` found", "T201", "alpha"),
]
CALLS = [
    Call(
        "1",
        NOW - 9,
        "claude",
        "mcp",
        "references",
        {"target": "total"},
        "complete",
        12.0,
        "src/app.py\n  3:12 total([1])",
        {"alpha": "builtin"},
    ),
    Call(
        "2",
        NOW - 5,
        "cli",
        "cli",
        "hover",
        {"target": "lib.rs:1:1"},
        "failed",
        1400.0,
        "failed: beta did not start",
    ),
    Call(
        "3",
        NOW - 2,
        "claude",
        "hook",
        "changed",
        {"paths": [CART]},
        "partial",
        3000.0,
        "partial: 1 file is unchecked\nERROR [3:12] Expected `list[int]`",
    ),
]
EXCHANGES = [
    Exchange(1, NOW - 9, "sent", "initialize", "answered", 812.0),
    *(Exchange(number, NOW - 8, "received", "$/progress", "notification") for number in range(2, 8)),
    Exchange(8, NOW - 7, "sent", "textDocument/references", "answered", 4.2, CART),
    Exchange(9, NOW - 6, "sent", "textDocument/rename", "failed", 1.0, "not a name"),
    Exchange(10, NOW - 1, "sent", "textDocument/hover", "waiting", None, CART),
]
DIFF = f"""\
diff --git a/{CART} b/{CART}
--- a/{CART}
+++ b/{CART}
@@ -5,3 +5,3 @@
 
-def total(prices: list[int]) -> int:
+def amount(prices: list[int]) -> int:
     return sum(prices)
"""  # noqa: W293


class StagedDeck:
    hosting = True

    def __init__(self, home):
        self.root = write(home.resolve() / "shop", FILES)
        sample = {"file_types": ["sample"], "root_markers": ["sample.toml"], "args": ["--stdio"]}
        configure(
            only=[],
            servers={
                "alpha": sample | {"command": "/bin/sh", "name": "Alpha", "weight": 10},
                "beta": sample | {"command": "/bin/sh"},
                "gamma": sample | {"command": "gamma-ls", "install": [{"via": "npm", "packages": ["gamma"]}]},
            },
        )
        self.rows = [
            ServerRow("alpha", "ready", "alpha-ls", pid=4242, facts={"interpreter": ".venv/bin/python"}),
            ServerRow("beta", "failed", "beta-ls", "rs", failure=SHIM),
            ServerRow(
                "delta", "idle", "delta-ls", needs_trust=True, last_failure=replace(SHIM, at=NOW - 4000)
            ),
            ServerRow("epsilon", "superseded", "epsilon-ls", superseded_by="alpha"),
            ServerRow("gamma", "missing", "gamma-ls", install_hint="npm install -g gamma"),
            ServerRow("omega", "missing", "omega-ls", incidental=True),
        ]
        self.problems = list(PROBLEMS)
        self.output = ["Found 2 source files", "Indexed in 0.8 s"]
        self.asked = []
        self._events = asyncio.Queue()
        self.tell(*CALLS)

    @property
    def status(self):
        return Status(str(self.root), [replace(row) for row in self.rows])

    def tell(self, *events):
        for event in events:
            self._events.put_nowait(event)

    async def events(self):
        while True:
            yield await self._events.get()

    async def call(self, request, on_progress=None):
        self.asked.append(request.operation)
        return Answer(servers=["alpha"], **self._payload(request.operation, request.arguments))

    def _payload(self, operation, arguments):
        if operation == "logs":
            return {"inspection": self._inspection(arguments["id"])}
        if "entry" in arguments:
            body = json.dumps({"id": 10, "params": {"line": 5, "uri": CART}})
            return {"traffic": Traffic(1, [replace(EXCHANGES[-1], message=body)])}
        candidates = [Candidate("alpha", "chosen"), Candidate("gamma", "command gamma-ls not found on PATH")]
        return {
            "status": {"status": self.status},
            "problems": {"diagnostics": self.problems},
            "traffic": {"traffic": Traffic(1, [] if arguments.get("after") else EXCHANGES)},
            "files": {"paths": sorted(FILES)},
            "why": {"route": Route(CART, "alpha", ".", candidates=candidates)},
            "symbols": {
                "symbols": [
                    Symbol("Cart", "class", CART, 1, 7, 3),
                    Symbol("add", "method", CART, 2, 9, 3, 1),
                    Symbol("price", "variable", CART, 2, 19, 2, 2),
                    Symbol("total", "function", CART, 6, 5, 7),
                ]
            },
            "references": {
                "locations": [
                    Location("src/app.py", 3, 12, "Cart().add(total([1]) + total([2]))"),
                    Location(CART, 6, 5, "def total(prices: list[int]) -> int:"),
                ]
            },
            "hover": {"text": "```python\ndef total(prices: list[int]) -> int\n```\n---\nThe sum to pay."},
            "actions": {
                "actions": [Action(1, "Remove `print`", "quickfix"), Action(2, "Sort imports", "source")]
            },
            "rename": {"diff": DIFF, "files": [FileChange(CART, "modified")]},
        }.get(operation, {})

    def _inspection(self, name):
        row = next(row for row in self.rows if row.id == name)
        inspection = Inspection(row, [f"/usr/bin/{row.command}", "--stdio"], {"TOKEN": "<redacted>"})
        inspection.settings = [
            Setting("weight", 10, "catalog"),
            Setting("args", ["--stdio"], ".lspdeck.toml"),
        ]
        inspection.timeline = [Moment(NOW - 10, "starting"), Moment(NOW - 9, row.state)]
        if row.state == "ready":
            inspection.version, inspection.stderr = "1.2.3", list(self.output)
            inspection.usage = [Usage(step * 2**23, step * 37 % 100, 2) for step in range(1, 20)]
            inspection.latencies = [Latency("textDocument/references", 12, 4.2, 31.0)]
            inspection.capabilities = {"definition": True, "references": True, "callers": False}
        return inspection
