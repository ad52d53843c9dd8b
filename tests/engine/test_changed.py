"""The after-edit report: whose edits it covers, what it leaves out, and when it cannot be sure."""

import pytest

from lspdeck.engine.changes import report
from lspdeck.engine.changes.verdict import MOST_LISTED
from tests.support.deck import Deck, configure, use_server
from tests.support.files import commit_all
from tests.support.languages import GO, PYTHON
from tests.support.scripted import scripted

LIBRARY, USERS = PYTHON.library, [PYTHON.user(0), PYTHON.user(1)]


@pytest.fixture
def shop(deck):
    use_server("ty", "ruff")
    deck.write(PYTHON.project(deck.root, 2))
    commit_all(deck.root)
    return deck


async def broken(deck, **arguments):
    answer = await deck.complete("changed", **arguments)
    return sorted({found.path for found in answer.diagnostics})


async def test_no_edit_starts_no_server(shop):
    use_server("ty", "marksman")
    shop.write({"notes.txt": "", "README.md": "# Shop\n"})
    answer = await shop.complete("changed")
    assert (answer.diagnostics, answer.servers, answer.notes, answer.warnings) == ([], [], [], None)


async def test_each_caller_has_its_own_last_time(shop):
    shop.replace(LIBRARY, *PYTHON.signature)
    await shop.complete("baseline", caller="late")
    assert await broken(shop, caller="early") == USERS
    assert await broken(shop, caller="early") == []
    assert await broken(shop) == USERS

    shop.replace(USERS[0], "return", "missing; return")
    await shop.complete("baseline", caller="late")
    answer = await shop.complete("changed", caller="late")
    assert {found.column for found in answer.diagnostics} == {5}
    assert answer.older == 1


async def test_the_last_time_outlasts_the_engine(shop):
    shop.replace(LIBRARY, *PYTHON.signature)
    assert await broken(shop) == USERS
    await shop.engine.close()
    shop.replace(USERS[0], PYTHON.good_call, "total(1, 2, 3)")
    later = Deck(shop.root)
    async with later.engine:
        answer = await later.complete("changed")
    assert (answer.diagnostics, answer.fixed) == ([], 1)


async def test_naming_a_file_leaves_other_edits_for_later(shop):
    shop.write({"shop/other.py": "missing\n"})
    shop.replace(LIBRARY, *PYTHON.signature)
    assert await broken(shop, paths=[LIBRARY]) == USERS
    assert await broken(shop) == ["shop/other.py"]
    assert (await shop.ask("changed", paths=["never.py"])).outcome == "invalid"


async def test_a_use_through_a_renaming_re_export(shop):
    shop.write(
        {
            "shop/__init__.py": "from .library import total as add\n",
            "main.py": "import shop\nshop.add(1, 2)\n",
        }
    )
    commit_all(shop.root)
    shop.replace(LIBRARY, *PYTHON.signature)
    assert await broken(shop) == ["main.py", *USERS]


async def test_a_new_module_fixes_its_importer(shop):
    shop.write({"main.py": "import helper\n\nhelper.run()\n"})
    assert await broken(shop) == ["main.py"]
    shop.write({"helper.py": "def run(): ...\n"})
    answer = await shop.complete("changed")
    assert (answer.diagnostics, answer.fixed) == ([], 1)


async def test_a_moved_file_keeps_its_old_errors(shop):
    shop.write({"shop/legacy.py": "from .library import total\n\nmissing\ntotal(1, 2)\n"})
    commit_all(shop.root)
    (shop.root / "shop/legacy.py").rename(shop.root / "moved.py")
    answer = await shop.complete("changed")
    assert {(found.path, found.line) for found in answer.diagnostics} == {("moved.py", 1)}
    assert answer.older > 0


async def test_unused_code_is_left_out_unless_asked_for(shop):
    shop.replace(USERS[0], "from", "import os\n\nfrom")
    assert await broken(shop) == []
    use_server("ty", "ruff", after_edit="all")
    answer = await shop.complete("changed", paths=[USERS[0]])
    assert [found.code for found in answer.diagnostics] == ["F401"]


