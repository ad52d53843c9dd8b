"""Formatting, code actions, plain writes and undo through real servers, and what stops any edit."""

import os

import pytest

from lspdeck.client.handlers import handlers_for
from lspdeck.client.server import Server
from lspdeck.client.uris import to_uri
from lspdeck.engine.local import LocalEngine
from lspdeck.model.request import Request
from tests.support.deck import configure, use_server
from tests.support.files import commit_all
from tests.support.languages import LANGUAGES, PYTHON, TYPESCRIPT
from tests.workspace.editing import snapshot

RENAME = {"target": "shop/library.py::total", "new_name": "amount"}

# For each language: a file, its untidy text with a fault in line 2, and that line formatted.
UNTIDY = {
    "py": ("shop/x.py", "y=1\r\nx=total(1,2)\r\n", "x = total(1, 2)"),
    "ts": ("src/x.ts", "export function f(){\r\n\treturn total(1,2)\r\n}\r\n", "\treturn total(1, 2)"),
    "go": ("x.go", "package shop\r\nvar X=fmt.Sprint(1,2)\r\n", "var X = fmt.Sprint(1, 2)"),
    "rs": ("src/far.rs", "pub fn f()->i32{\r\ntotal(1,2)}\r\n", "    total(1, 2)"),
    "h": ("far.c", "int f(int a){a++;\r\nreturn a}\r\n", "  return a"),
}


async def number_of(deck, target, title):
    listed = (await deck.complete("actions", target=target)).actions
    return next(action.number for action in listed if title in action.title)


@pytest.mark.parametrize(
    ("server", "word", "title"),
    [
        ("ty", "total", "import shop.library.total"),
        ("pyright-langserver", None, None),
        ("typescript-language-server", "total", "Add import"),
        ("typescript-native", "total", "Add import"),
        ("gopls", "fmt", "Add import"),
        ("rust-analyzer", "total", "Import `crate::library::total`"),
        ("clangd", "9", "insert ';'"),
    ],
)
async def test_fixing_and_formatting_keep_the_line_endings(deck, root, server, word, title):
    language = LANGUAGES[server]
    use_server(server, *(["ruff"] if language is PYTHON else []))
    name, untidy, tidy_line = UNTIDY[language.library.rpartition(".")[2]]
    deck.write({**language.project(root, 1), name: untidy})
    commit_all(root)
    if word:
        target = f"{name}:2:{word}"
        number = await number_of(deck, target, title)
        assert await deck.errors(name)
        answer = await deck.complete("actions", target=target, apply=number)
        assert title in answer.text and answer.report.outcome == "complete"
        assert await deck.errors(name) == []
        assert b"\n" not in (root / name).read_bytes().replace(b"\r\n", b"")
        deck.write({name: untidy})
    assert (await deck.complete("format", file=name)).applied
    text = (root / name).read_bytes().decode()
    assert f"\r\n{tidy_line}" in text and text.count("\n") == text.count("\r\n")
    again = await deck.complete("format", file=name)
    assert (again.applied, again.files) == (False, [])


async def test_formatting_is_unsupported_without_a_server_that_formats(deck, root):
    use_server("ty")
    deck.write({"a.py": "x=1\n"})
    answer = await deck.ask("format", file="a.py")
    assert answer.outcome == "unsupported" and "ty" in answer.notes[0]


async def test_an_action_that_is_resolved_and_a_number_that_went_stale(deck, root):
    use_server("ty", "ruff")
    deck.write({"a.py": "import os\n"})
    number = await number_of(deck, "a.py:1:os", "Fix all")
    assert (await deck.ask("actions", target="a.py:1:os", apply=99)).outcome == "invalid"
    await deck.complete("actions", target="a.py:1:os", apply=number)
    assert (root / "a.py").read_text() == ""
    deck.write({"a.py": "import os\n\nprint(os)\n"})
    stale = await deck.ask("actions", target="a.py:1:os", apply=1)
    assert stale.outcome == "refused" and "list the actions again" in stale.notes[0]


