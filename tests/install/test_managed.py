"""The life of a managed install. A scripted npm fails and hangs on demand."""

import asyncio
import os

import pytest

from lspdeck.install.checks import check_install
from lspdeck.install.managed import install, is_managed, uninstall
from lspdeck.install.needs import needed_servers
from lspdeck.model.errors import Failed, Invalid, Refused, Unavailable
from lspdeck.routing.binaries import binary_of
from lspdeck.state.folders import data_folder, managed_prefix
from tests.install.helpers import WORKS, npm_gives, started
from tests.support.files import write, write_settings
from tests.support.waiting import is_gone, until


async def install_vimls(machine, on_output=lambda _: None):
    return await install(machine.facts(), machine.spec("vimls"), on_output)


def builds():
    return sorted(name for name in os.listdir(managed_prefix("vimls")) if name != "bin")


@pytest.fixture
async def earlier(machine):
    """A working install, which must be all that is there after the test."""
    npm_gives(machine, WORKS)
    assert (await install_vimls(machine)).passed
    before = builds()
    yield
    assert builds() == before
    assert (await check_install(machine.facts(), machine.spec("vimls"))).passed


async def test_install_update_and_uninstall(machine, root):
    spec, output = machine.spec("vimls"), []
    npm_gives(machine, WORKS)
    check = await install_vimls(machine, output.append)
    assert (check.passed, check.handshake) == (True, "ok")
    assert check.path == binary_of(machine.facts(), spec, str(root))
    assert output[0].startswith("$ ") and output[0].endswith(" vim-language-server")
    assert "added 1 package" in output
    first = builds()

    assert (await install_vimls(machine)).passed
    assert len(builds()) == 1 and builds() != first

    uninstall(spec)
    assert not is_managed(spec) and not os.path.exists(managed_prefix("vimls"))
    with pytest.raises(Invalid, match="not installed by lspdeck"):
        uninstall(spec)


async def test_a_failed_first_install_leaves_nothing_and_can_be_retried(machine):
    machine.script("npm", "echo 'npm error code E404'; echo 'npm error 404 Not Found' >&2; exit 1")
    check = await install_vimls(machine)
    assert not check.passed
    assert check.failure.cause == "npm exited with status 1: 404 Not Found"
    assert not os.path.exists(managed_prefix("vimls"))

    npm_gives(machine, WORKS)
    assert (await install_vimls(machine)).passed


async def test_an_update_that_fails_its_handshake_is_not_used(machine, earlier):
    npm_gives(machine, "echo \"Error: Cannot find module 'left-out'\" >&2; exit 1")
    check = await install_vimls(machine)
    assert not check.passed and "left-out" in check.failure.cause


async def test_packages_without_the_program(machine, earlier):
    machine.script("npm", "exit 0")
    assert "no program named vim-language-server" in (await install_vimls(machine)).failure.cause


async def test_one_install_at_a_time_and_cancelling_it(machine, earlier, tmp_path):
    machine.script("npm", f"sleep 600 & echo $! > {tmp_path}/pid; wait")
    installing = asyncio.create_task(install_vimls(machine))
    child = await started(tmp_path / "pid")
    with pytest.raises(Refused, match="another install"):
        await install_vimls(machine)
    with pytest.raises(Refused, match="another install"):
        uninstall(machine.spec("vimls"))
    installing.cancel()
    with pytest.raises(asyncio.CancelledError):
        await installing
    until(lambda: is_gone(child))


async def test_a_killed_install_is_cleared_up_by_the_next(machine, earlier, lspdeck, tmp_path):
    machine.script("npm", f"echo $$ > {tmp_path}/pid; exec sleep 600")
    with lspdeck.spawn("install", "vimls") as command:
        npm = await started(tmp_path / "pid")
        command.kill()
    until(lambda: is_gone(npm))
    assert len(builds()) == 2
    machine.script("npm", "exit 1")
    await install_vimls(machine)


async def test_the_next_recipe_is_tried_after_a_failure(machine):
    recipes = '[{ via = "gem", packages = ["a"] }, { via = "npm", packages = ["b"] }]'
    write_settings(f"[servers.vimls]\ninstall = {recipes}")
    machine.script("gem", "exit 2")
    npm_gives(machine, WORKS)
    output = []
    assert (await install_vimls(machine, output.append)).passed
    assert "The gem recipe failed: gem exited with status 2" in output
    assert len(builds()) == 1


async def test_a_program_that_is_found_first_is_named(machine):
    npm_gives(machine, WORKS)
    machine.script("vim-language-server", "exit 1")
    output = []
    await install_vimls(machine, output.append)
    assert f"{machine.programs}/vim-language-server is found first" in output[-1]


async def test_an_untrusted_workspace_supplies_no_installer(machine, root):
    write(root, {"bin/npm": "#!/bin/sh\n"})
    (root / "bin/npm").chmod(0o755)
    with pytest.raises(Unavailable, match=r"needs npm \(Node.js\) on PATH"):
        await install(
            machine.facts({"PATH": f"bin:{root}/bin:{machine.programs}"}), machine.spec("vimls"), print
        )


async def test_what_cannot_be_installed_says_why(machine):
    with pytest.raises(Unavailable, match="ghcup install hls"):
        await install(machine.facts(), machine.spec("hls"), print)
    npm_gives(machine, WORKS)
    write("/", {f"{data_folder()}/servers": "a file in the way"})
    with pytest.raises(Failed, match=r"cannot change .*servers"):
        await install_vimls(machine)
    write_settings('[servers.vimls]\ncommand = "/opt/vimls"')
    with pytest.raises(Refused, match="/opt/vimls"):
        await install_vimls(machine)


@pytest.mark.parametrize(
    ("files", "needed"),
    [
        (["pyproject.toml", "a.py", ".git/HEAD"], []),
        (["tsconfig.json", "a.ts", "b.tsx"], ["typescript-language-server", "vscode-json-language-server"]),
        (["a.php"], ["intelephense"]),
        (["a.hs"], ["hls"]),
        (["eslint.config.js"], ["eslint", "typescript-language-server"]),
        (["a.rs"], []),
    ],
)
def test_what_a_project_needs(machine, root, files, needed):
    write(root, dict.fromkeys(files, ""))
    assert [spec.id for spec in needed_servers(machine.facts({"PATH": str(machine.programs)}))] == needed