async def test_a_flood_is_capped(deck):
    use_server("ty")
    commit_all(deck.root)
    deck.write({"a.py": "".join(f"missing{n}\n" for n in range(MOST_LISTED + 7))})
    answer = await deck.complete("changed")
    assert (len(answer.diagnostics), answer.omitted) == (MOST_LISTED, 7)


async def test_without_git_the_first_report_lists_everything(deck):
    use_server("ty")
    deck.write(PYTHON.project(deck.root, 2) | {"old.py": "missing\n"})
    answer = await deck.complete("changed")
    assert [found.path for found in answer.diagnostics] == ["old.py"]
    assert "no earlier state" in answer.notes[0]
    deck.replace(LIBRARY, *PYTHON.signature)
    assert await broken(deck) == USERS


async def test_without_git_a_baseline_is_the_earlier_state(deck):
    use_server("ty")
    deck.write({"a.py": "old\n", "b.py": "older\n"})
    await deck.complete("baseline")
    deck.write({"a.py": "new\nold\n"})
    answer = await deck.complete("changed")
    assert ([found.line for found in answer.diagnostics], answer.older, answer.notes) == ([1], 1, [])


async def test_without_git_a_checked_file_has_an_earlier_state(deck):
    use_server("ty")
    deck.write({"a.py": "old\n"})
    await deck.errors("a.py")
    deck.write({"a.py": "new\nold\n"})
    answer = await deck.complete("changed", paths=["a.py"])
    assert ([found.line for found in answer.diagnostics], answer.older, answer.notes) == ([1], 1, [])


async def test_what_was_not_checked_comes_with_the_next_report(deck):
    configure(only=[], servers={"fake": scripted("never-initializes")})
    deck.write({"a.fake": "bad\n"})
    commit_all(deck.root)
    deck.write({"a.fake": "fine\nbad\nbad too\n"})
    answer = await deck.ask("changed", timeout=2)
    assert answer.outcome == "partial"
    assert answer.notes == ["not checked: a.fake: fake is still starting"]

    configure(only=[], servers={"fake": scripted("none")})
    answer = await deck.complete("changed")
    assert ([found.line for found in answer.diagnostics], answer.older) == ([3], 1)


async def test_code_without_a_server_is_never_called_clean(shop):
    configure(only=["ty", "zls"])
    shop.write({"a.zig": "broken(\n", "build.zig": ""})
    answer = await shop.ask("changed")
    assert answer.outcome == "unavailable"
    assert "ask the operator" in answer.notes[0]
    assert len(answer.warnings) == 1


async def test_an_unreadable_file_and_changed_settings_are_never_called_clean(shop):
    shop.write({USERS[0]: PYTHON.text(0).encode("utf-16")})
    answer = await shop.ask("changed")
    assert answer.outcome == "partial"
    assert "UTF-16" in answer.notes[0]
    shop.replace("pyproject.toml", "shop", "store")
    assert "pyproject.toml changed" in (await shop.ask("changed")).notes[0]
    assert await broken(shop) == []


async def test_a_tracked_file_counts_whatever_the_ignore_rules_say(shop):
    shop.write({"shop/lib/kept.py": PYTHON.text(7)})
    commit_all(shop.root)
    shop.write({".gitignore": "lib/\n", "shop/lib/generated.py": PYTHON.text(8)})
    shop.replace(LIBRARY, *PYTHON.signature)
    assert await broken(shop) == ["shop/lib/kept.py", *USERS]


async def test_a_rename_makes_no_old_error_new(shop):
    shop.replace(USERS[0], PYTHON.good_call, PYTHON.bad_call)
    commit_all(shop.root)
    after = (await shop.complete("rename", target=f"{LIBRARY}::total", new_name="amount")).report
    assert ([found for found in after.diagnostics if found.severity == "error"], after.older) == ([], 1)


async def test_a_go_file_outside_the_build_holds_up_no_report(deck):
    use_server("gopls")
    deck.write(GO.project(deck.root, 1) | {"old.go": "//go:build !go1.1\n\n" + GO.text(9)})
    commit_all(deck.root)
    deck.replace(GO.library, *GO.signature)
    assert await broken(deck) == [GO.user(0)]
    assert (await deck.ask("diagnostics", paths=["old.go"])).outcome == "unsupported"


