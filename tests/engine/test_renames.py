"""Renames through real servers, each issued cold."""

import pytest

from tests.support.deck import use_server
from tests.support.files import commit_all, git, write
from tests.support.languages import LANGUAGES, PYTHON, TYPESCRIPT
from tests.workspace.editing import snapshot

USERS = 6


def sources(root):
    built = (".git/", ".cache", "target", "Cargo.lock")
    return {name: entry for name, entry in snapshot(root).items() if not name.startswith(built)}


@pytest.mark.parametrize("server", LANGUAGES)
async def test_a_rename_changes_the_name_and_no_other_byte(deck, root, server):
    use_server(server)
    language = LANGUAGES[server]
    odd = "/* 😀 */ " if language.comment == "//" else 'len("😀") + '
    deck.write(language.project(root, USERS))
    deck.write(
        {
            language.user(1): language.text(1).replace("\n", "\r\n"),
            language.user(2): "\ufeff" + language.text(2).rstrip("\n"),
            language.user(3): language.text(3).replace("\n", "\r\n", 2).replace("total(", odd + "total("),
        }
    )
    (root / language.user(4)).chmod(0o755)
    commit_all(root)
    before = sources(root)
    line = language.text(0).split("total(")[0].count("\n") + 1
    arguments = {"target": f"{language.user(0)}:{line}:total", "new_name": "amount"}
    expected = {
        name: (mode, data and data.replace(b"total", b"amount")) for name, (mode, data) in before.items()
    }

    preview = await deck.complete("rename", dry_run=True, **arguments)
    assert not preview.applied and sources(root) == before
    git(root, "apply", "--check", write(root.parent, {"patch": preview.diff}) / "patch")

    answer = await deck.complete("rename", **arguments)
    assert sources(root) == expected
    assert answer.applied and answer.files == preview.files and len(answer.files) == USERS + 1
    assert (answer.report.outcome, answer.report.diagnostics) == ("complete", [])

    assert (await deck.complete("undo")).report.outcome == "complete"
    assert sources(root) == before


@pytest.mark.parametrize("server", ["ty", "pyright-langserver"])
async def test_a_rename_goes_through_a_reexport(deck, root, server):
    use_server(server)
    files = {
        "pyproject.toml": "",
        "shop/library.py": '__all__ = ["total"]\n\n\ndef total(): ...\n',
        "shop/__init__.py": "from .library import total as total\n",
        "shop/api.py": "from .library import (\r\n    total,\r\n)\r\n__all__ = (\r\n    'total',\r\n)\r\n",
        "main.py": "import shop\nfrom shop import total\n\nshop.total()\ntotal()\n",
    }
    deck.write(files)
    await deck.complete("rename", target="main.py:5:total", new_name="amount")
    assert {name: (root / name).read_bytes().decode() for name in files} == {
        name: text.replace("total", "amount") for name, text in files.items()
    }


async def test_a_method_is_not_taken_for_the_export_of_its_name(deck, root):
    use_server("ty")
    text = '__all__ = ["total"]\ndef total(): ...\nclass Box:\n    def total(self): ...\nBox().total()\n'
    deck.write({"a.py": text})
    await deck.complete("rename", target="a.py::Box.total", new_name="amount")
    assert (root / "a.py").read_text() == text.replace("total(self", "amount(self").replace(
        ".total", ".amount"
    )


SIBLINGS = {
    "python": {
        "lib/pyproject.toml": "",
        "lib/library.py": "def total(a: int) -> int:\n    return a\n",
        "app/pyrightconfig.json": '{"extraPaths": ["../lib"]}',
        "app/pyproject.toml": '[tool.ty.environment]\nextra-paths = ["../lib"]\n',
        "app/main.py": "from library import total\n\ntotal(1)\n",
        "app/other.py": "from library import total as short\n\nshort(1)\n",
    },
    "script": {
        "lib/tsconfig.json": "{}",
        "lib/library.ts": "export function total(a: number) {}\n",
        "app/tsconfig.json": "{}",
        "app/main.ts": 'import { total } from "../lib/library";\n\ntotal(1);\n',
        "app/other.ts": 'import { total as short } from "../lib/library";\n\nshort(1);\n',
    },
    "go": {
        "lib/go.mod": "module example.com/lib\n\ngo 1.22\n",
        "lib/library.go": "package lib\n\nfunc Total(a int) {}\n",
        "app/go.mod": (
            "module example.com/app\n\ngo 1.22\n\nrequire example.com/lib v0.0.0\n\n"
            "replace example.com/lib => ../lib\n"
        ),
        "app/main.go": 'package main\n\nimport "example.com/lib"\n\nfunc main() { lib.Total(1) }\n',
    },
}


