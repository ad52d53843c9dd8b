import asyncio
import socket

import pytest

from lspdeck.config import trust
from lspdeck.install import checks
from lspdeck.install.checks import check_install
from tests.install.helpers import TY, started
from tests.support.files import write, write_settings
from tests.support.servers import require
from tests.support.waiting import is_gone


async def check(machine, name, **options):
    return await check_install(machine.facts(), machine.spec(name), **options)


async def test_a_healthy_server_passes_though_it_fails_the_probe(machine):
    require("pyright-langserver")
    result = await check(machine, "pyright")
    assert (result.passed, result.version_check, result.handshake) == (True, "failed with exit 1", "ok")
    assert result.failure is None

    probed = await check(machine, "pyright", version_only=True)
    assert (probed.passed, probed.handshake) == (False, None)


async def test_an_entry_names_its_own_probe(machine):
    require("gopls")
    result = await check(machine, "gopls")
    assert (result.passed, result.version_check) == (True, "ok")


async def test_a_dead_server_fails_though_it_passes_the_probe(machine):
    machine.script("zls", '[ "$1" = --version ] && echo "zls 0.1.2" && exit; echo "no luck" >&2; exit 7')
    result = await check(machine, "zls")
    assert (result.passed, result.version_check, result.version) == (False, "ok", "zls 0.1.2")
    assert "no luck" in result.handshake
    assert result.failure.exit_code == 7
    assert (await check(machine, "zls", version_only=True)).passed


async def test_a_shim_without_its_component_fails_in_its_own_words(machine):
    words = "error: Unknown binary 'rust-analyzer' in official toolchain 'stable'."
    machine.script("rust-analyzer", f'echo "{words}" >&2; exit 1')
    result = await check(machine, "rust-analyzer")
    assert (result.passed, result.version_check) == (False, "failed with exit 1")
    assert result.failure.stderr == words
    assert "rustup component add rust-analyzer" in result.failure.cure


async def test_a_missing_server_is_not_probed(machine):
    result = await check(machine, "zls")
    assert (result.passed, result.path, result.version_check, result.handshake) == (False, None, None, None)
    assert result.failure.cause == "command zls not found on PATH"
    assert machine.spec("zls").install_hint in result.failure.cure


async def test_a_tcp_server_has_only_a_handshake(machine):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{deaf.getsockname()[1]}"
        write_settings(f'[servers.remote]\ntcp = "{address}"\nfile_types = ["x"]')
        result = await check(machine, "remote", version_only=True)
    assert (result.passed, result.version_check) == (False, None)
    assert address in result.handshake


async def test_a_program_that_cannot_be_run(machine):
    write(machine.programs, {"zls": "#!/no/such/interpreter\n"})
    assert "no execute permission" in (await check(machine, "zls")).failure.cause

    (machine.programs / "zls").chmod(0o755)
    result = await check(machine, "zls")
    assert result.version_check == "spawn failed"
    assert "/no/such/interpreter" in result.handshake


async def test_a_probe_that_floods_and_never_ends_times_out(machine, monkeypatch):
    monkeypatch.setattr(checks, "PROBE_SECS", 0.3)
    machine.script("zls", f'[ "$1" = --version ] && exec yes; exec {TY} server')
    result = await check(machine, "zls")
    assert (result.passed, result.version_check, result.handshake) == (True, "timed out", "ok")


async def test_it_runs_in_the_workspace_only_once_that_is_trusted(machine, root, tmp_path):
    machine.script("zls", f'pwd -P >> {tmp_path}/folders; [ "$1" = --version ] || exec {TY} server')
    await check(machine, "zls")
    trust.grant(str(root))
    await check(machine, "zls")
    folders = (tmp_path / "folders").read_text().split()
    assert [folder == str(root) for folder in folders] == [False, False, True, True]


async def test_configured_secrets_are_not_shown(machine):
    write_settings('[servers.zls]\nenv = { TOKEN = "open-sesame" }')
    machine.script("zls", 'echo "error: bad token $TOKEN" >&2; exit 1')
    for version_only in (True, False):
        result = repr(await check(machine, "zls", version_only=version_only))
        assert "bad token" in result and "open-sesame" not in result


@pytest.mark.parametrize("prologue", ["", '[ "$1" = --version ] && exit'], ids=["probe", "handshake"])
async def test_cancelling_ends_the_process(machine, tmp_path, prologue):
    machine.script("zls", f"{prologue}\necho $$ > {tmp_path}/pid; exec sleep 600")
    checking = asyncio.create_task(check(machine, "zls"))
    process = await started(tmp_path / "pid")
    checking.cancel()
    with pytest.raises(asyncio.CancelledError):
        await checking
    assert is_gone(process)