UNTYPED = {
    "pyright-langserver": {
        "a.py": "def count():\n    number = 1\n    return number\n\n\n"
        "class Box:\n    def __init__(self):\n        self.size = 2\n",
        "b.py": "from a import Box, count\n\n\ndef wrapped():\n    return count()\n\n\n"
        "def text():\n    return str(count())\n\n\ndef box():\n    return Box()\n",
        "c.py": "from b import wrapped\n\nprint(wrapped() + 1)\n",
        "d.py": "from b import text\n\ntext()\n",
        "e.py": "from b import box\n\nprint(box().size + 1)\n",
    },
    "typescript-language-server": {
        "a.ts": "export function count() {\n  const number = 1;\n  return [number][0];\n}\n"
        "export class Box {\n  size = 2;\n}\n",
        "b.ts": 'import { Box, count } from "./a";\nexport function wrapped() {\n  return count();\n}\n'
        "export function text() {\n  return String(count());\n}\n"
        "export const box = () => {\n  return new Box();\n};\n",
        "c.ts": 'import { wrapped } from "./b";\nMath.abs(wrapped());\n',
        "d.ts": 'import { text } from "./b";\ntext();\n',
        "e.ts": 'import { box } from "./b";\nMath.abs(box().size);\n',
    },
}


@pytest.mark.parametrize("server", UNTYPED)
async def test_an_inferred_type_is_followed_only_as_far_as_it_changes(deck, server):
    use_server(server)
    deck.write(UNTYPED[server])
    commit_all(deck.root)
    library, _, by_result, _, by_attribute = UNTYPED[server]

    deck.replace(library, "= 1", "= 1 + len([])" if library == "a.py" else "= 1 + 1")
    await deck.complete("changed")
    deck.replace(library, "= 1", "= 3")
    answer = await deck.complete("changed")
    assert (answer.diagnostics, answer.checked) == ([], 1)

    deck.replace(library, "number =", 'number = "";  ' + ("_ =" if library == "a.py" else "const _ ="))
    answer = await deck.complete("changed")
    assert ([found.path for found in answer.diagnostics], answer.checked) == ([by_result], 3)

    deck.replace(library, "size = 2", 'size = ""')
    assert await broken(deck) == [by_attribute]


@pytest.mark.parametrize("now", [None, "export declare const LIMIT: number;\n"])
async def test_a_global_script_that_goes_or_becomes_a_module(deck, now):
    use_server("typescript-native")
    deck.write(
        {
            "tsconfig.json": "{}",
            "env.d.ts": "declare const LIMIT: number;\n",
            "a.ts": "export const a = LIMIT;\n",
        }
    )
    commit_all(deck.root)
    deck.write({"env.d.ts": now}) if now else (deck.root / "env.d.ts").unlink()
    assert await broken(deck) == ["a.ts"]


async def test_a_replay_leaves_the_server_with_the_disk(shop):
    shop.replace(LIBRARY, *PYTHON.signature)
    assert await broken(shop) == USERS
    assert len(await shop.errors(*USERS)) == 2
    assert "c: int" in (await shop.complete("hover", target=f"{USERS[0]}:5:total")).text


async def test_a_header_edit_is_seen_whatever_arguments_clangd_is_given(deck):
    use_server("clangd", servers={"clangd": {"args": ["--header-insertion=never"]}})
    deck.write({"l.h": "int f(int a);\n", "u.c": '#include "l.h"\nint g(void) { return f(1); }\n'})
    commit_all(deck.root)
    deck.replace("l.h", "int a", "int a, int b")
    assert await broken(deck) == ["u.c"]


async def test_a_dependent_outside_the_build_is_named(deck):
    use_server("gopls")
    files = {"go.mod": "module m\n\ngo 1.22\n", "a.go": "package m\n\nfunc F() {}\n"}
    deck.write(files | {"b.go": "//go:build never\n\npackage m\n\nfunc G() { F() }\n"})
    commit_all(deck.root)
    deck.replace("a.go", "F()", "F(a int)")
    assert "not checked: b.go" in (await deck.complete("changed")).notes[0]