@pytest.mark.parametrize(
    ("server", "language", "target"),
    [
        ("ty", "python", "lib/library.py::total"),
        ("pyright-langserver", "python", "app/main.py:3:total"),
        ("typescript-language-server", "script", "lib/library.ts::total"),
        ("typescript-native", "script", "app/main.ts:3:total"),
        ("gopls", "go", "lib/library.go::Total"),
    ],
)
async def test_a_rename_reaches_sibling_roots(deck, root, server, language, target):
    use_server(server)
    files, old = SIBLINGS[language], target.rpartition(":")[2]
    deck.write(files)
    await deck.complete("rename", target=target, new_name="Amount")
    assert {name: (root / name).read_bytes().decode() for name in files} == {
        name: text.replace(old, "Amount") for name, text in files.items()
    }
    assert len([row for row in (await deck.complete("status")).status.servers if row.pid]) == 2


@pytest.mark.parametrize("server", ["ty", "typescript-language-server", "typescript-native", "rust-analyzer"])
async def test_moving_a_file_updates_its_importers(deck, root, server):
    use_server(server)
    language = LANGUAGES[server]
    deck.write(language.project(root, 2))
    before, new = sources(root), language.library.replace("library", "core")
    answer = await deck.complete("rename-file", file=language.library, new_file=new)
    assert sources(root) == {
        name.replace("library", "core"): (mode, data and data.replace(b"library", b"core"))
        for name, (mode, data) in before.items()
    }
    assert (new, "renamed", language.library) in [
        (file.path, file.change, file.old_path) for file in answer.files
    ]
    assert (answer.report.outcome, answer.report.diagnostics) == ("complete", [])
    await deck.complete("undo")
    assert sources(root) == before


@pytest.mark.parametrize(
    ("server", "language"),
    [("ty", "python"), ("typescript-language-server", "script"), ("typescript-native", "script")],
)
async def test_a_move_reaches_sibling_roots(deck, root, server, language):
    use_server(server)
    files = SIBLINGS[language]
    deck.write(files)
    old = next(name for name in files if "library" in name)
    await deck.complete("rename-file", file=old, new_file=old.replace("library", "core"))
    for name, text in files.items():
        assert (root / name.replace("library", "core")).read_text() == text.replace("library", "core")


async def test_moving_a_folder_updates_imports_in_both_directions(deck, root):
    use_server("typescript-language-server")
    deck.write(TYPESCRIPT.project(root, 1))
    await deck.complete("rename-file", file="src/wrapper.ts", new_file="src/old/")
    await deck.complete("rename-file", file="src/old", new_file="src/new/er")
    assert '"../../library"' in (root / "src/new/er/wrapper.ts").read_text()
    assert '"./new/er/wrapper"' in (root / "src/far.ts").read_text()
    assert not (root / "src/old").exists()


async def test_renaming_a_module_moves_its_file(deck, root):
    use_server("rust-analyzer")
    deck.write(LANGUAGES["rust-analyzer"].project(root, 1))
    deck.replace("src/wrapper.rs", "pub use", "pub mod inner;\npub use")
    deck.write({"src/wrapper/inner.rs": ""})
    answer = await deck.complete("rename", target="src/far.rs:2:wrapper", new_name="packing")
    assert (root / "src/packing/inner.rs").exists() and not list(root.glob("src/wrapper*"))
    assert "pub mod packing;" in (root / "src/lib.rs").read_text()
    assert (answer.report.outcome, answer.report.diagnostics) == ("complete", [])


async def test_a_move_that_the_server_cannot_follow_says_so_and_reports_the_damage(deck, root):
    use_server("pyright-langserver")
    deck.write(PYTHON.project(root, 1))
    commit_all(root)
    answer = await deck.complete("rename-file", file="shop/wrapper.py", new_file="shop/packing.py")
    assert any("no imports were updated" in note for note in answer.notes)
    assert {found.path for found in answer.report.diagnostics} == {"shop/far.py"}


@pytest.mark.parametrize(
    ("operation", "arguments", "outcome", "cause"),
    [
        ("rename", {"target": "shop/library.py::total", "new_name": "a b"}, "invalid", "cannot be a name"),
        ("rename", {"target": "shop/library.py:3:1", "new_name": "x"}, "invalid", "nothing there"),
        ("rename", {"target": "shop/far.py:3:print", "new_name": "x"}, "refused", "builtins.pyi"),
        ("rename-file", {"file": "nope.py", "new_file": "x.py"}, "invalid", "no such file"),
        ("rename-file", {"file": "link.py", "new_file": "x.py"}, "invalid", "symbolic link"),
        ("rename-file", {"file": "shop/far.py", "new_file": "shop/library.py"}, "refused", "already exists"),
        ("rename-file", {"file": "shop/far.py", "new_file": "../far.py"}, "refused", "leave the workspace"),
    ],
)
async def test_a_rename_that_cannot_be_made_writes_nothing(deck, root, operation, arguments, outcome, cause):
    use_server("ty")
    deck.write(PYTHON.project(root, 1))
    (root / "link.py").symlink_to("shop/far.py")
    before = snapshot(root.parent)
    answer = await deck.ask(operation, **arguments)
    assert answer.outcome == outcome and cause in answer.notes[0]
    assert snapshot(root.parent) == before
