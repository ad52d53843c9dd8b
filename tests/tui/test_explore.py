import pytest

from lspdeck.tui.editor import editor_command
from lspdeck.tui.widgets.source import Spot
from tests.support.deck import use_server
from tests.support.files import write
from tests.support.shop import FILES, configure
from tests.tui.driver import dashboard


async def at(ui, path, line, column):
    await ui.until(lambda: ui.pane.TITLE == "Explore" and ui.pane.source.place == Spot(path, line, column))


async def test_questions_at_the_cursor_and_the_way_back(shop):
    async with dashboard(shop) as ui:
        ui.press("4", "f", *"sapp", "enter")
        await at(ui, "src/app.py", 1, 1)
        ui.press("j", "j", "w", "w", "K")
        await ui.see("Hover total", "prices: list[int]")
        ui.press("d")
        await at(ui, "src/cart.py", 6, 5)

        ui.press("r")
        await ui.see("4 places")
        ui.press("g", "enter")
        await at(ui, "src/app.py", 1, 24)
        ui.press("j", "escape", "escape")
        await at(ui, "src/cart.py", 6, 5)
        await ui.see_no("4 places")
        ui.press("escape")
        await at(ui, "src/app.py", 3, 12)

        ui.press("W")
        await ui.see("src/app.py: ty, rooted at .")


async def test_the_outline_finding_and_the_mouse(shop):
    async with dashboard(shop) as ui:
        await ui.click("Explore")
        await ui.click("File")
        await ui.see("cart.py")
        ui.enter("cart")
        await ui.until(lambda: ui.pane.outline.rows.count == 3)
        ui.press("o", "j", "enter")
        await at(ui, "src/cart.py", 2, 9)
        ui.press("/", *"PRICES", "enter")
        await ui.toast("PRICES does not occur")
        ui.press("/", *"prices", "enter", "n")
        await at(ui, "src/cart.py", 7, 16)
        ui.press("n")
        await at(ui, "src/cart.py", 6, 11)
        await ui.click("print")
        await at(ui, "src/cart.py", 3, 9)


async def test_typed_targets(shop):
    write(shop, {"src/other.py": "def total() -> int:\n    return 0\n"})
    async with dashboard(shop) as ui:
        ui.press("4")
        for target, place in [
            ("src/app.py:3:8", ("src/app.py", 3, 8)),
            ("1", ("src/app.py", 1, 1)),
            ("src/cart.py:6:prices", ("src/cart.py", 6, 11)),
            ("src/cart.py::Cart.add", ("src/cart.py", 2, 9)),
        ]:
            ui.enter(f":{target}")
            await at(ui, *place)
        ui.enter(":total")
        await ui.see("2 places", "invalid", "src/other.py")
        ui.enter(":gone.py:1:1")
        await ui.see("no such file")


async def test_columns_are_characters_whatever_the_line_holds(shop):
    write(shop, {"src/odd.py": '\ufeffname = 1\r\nif name:\r\n\tx = ("😀漢", name)\r\n'})
    async with dashboard(shop) as ui:
        ui.enter("4:src/odd.py:3:name")
        await at(ui, "src/odd.py", 3, 13)
        ui.press("d")
        await at(ui, "src/odd.py", 1, 1)


async def test_rename_shows_its_diff_and_can_be_undone(shop):
    async with dashboard(shop) as ui:
        ui.enter("4:src/cart.py:6:total")
        ui.enter("Ramount")
        await ui.see("Apply", "2 files", "+ from cart import Cart, amount")
        ui.press("escape")
        await ui.see_no("Apply")
        assert (shop / "src/app.py").read_text() == FILES["src/app.py"]

        ui.enter("Ramount")
        await ui.see("Apply")
        write(shop, {"src/late.py": "from cart import total\n"})
        ui.press("enter")
        await ui.see("The files have changed", "3 files")
        assert (shop / "src/app.py").read_text() == FILES["src/app.py"]
        ui.press("enter")
        await ui.see("modified src/late.py", "def amount(")

        ui.press("u")
        await ui.see("Undo the last edit", "Apply")
        ui.press("enter")
        await ui.see("applied: undo", "def total(")
        assert (shop / "src/app.py").read_text() == FILES["src/app.py"]


async def test_an_action_and_formatting(shop):
    use_server("ty", "ruff")
    write(shop, {"src/app.py": "import os\nx=1\n"})
    async with dashboard(shop) as ui:
        ui.enter("4:src/app.py:1:os")
        ui.press("a")
        await ui.see("Remove unused import")
        ui.enter("remove unused")
        await ui.see("- import os")
        ui.press("enter")
        await ui.see("modified src/app.py")
        ui.press("F")
        await ui.see("+ x = 1")
        ui.press("enter")
        await ui.until(lambda: (shop / "src/app.py").read_text() == "x = 1\n")


async def test_read_only_mode_refuses_the_edit(shop):
    configure("read_only = true")
    async with dashboard(shop) as ui:
        ui.enter("4:src/cart.py:6:total")
        ui.enter("Ramount")
        await ui.until(lambda: "Apply" in ui.text or "refused" in ui.text)
        ui.press("y")
        await ui.see("refused", "read-only")
        assert (shop / "src/cart.py").read_text() == FILES["src/cart.py"]


async def test_the_source_follows_the_disk(shop):
    async with dashboard(shop) as ui:
        ui.enter("4:src/cart.py:7")
        await ui.see("return sum")
        write(shop, {"src/cart.py": "short = 1\n"})
        await ui.see("short = 1")
        await at(ui, "src/cart.py", 1, 1)
        (shop / "src/cart.py").unlink()
        await ui.see("no such file: src/cart.py")


@pytest.mark.parametrize(
    ("editor", "command"),
    [
        ("", ["vi", "+3", "/a b/{x}.py"]),
        ("'/my tools/nvim' -R", ["/my tools/nvim", "-R", "+3", "/a b/{x}.py"]),
        ("code --wait", ["code", "--wait", "--goto", "/a b/{x}.py:3:7"]),
        ("hx", ["hx", "/a b/{x}.py:3:7"]),
    ],
)
def test_each_editor_is_told_the_place_in_its_own_way(monkeypatch, editor, command):
    monkeypatch.delenv("VISUAL", raising=False)
    monkeypatch.setenv("EDITOR", editor)
    assert editor_command("/a b/{x}.py", 3, 7) == command
