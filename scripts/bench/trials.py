"""One trial of each operation in a generated project. `{n}` varies from round to round."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Trial:
    operation: str
    arguments: dict[str, str]
    sign: str
    """What a right answer holds."""
    dry_run: bool = False
    keys: tuple[str, ...] = ()
    """The dashboard's keys for it, of which the last is timed; then what a right answer paints."""

    @property
    def name(self) -> str:
        return f"{self.operation} --dry-run" if self.dry_run else self.operation

    def given(self, number: int) -> dict[str, str]:
        return {name: value.format(n=number) for name, value in self.arguments.items()}


_TILL = "shop/till_{n}.py"
_CALL = {"target": f"{_TILL}:5:12"}
_UNTIDY = "shop/untidy.py"

QUESTIONS = (
    Trial("definition", _CALL, "def total", keys=("d", "def total")),
    Trial("type-definition", {"target": f"{_TILL}:5:18"}, "class Item", keys=("t", "class Item")),
    Trial("implementation", {"target": "shop/model.py:2:9"}, "def price", keys=("i", "places")),
    Trial("references", _CALL, "till_9.py", keys=("r", "21 places")),
    Trial("hover", _CALL, "def total", keys=("K", "def total")),
    Trial("highlights", _CALL, "return total"),
    Trial("callers", _CALL, "checkout_9", keys=("c", "10 places")),
    Trial("callees", {"target": f"{_TILL}:4:5"}, "total", keys=("C", "1 place")),
    Trial("supertypes", {"target": "shop/model.py:6:7"}, "class Item"),
    Trial("subtypes", {"target": "shop/model.py:1:7"}, "Book"),
    Trial("selection", _CALL, "total(item)"),
    Trial("symbols", {"file": _TILL}, "checkout_"),
    Trial("folding", {"file": "shop/model.py"}, "Book"),
    Trial("search", {"query": "checkout_{n}"}, "till_"),
    Trial("context", {"range": f"{_TILL}:4-5"}, "return total"),
    Trial("diagnostics", {"paths": _UNTIDY}, "F401"),
    Trial(
        "rename",
        {**_CALL, "new_name": "sum_{n}"},
        "+def sum_",
        dry_run=True,
        keys=("R", "summed", "\r", "11 files"),
    ),
    Trial(
        "rename-file", {"file": "shop/model.py", "new_file": "shop/goods_{n}.py"}, "shop.goods_", dry_run=True
    ),
    Trial("format", {"file": _UNTIDY}, "+untidy = 1", dry_run=True, keys=("F", "untidy = 1")),
    Trial("actions", {"target": f"{_UNTIDY}:1:8"}, "unused import", keys=("a", "unused import")),
    Trial("status", {}, "ruff"),
    Trial("why", {"file": _TILL}, "pyright", keys=("W", "pyright")),
    Trial("touch", {"file": _TILL}, "ty"),
    Trial("logs", {"id": "ty"}, "ready"),
)
"""These leave the files and the servers as they were."""

SEQUENCES = (
    (Trial("rename", {**_CALL, "new_name": "sum_{n}"}, "till_9.py"), Trial("undo", {}, "till_9.py")),
    (
        Trial("stop", {"id": "ty"}, "ty"),
        Trial("start", {"id": "ty"}, "ty"),
        Trial("restart", {"id": "ty"}, "ty"),
    ),
)
"""Each does so only as a whole."""
