"""Regenerate screenshots/ from the real dashboard, with real servers on a part of lspdeck's own source."""

import asyncio
import os
import shutil
import sys
import tempfile
from pathlib import Path

from lspdeck.config import trust
from lspdeck.model.request import Request
from lspdeck.tui.themes import LIGHT
from tests.support.files import commit_all, write
from tests.support.languages import GO, RUST
from tests.support.servers import TEST_PATH
from tests.tui.driver import Driver, dashboard

REPOSITORY = Path(__file__).parents[1]
SIZE = (136, 34)
PROGRAMS = ("pyright-langserver", "node", "ruff", "gopls", "go")
RUSTUP_SHIM = """\
#!/bin/sh
echo "error: Unknown binary 'rust-analyzer' in official toolchain 'stable'." >&2
exit 1
"""
# As long as the scratch home's own path, so that the columns stay where they are.
SHOWN_HOME = "/home/developer"
WORDS = "lspdeck/present/words.py"


def main() -> None:
    with tempfile.TemporaryDirectory(prefix="xx", dir="/tmp") as home:
        asyncio.run(tour(stage(Path(home).resolve())))


def stage(home: Path) -> Path:
    """A home of its own, with Python at the top of the project and Go and Rust below."""
    programs = write(home / ".local/bin", {"rust-analyzer": RUSTUP_SHIM})
    (programs / "rust-analyzer").chmod(0o755)
    (programs / "ty").symlink_to(Path(sys.executable).with_name("ty"))
    for name in PROGRAMS:
        if found := shutil.which(name, path=TEST_PATH):
            (programs / name).symlink_to(found)
    for name in [
        name for name in os.environ if name.startswith(("XDG_", "VIRTUAL_ENV", "CONDA_", "NO_COLOR"))
    ]:
        del os.environ[name]
    os.environ.update(HOME=str(home), PATH=f"{programs}:/usr/bin:/bin")

    root = home / "project"
    for room in ("model", "present"):
        source = REPOSITORY / "app/lspdeck" / room
        shutil.copytree(source, root / "lspdeck" / room, ignore=shutil.ignore_patterns("__pycache__"))
    settings = '[project]\nname = "project"\nversion = "1"\nrequires-python = ">=3.11"\n'
    write(root, {"pyproject.toml": settings, "lspdeck/__init__.py": "", "release.sh": "#!/bin/sh\n"})
    write(root / "api", GO.project(root / "api", 1))
    write(root / "rs", RUST.project(root / "rs", 1))
    commit_all(root)
    trust.grant(str(root))
    return root


async def act_as_an_agent(ui: Driver, root: Path) -> None:
    """Ask a few questions, then change a signature and hear what that broke."""

    async def ask(via: str, operation: str, **arguments: object) -> None:
        await ui.live.deck.call(Request(operation, arguments, caller="agent", via=via, timeout=120))

    await ask("mcp", "symbols", file=WORDS)
    await ask("mcp", "hover", target=f"{WORDS}::count")
    await ask("mcp", "references", target=f"{WORDS}::count")
    await ask("mcp", "symbols", file=f"api/{GO.library}")
    await ask("mcp", "references", target=f"api/{GO.library}::Box")
    await ask("mcp", "definition", target="lspdeck/present/status.py::card")
    await ask("mcp", "search", query="Answer")
    await ask("mcp", "callers", target=f"{WORDS}::duration")
    text = (root / WORDS).read_text()
    (root / WORDS).write_text(text.replace("noun: str)", "noun: str, plural: str)", 1))
    await ask("hook", "changed", paths=[WORDS])
    await ask("mcp", "symbols", file=f"rs/{RUST.library}")


async def tour(root: Path) -> None:
    async with dashboard(root, SIZE) as ui:

        async def take(name: str, keys: list[str], *landmarks: str) -> None:
            ui.press(*keys)
            await ui.see(*landmarks)
            svg = (await ui.picture()).replace(str(root.parent), SHOWN_HOME)
            assert str(REPOSITORY) not in svg and root.parent.name not in svg, f"a real path shows in {name}"
            (REPOSITORY / "screenshots" / f"{name}.svg").write_text(svg, "utf-8")
            print(f"screenshots/{name}.svg")

        await act_as_an_agent(ui, root)
        await ui.see("rust-analyzer (failed)")
        ui.pane.rows.select(("rust-analyzer", "rs"))
        await take("status", [], "Its last words", "errors", "library.rs")
        await take("failure", ["enter"], "Timeline")
        await take("activity", ["5", "k"], "─ changed")
        await take("problems", ["3"], "ERROR")
        await take("catalog", ["2", "/", *"typescript", "enter"], "shares with", "Clear filter")
        await take("explore", ["escape", "4", ":", *f"{WORDS}::duration", "enter"], "def duration", "Route")
        await take("explore", ["r"], "places")
        await take("rename", ["escape", "R", *"in_words", "enter"], "Apply")

        ui.press("escape", "1", "/", *"pyright-langserver ready", "enter", "enter")
        await ui.until(lambda: ui.pane.TITLE == "Inspector" and len(ui.pane.inspection.usage) > 5)
        await take("inspector", [], "Latency")
        await take("traffic", ["T", "/", *"textDocument", "enter"], "textDocument/rename")
        await take("traffic", ["enter"], '"jsonrpc"')

        ui.app.theme = LIGHT.name
        await ui.pilot.resize_terminal(80, 24)
        await take("light", ["1", "escape"], "gopls", "Inspect")
        await take("help", ["?"], "Start the server")


if __name__ == "__main__":
    main()
