"""Targets, folders, and answers that reach past one server's own project."""

import os
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lspdeck.engine.asking.targets import parse_range, parse_target
from lspdeck.model import limits
from lspdeck.model.errors import Invalid
from lspdeck.model.events import ProblemsChanged
from tests.support.deck import configure, use_server
from tests.support.files import write
from tests.support.languages import GO, PYTHON, TYPESCRIPT
from tests.support.scripted import scripted

PYTHON_SERVERS = ["ty", "pyright-langserver"]
TYPESCRIPT_SERVERS = ["typescript-language-server", "typescript-native"]


async def files_of(deck, target):
    return sorted({path for path, _, _ in await deck.places("references", target)})


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("gone.py:1:1", "no such file: gone.py"),
        ("a.py:2:1", "line 2 is past the end of a.py"),
        ("a.py:1:40", "the column is past the end"),
        ("a.py:0:1", "count from 1"),
        ("a.py:1:tot", "tot does not stand on line 1"),
        ("a.py::absent", "no symbol is named absent in a.py"),
        ("absent", "no symbol is named absent in the workspace"),
        ("a.py", "a.py is a file"),
        ("a.py:1", "is not a target"),
        ("binary.py:1:1", "binary file"),
        ("wide.py:1:1", "UTF-16"),
        ("folder:1:1", "is a folder"),
        ("pipe.py:1:1", "not a regular file"),
        ("loop.py:1:1", "cannot read loop.py"),
        ({"file": "a.py", "line": -1, "character": 0}, "count from 0"),
    ],
)
async def test_bad_targets(deck, target, cause):
    use_server("ty")
    deck.write({"a.py": "total = 1\n", "binary.py": b"\0\1", "wide.py": "x".encode("utf-16"), "folder/b": ""})
    os.mkfifo(deck.root / "pipe.py")
    os.symlink("loop.py", deck.root / "loop.py")
    answer = await deck.ask("hover", target=target)
    assert answer.outcome == "invalid"
    assert cause in answer.notes[0]


@given(st.text(":.-/ a1٣\n\0é", max_size=12))
def test_any_text_is_a_target_or_is_refused_in_words(text):
    for parse in (parse_target, parse_range):
        try:
            assert parse(text)
        except Invalid as error:
            assert len(str(error)) > len(text)


async def test_a_file_past_the_limit_is_refused(deck):
    use_server("ty")
    deck.write({"huge.py": b"#" * (limits.SOURCE_FILE_BYTES + 1)})
    answer = await deck.ask("diagnostics", paths=["huge.py"])
    assert (answer.outcome, answer.servers) == ("refused", [])


async def test_an_ambiguous_name_gets_the_candidates(deck):
    use_server("ty")
    deck.write({"a.py": "class A:\n    def run(self): ...\n", "b.py": "class B:\n    def run(self): ...\n"})
    answer = await deck.ask("references", target="run")
    assert answer.outcome == "invalid"
    assert [(symbol.path, symbol.line) for symbol in answer.symbols] == [("a.py", 2), ("b.py", 2)]
    assert await deck.places("references", "B.run") == [("b.py", 2, 9)]
    assert await deck.places("references", "a.A.run") == [("a.py", 2, 9)]


async def test_a_bare_name_needs_only_the_servers_whose_files_hold_it(deck):
    configure(only=["ty"], servers={"fake": scripted("exit-before-initialize")})
    deck.write({"a.py": "total = other = 1\n", "a.fake": "other\n"})
    assert (await deck.complete("definition", target="total")).servers == ["ty"]
    assert (await deck.ask("definition", target="other")).outcome == "partial"


async def test_zero_based_positions_and_symlinks(deck):
    use_server("ty")
    deck.write({"real.py": 'name = 1\nprint("😀", name)\n'})
    os.symlink("real.py", deck.root / "link.py")
    for column in ({"character": 12}, {"byte_column": 14}):
        assert await deck.places("definition", {"file": "link.py", "line": 1, **column}) == [
            ("real.py", 1, 1)
        ]


async def test_hierarchies_and_implementations(deck):
    use_server("gopls")
    shape = "package shop\n\ntype Grower interface {\n\tgrow() int\n}\n\nvar One = Make()\n"
    deck.write(GO.project(deck.root, 0) | {"shape.go": shape})
    assert await deck.places("implementation", "Grower") == [("library.go", 7, 6)]
    assert await deck.places("subtypes", "Grower") == [("library.go", 7, 6)]
    assert await deck.places("supertypes", "library.go::Box") == [("shape.go", 3, 6)]
    assert await deck.places("type-definition", "shape.go::One") == [("library.go", 7, 6)]