async def test_a_dependent_that_leaves_the_build_makes_one_report_partial(deck):
    use_server("gopls", servers={"gopls": {"settings": {"gopls": {"buildFlags": ["-tags=never"]}}}})
    files = {"go.mod": "module m\n\ngo 1.22\n", "a.go": "package m\n\nfunc F() {}\n"}
    deck.write(files | {"b.go": "//go:build never\n\npackage m\n\nfunc G() { F() }\n"})
    commit_all(deck.root)
    deck.replace("a.go", "F()", "F(a int)")
    assert await broken(deck) == ["b.go"]
    use_server("gopls")
    for old, new, outcome in (("a int", "a string", "partial"), ("a string", "a bool", "complete")):
        deck.replace("a.go", old, new)
        answer = await deck.ask("changed")
        assert (answer.outcome, answer.notes[0][:17]) == (outcome, "not checked: b.go")


@pytest.mark.parametrize("host", ["same", "new"])
async def test_taking_back_an_unreported_edit_breaks_what_relied_on_it(shop, host):
    shop.replace(LIBRARY, *PYTHON.signature)
    shop.replace(USERS[0], PYTHON.good_call, "total(1, 2, 3)")
    assert await broken(shop, paths=[USERS[0]]) == []
    shop.replace(LIBRARY, *reversed(PYTHON.signature))
    if host == "same":
        assert await broken(shop) == [USERS[0]]
    else:
        await shop.engine.close()
        later = Deck(shop.root)
        async with later.engine:
            assert await broken(later) == [USERS[0]]


async def test_a_file_that_changes_during_a_report_and_back_after_it(shop, monkeypatch):
    run_checks = report.run_checks

    async def check_after_someone_saves(job, *arguments):
        monkeypatch.setattr(report, "run_checks", run_checks)
        shop.replace(LIBRARY, *PYTHON.signature)
        await job.disk.catch_up()
        await run_checks(job, *arguments)

    monkeypatch.setattr(report, "run_checks", check_after_someone_saves)
    shop.replace(USERS[0], PYTHON.good_call, "total(1, 2, 3)")
    assert await broken(shop) == []
    shop.replace(LIBRARY, *reversed(PYTHON.signature))
    assert await broken(shop) == [USERS[0]]
    assert (await shop.complete("changed")).checked == 0


async def test_a_dependent_that_was_away_during_the_report_is_checked_on_its_return(shop):
    await shop.complete("changed", paths=USERS)
    shop.replace(LIBRARY, *PYTHON.signature)
    (shop.root / USERS[1]).unlink()
    assert await broken(shop, paths=[LIBRARY]) == [USERS[0]]
    shop.write({USERS[1]: PYTHON.text(1)})
    assert await broken(shop) == [USERS[1]]


async def test_a_second_look_makes_no_old_error_of_an_unnamed_file_new(shop):
    shop.write({"a.py": "old\n", "b.py": "x = 1\n"})
    await shop.complete("changed")
    for number in (2, 3):
        shop.write({"a.py": "\n" * number + "old\n", "b.py": f"x = {number}\n"})
        assert await broken(shop, paths=["b.py"]) == []
    assert await broken(shop) == []


@pytest.mark.parametrize("cure", ["deleted", "fixed"])
async def test_an_error_that_returns_is_new_while_another_file_stays_unchecked(deck, cure):
    settings = {"only": ["ty"], "servers": {"fake": scripted("exit-before-initialize")}}
    configure(**settings)
    deck.write({"a.py": "missing\n"})
    commit_all(deck.root)
    deck.write({"a.fake": "", "a.py": "", "b.py": ""})
    if cure == "deleted":
        (deck.root / "a.py").unlink()
    await deck.ask("changed")
    deck.write({"a.py": "missing\n"})
    if cure == "fixed":
        configure(**settings | {"servers": settings["servers"] | {"ty": {"args": ["--wrong"]}}})
        assert not (await deck.ask("changed")).diagnostics
        configure(**settings)
    assert [found.path for found in (await deck.ask("changed")).diagnostics] == ["a.py"]
