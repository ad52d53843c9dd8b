"""The keys that install, check, disable and trust."""

from pathlib import Path

from lspdeck.config.settings import user_file
from lspdeck.config.trust import is_trusted
from lspdeck.model.request import Request
from lspdeck.state.folders import managed_prefix
from tests.install.helpers import TY, WORKS, npm_gives, started
from tests.support.deck import configure
from tests.support.files import write
from tests.support.waiting import is_gone
from tests.tui.driver import dashboard


async def test_from_a_missing_server_to_a_running_one_and_back(machine, root):
    configure(only=["vimls"])
    write(root, {"a.vim": "", ".git/HEAD": ""})
    machine.script("npm", "echo 'npm error 404 Not Found' >&2; exit 1")
    async with dashboard(root) as ui:
        await ui.see("✗ vimls", "needs: vim-language-server", "✗ 1")
        for _ in range(2):
            await ui.live.deck.call(Request("symbols", {"file": "a.vim"}, via="mcp"))
        await ui.see("a.vim needs vimls", "I Install")
        assert len(ui.toasts) == 1

        ui.press("I")
        await ui.see("$ ", "404 Not Found", "r Retry")
        npm_gives(machine, WORKS)
        ui.press("r")
        await ui.see("added 1 package", "vimls is installed, and answers")
        ui.press("enter")
        await ui.see("✓ vimls (idle)")
        await ui.see_no("✗ 1")
        await ui.see_no("I Install")

        ui.press("s")
        await ui.see("vimls ● running")
        ui.press("u")
        await ui.see("Uninstall vimls?")
        ui.press("enter")
        await ui.see("✗ vimls")


async def test_cancelling_an_install_ends_the_installer(machine, root, tmp_path):
    machine.script("npm", f"echo fetching; echo $$ > {tmp_path}/pid; exec sleep 600")
    async with dashboard(root) as ui:
        ui.press("2", "/", *"vimls", "enter", "i")
        await ui.see("fetching")
        installer = await started(tmp_path / "pid")
        ui.press("escape")
        await ui.until(lambda: is_gone(installer) and not Path(managed_prefix("vimls")).exists())


async def test_checks_run_side_by_side_and_can_be_cancelled(machine, root, tmp_path):
    machine.script("hangs", f'[ "$1" ] || {{ echo $$ > {tmp_path}/pid; exec sleep 600; }}')
    machine.script("shim", "echo 'no component' >&2; exit 1")
    servers = {name: {"command": name, "file_types": [name]} for name in ("hangs", "shim")}
    servers["hangs"]["startup_timeout_secs"] = 600
    configure(only=["ty"], servers=servers)
    async with dashboard(root) as ui:
        ui.press("C")
        await ui.see("✓ ty", "✗ shim", "checking…", "2 of 3")
        ui.press("j")
        await ui.see("| no component")
        hung = await started(tmp_path / "pid")
        ui.press("escape")
        await ui.until(lambda: is_gone(hung))


async def test_trust_shows_what_would_run_and_runs_nothing_before(root):
    configure(only=[])
    table = f'[servers.own]\ncommand = "{TY}"\nargs = ["server"]\nfile_types = ["py"]\n'
    write(root, {".lspdeck.toml": table})
    async with dashboard(root) as ui:
        await ui.see("not trusted", "No language server applies")
        ui.press("t")
        await ui.see("Trust this workspace?", ".lspdeck.toml, for own")
        ui.press("escape")
        await ui.see_no("Trust this workspace?")
        assert not is_trusted(str(root))

        ui.press("t")
        await ui.see("Trust this workspace?")
        write(root, {".lspdeck.toml": table + "weight = 5\n"})
        ui.press("enter")
        await ui.see("· trusted")
        assert not is_trusted(str(root)), "the file changed after it was shown"

        ui.press("t")
        await ui.see("weight = 5")
        ui.press("enter")
        await ui.see("own (idle)")
        ui.press("t")
        await ui.see("Take back trust?")
        ui.press("enter")
        await ui.see("not trusted")


async def test_disabling_and_switching_off_keep_the_users_comments(shop):
    settings = Path(user_file())
    settings.write_text("# Mine.\n" + settings.read_text() + "\n")
    async with dashboard(shop) as ui:
        ui.press("s")
        await ui.see("ty ● running")
        ui.press("d")
        await ui.see_no("found: ty")
        ui.press("2", "/", *"ty", "enter")
        await ui.see("(disabled)", "d enables it")
        ui.press("d", "1")
        await ui.see("found: ty")

        ui.press("ctrl+p", *"switch off", "enter")
        await ui.see("Language servers are switched off")
        ui.press("ctrl+p", *"switch on", "enter")
        await ui.see("found: ty")
    assert settings.read_text().startswith("# Mine.\n")


async def test_a_mistake_in_the_settings_shows_until_it_is_mended(shop):
    settings = Path(user_file())
    good = settings.read_text()
    async with dashboard(shop) as ui:
        await ui.see("hosting")
        settings.write_text(good + "\nidle_timout_secs = 1\n")
        await ui.see("idle_timout_secs", "found: ty")
        settings.write_text(good)
        await ui.see_no("idle_timout_secs")


async def test_the_dashboard_opens_on_settings_that_were_never_good(shop):
    settings = Path(user_file())
    good = settings.read_text()
    settings.write_text("enabeld = true\n")
    async with dashboard(shop) as ui:
        await ui.see("enabeld", "The servers cannot be listed")
        assert "last good" not in ui.text
        ui.press("2", "3", "4", "5", "1", "s")
        await ui.toast("no server is selected")
        settings.write_text(good)
        await ui.see("found: ty")