async def test_a_folder_with_two_languages_and_a_linter(deck):
    use_server("gopls", "ty", "ruff")
    go = {f"go/{name}": text for name, text in GO.project(deck.root, 1).items()}
    deck.write(PYTHON.project(deck.root, 100) | go | {".gitignore": "out/\n", "out/a.py": "(", "a.rs": ""})
    deck.replace("shop/user7.py", "total(1, 2)", "missing")
    answer = await deck.complete("diagnostics", paths=["."])
    assert {(found.path, found.source.lower()) for found in answer.diagnostics} == {
        ("shop/user7.py", "ty"),
        ("shop/user7.py", "ruff"),
    }
    assert answer.checked == 104 + 5
    assert answer.notes == [
        "files that no server checks were left out: 1 .rs; `lspdeck why FILE` gives the reason"
    ]
    assert (await deck.complete("diagnostics")).checked == answer.checked
    assert len(await deck.errors("out")) > 0
    hits = (await deck.complete("search", query="total")).symbols
    assert {"go/library.go", "shop/library.py"} <= {hit.path for hit in hits}

    methods = [one.method for one in (await deck.complete("traffic", id="ty")).traffic.exchanges]
    assert (
        methods.count("textDocument/didOpen") - methods.count("textDocument/didClose")
        <= limits.OPEN_DOCUMENTS
    )

    deck.replace("go/go.mod", "go 1.22", "nonsense here")
    answer = await deck.ask("diagnostics", paths=["go/go.mod"])
    assert (answer.outcome, answer.diagnostics[0].line) == ("partial", 3)
    assert "gopls reports: Error loading workspace" in answer.notes[0]


async def test_a_server_that_lacks_its_checker_calls_nothing_clean(deck):
    configure(servers={"fake": scripted("none", diagnostics_program="no-such-checker")})
    deck.write({"a.fake": "fine\n"})
    answer = await deck.ask("diagnostics", paths=["a.fake"])
    assert answer.outcome == "unsupported"
    assert "no-such-checker" in answer.notes[0]


async def test_references_past_a_search_limit_are_partial(deck):
    use_server("ty", servers={"ty": {"search_limit": 3}})
    deck.write(PYTHON.project(deck.root, 2))
    await deck.complete("references", target="total")
    deck.write({PYTHON.user(2): PYTHON.text(2)})
    assert (await deck.ask("references", target="total")).notes == [
        "ty searches only 3 of the 4 files that hold total"
    ]


async def test_a_linter_alone_gives_a_partial_answer(deck):
    use_server("ruff")
    deck.write({"pyproject.toml": "", "a.py": "missing\n"})
    answer = await deck.ask("diagnostics", paths=["a.py"])
    assert (answer.outcome, answer.checked, answer.diagnostics[-1].code) == ("partial", 0, "F821")


async def test_nothing_checked_is_never_complete(deck):
    use_server("ty")
    deck.write({"notes.txt": "", "src/a.rs": ""})
    for paths in ([], ["."], ["notes.txt"], ["src/a.rs"]):
        answer = await deck.ask("diagnostics", paths=paths)
        assert (answer.outcome, answer.checked) == ("unavailable", 0)


@pytest.mark.parametrize(
    ("fault", "outcome"), [("exit-before-initialize", "complete"), ("stops-reading", "partial")]
)
async def test_only_a_running_linter_can_make_an_answer_partial(deck, fault, outcome):
    configure(only=["ty"], servers={"lint": scripted(fault, file_types=["py"], diagnostics_only=True)})
    deck.write({"a.py": "missing\n"})
    await deck.complete("hover", target="a.py:1:1")
    await deck.ask("start", id="lint")
    answer = await deck.ask("diagnostics", paths=["a.py"], timeout=3)
    assert (answer.outcome, len(answer.diagnostics)) == (outcome, 1)
    assert "lint" in answer.notes[0]


@pytest.mark.parametrize("server", PYTHON_SERVERS)
async def test_python_files_that_the_settings_leave_out(deck, server):
    use_server(server)
    settings = '[tool.pyright]\ninclude = ["shop"]\n[tool.ty.src]\ninclude = ["shop"]\n'
    deck.write(PYTHON.project(deck.root, 1) | {"pyproject.toml": settings, "tests/check.py": PYTHON.text(9)})
    assert await files_of(deck, "shop/library.py::total") == [
        "shop/library.py",
        "shop/user0.py",
        "tests/check.py",
    ]
    deck.replace("tests/check.py", PYTHON.good_call, PYTHON.bad_call)
    answer = await deck.ask("diagnostics", paths=["tests/check.py"])
    # ty has nothing to say of such a file, and that must not pass for clean.
    expected = ("unsupported", 0) if server == "ty" else ("complete", 1)
    assert (answer.outcome, len(answer.diagnostics)) == expected