async def test_a_command_writes_only_through_us_and_only_while_it_runs(deck, root):
    use_server("typescript-language-server")
    deck.write(TYPESCRIPT.project(root, 1))
    before, target = snapshot(root), "src/library.ts::total"
    number = await number_of(deck, target, "Move to a new file")
    preview = await deck.complete("actions", target=target, apply=number, dry_run=True)
    assert "new file mode" in preview.diff and snapshot(root) == before

    answer = await deck.complete("actions", target=target, apply=number)
    assert {file.path: file.change for file in answer.files} == {
        "src/library.ts": "modified",
        "src/total.ts": "created",
        "src/user0.ts": "modified",
    }
    assert await deck.errors("src") == []
    await deck.complete("undo")

    [slot] = deck.engine._parts.pool.slots.values()
    unasked = {"edit": {"documentChanges": [{"kind": "delete", "uri": to_uri(f"{root}/src/far.ts")}]}}
    assert not handlers_for(slot.server, slot.server.readiness)["workspace/applyEdit"](unasked)["applied"]
    assert snapshot(root) == before


async def test_plain_writes_end_with_what_they_broke_elsewhere(deck, root):
    use_server("ty")
    deck.write(PYTHON.project(root, 2))
    old, new = PYTHON.signature
    answer = await deck.complete("edit-file", file=PYTHON.library, old_text=old, new_text=new)
    assert {found.path for found in answer.report.diagnostics} == {PYTHON.user(0), PYTHON.user(1)}
    answer = await deck.complete("write-file", file="shop/new/a.py", content="nothing\n")
    assert [found.path for found in answer.report.diagnostics] == ["shop/new/a.py"]
    await deck.complete("undo")
    assert (await deck.complete("undo")).report.fixed == 2


async def test_an_edit_sent_twice_is_made_once_even_by_another_engine(root, deck):
    configure(enabled=False)
    deck.write({"a.txt": "a"})
    request = Request("edit-file", {"file": "a.txt", "old_text": "a", "new_text": "aa"}, edit_id="one")
    first = await deck.engine.call(request)
    async with LocalEngine(str(root)) as later:
        assert await later.call(request) == first
    assert first.applied and (root / "a.txt").read_text() == "aa"


async def test_undo_is_the_callers_own_except_in_the_dashboard(root, deck):
    configure(enabled=False)
    await deck.complete("write-file", caller="agent", file="a.txt", content="a")
    assert (await deck.ask("undo")).outcome == "refused"
    assert "deleted file" in (await deck.complete("undo", caller="agent", dry_run=True)).diff
    assert (await deck.engine.call(Request("undo", caller="dashboard", via="dashboard"))).applied
    assert os.listdir(root) == []


async def assert_stopped(deck, outcome, cause, **arguments):
    answer = await deck.ask("rename", **{**RENAME, **arguments})
    assert answer.outcome == outcome and cause in answer.notes[0], answer
    assert not answer.applied and not any(b"amount" in path.read_bytes() for path in deck.root.rglob("*.py"))


async def test_a_partial_answer_is_never_written(deck, root):
    use_server("ty", servers={"ty": {"readiness": "log-message", "readiness_pattern": "(?!)"}})
    deck.write(PYTHON.project(root, 1))
    await deck.ask("start", id="ty")
    await assert_stopped(deck, "partial", "", timeout=1)


async def test_a_sibling_root_that_cannot_be_asked_stops_a_rename(deck, root):
    broken = {
        "command": "false",
        "file_types": ["py"],
        "root_markers": ["broken"],
        "weight": 99,
        "strict": True,
    }
    use_server("ty", servers={"other": broken})
    deck.write({**PYTHON.project(root, 1), "app/broken": "", "app/main.py": PYTHON.text(9)})
    await assert_stopped(deck, "partial", "might have been incomplete")


async def test_a_file_that_changes_after_the_server_read_it(deck, root, monkeypatch):
    use_server("ty")
    deck.write(PYTHON.project(root, 1))
    request = Server.request

    async def request_while_someone_saves(server, method, params=None):
        reply = await request(server, method, params)
        if method == "textDocument/rename":
            deck.write({PYTHON.user(0): "# later\n" + PYTHON.text(0)})
        return reply

    monkeypatch.setattr(Server, "request", request_while_someone_saves)
    await assert_stopped(deck, "refused", "shop/user0.py changed since the server read it")


async def test_an_edit_through_a_link_that_leaves_the_workspace(deck, root):
    use_server("ty")
    deck.write({**PYTHON.project(root, 1), "../outside.py": PYTHON.text(9)})
    (root / "shop/link.py").symlink_to("../../outside.py")
    await assert_stopped(deck, "refused", "leave the workspace")


async def test_read_only_mode_allows_only_the_diff(deck, root):
    use_server("ty", read_only=True)
    deck.write(PYTHON.project(root, 1))
    assert "+def amount" in (await deck.complete("rename", dry_run=True, **RENAME)).diff
    await assert_stopped(deck, "refused", "read-only")
