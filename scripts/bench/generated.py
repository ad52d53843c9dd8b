"""Python projects that differ only in how many files surround the same few that are asked about."""

from pathlib import Path

from scripts.bench.scratch import SCRATCH, committed, made_once, run

SIZES = {"100 files": 100, "40,000 files": 40_000}
TILLS = 10
MODEL = """\
class Item:
    def price(self) -> int:
        return 1


class Book(Item):
    def price(self) -> int:
        return 2


def total(item: Item) -> int:
    return item.price()
"""
TILL = """\
from shop.model import Item, total


def checkout_{number}(item: Item) -> int:
    return total(item)
"""
_FILLER = """\
from parts.group_{group}.part_{first} import Part{first} as Base


class Part{number}:
    def weigh(self, other: Base) -> int:
        return {number}
"""
_FILES_IN_A_FOLDER = 40


def generated(size: int) -> Path:
    """Sessions work in it directly, so it is first put back as it was made."""
    folder = made_once(
        SCRATCH / "projects" / f"generated-{size}", lambda folder: _make(folder, size), MODEL + TILL + _FILLER
    )
    run("git", "checkout", "--quiet", "--", "shop", cwd=folder)
    return folder


def _make(folder: Path, size: int) -> None:
    files = {
        "pyproject.toml": '[project]\nname = "shop"\nversion = "0"\n',
        "shop/__init__.py": "",
        "shop/model.py": MODEL,
        "shop/untidy.py": "import os\nuntidy=1\n",
    }
    files |= {f"shop/till_{number}.py": TILL.format(number=number) for number in range(TILLS)}
    for number in range(size - len(files)):
        group = number // _FILES_IN_A_FOLDER
        text = _FILLER.format(number=number, group=group, first=group * _FILES_IN_A_FOLDER)
        files[f"parts/group_{group}/part_{number}.py"] = text
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    committed(folder)