@pytest.mark.parametrize("server", TYPESCRIPT_SERVERS)
async def test_typescript_files_in_other_projects_or_none(deck, server):
    use_server(server)
    user = TYPESCRIPT.text(9).replace("./library", "../src/library")
    others = {"tools/tsconfig.json": "{}", "tools/a.ts": user, "tools/b.ts": user, "test/c.ts": user}
    deck.write(TYPESCRIPT.project(deck.root, 0) | others)
    assert await files_of(deck, "src/library.ts::total") == [
        "src/library.ts",
        "test/c.ts",
        "tools/a.ts",
        "tools/b.ts",
    ]


async def test_c_without_a_compilation_database(deck):
    use_server("clangd")
    deck.write(
        {"a.h": "int total(void);\n", **{f"{n}.c": '#include "a.h"\nint (*f)(void) = total;\n' for n in "bc"}}
    )
    assert await files_of(deck, "a.h::total") == ["a.h", "b.c", "c.c"]


async def test_references_ask_sibling_roots(deck):
    use_server("gopls")
    needs = "require example.com/lib v0.0.0\nreplace example.com/lib => ../lib\n"
    deck.write(
        {
            "lib/go.mod": "module example.com/lib\ngo 1.22\n",
            "lib/lib.go": "package lib\n\nfunc Total() {}\n",
            "app/go.mod": f"module example.com/app\ngo 1.22\n{needs}",
            "app/app.go": 'package app\n\nimport "example.com/lib"\n\n// Total.\nvar _ = lib.Total\n',
            "other/go.mod": "module example.com/other\ngo 1.22\n",
            "other/other.go": "package other\n\nfunc Total() {}\n",
        }
    )
    assert await files_of(deck, "lib/lib.go::Total") == ["app/app.go", "lib/lib.go"]


async def test_a_file_that_nobody_can_search_makes_references_partial(deck):
    use_server("typescript-native")
    deck.write(TYPESCRIPT.project(deck.root, 1) | {"src/App.vue": "<script>total(1, 2)</script>\n"})
    answer = await deck.ask("references", target="src/library.ts::total")
    assert answer.outcome == "partial"
    assert "src/App.vue" in answer.notes[0]
    assert "src/user0.ts" in {found.path for found in answer.locations}


@pytest.mark.parametrize("server", PYTHON_SERVERS)
async def test_python_settings_and_packages_are_fresh(deck, server):
    use_server(server)
    deck.write({"pyproject.toml": "", "a.py": "import extra\n"})
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", deck.root / ".venv"], check=True)
    assert await deck.errors("a.py")
    [packages] = deck.root.glob(".venv/lib/*/site-packages")
    deck.write({packages / "extra/__init__.py": ""})
    assert await deck.errors("a.py") == []
    deck.write({"a.py": "import absent\n"})
    assert await deck.errors("a.py")
    deck.write(
        {
            "pyproject.toml": "[tool.pyright]\nreportMissingImports = false\n"
            '[tool.ty.rules]\nunresolved-import = "ignore"\n'
        }
    )
    assert await deck.errors("a.py") == []


@pytest.mark.parametrize("server", TYPESCRIPT_SERVERS)
async def test_typescript_settings_and_packages_are_fresh(deck, server):
    use_server(server)
    deck.write(TYPESCRIPT.project(deck.root, 0) | {"src/a.ts": 'export { one } from "extra";\n'})
    assert await deck.errors("src/a.ts")
    deck.write({"node_modules/extra/index.d.ts": "export const one: 1;\n"})
    assert await deck.errors("src/a.ts") == []
    deck.write({"src/a.ts": "export function f(x) {}\n"})
    assert await deck.errors("src/a.ts")
    deck.replace("tsconfig.json", '"strict": true', '"strict": false')
    assert await deck.errors("src/a.ts") == []


async def test_watchers_hear_of_problems_as_files_change(deck):
    use_server("ty")
    deck.write(PYTHON.project(deck.root, 1))
    events = deck.engine.events()
    assert await deck.errors("shop/user0.py") == []
    deck.replace(PYTHON.library, *PYTHON.signature)
    event = await anext(event async for event in events if isinstance(event, ProblemsChanged))
    assert (event.path, len(event.diagnostics)) == ("shop/user0.py", 1)
    assert (await deck.complete("problems")).diagnostics == event.diagnostics


async def test_a_folder_outside_the_workspace_that_is_too_large_is_not_called_clean(
    deck, tmp_path, monkeypatch
):
    use_server("ty")
    outside = write(tmp_path / "outside", {f"m{number}.py": "" for number in range(20)})
    monkeypatch.setattr(limits, "WORKSPACE_FILES", 10)
    answer = await deck.ask("diagnostics", paths=[str(outside)])
    assert answer.outcome == "partial"
    assert "only 10 of its files" in " ".join(answer.notes)
