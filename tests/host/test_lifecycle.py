"""Hosts coming and going, as real processes with a real server."""

import os
import resource
import shutil
import signal
import subprocess
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

import lspdeck as package
from lspdeck.host.address import Address
from lspdeck.host.link import Link
from lspdeck.model.version import VERSION
from tests.support.command import PROGRAM
from tests.support.files import write
from tests.support.shop import FILES, configure
from tests.support.waiting import is_gone, until

QUESTION = ("definition", "src/app.py:3:total")
ANSWER = "src/cart.py:6:5 def total(prices: list[int]) -> int:\n"


def answers(lspdeck, **options):
    result = lspdeck(*QUESTION, **options)
    assert (result.returncode, result.stdout, result.stderr) == (0, ANSWER, "")
    return lspdeck.host(options.get("cwd"))


def test_twenty_racing_callers_make_one_host_and_one_server(lspdeck, shop):
    with ExitStack() as stack:
        callers = [stack.enter_context(lspdeck.spawn(*QUESTION)) for _ in range(20)]
        assert [caller.communicate() for caller in callers] == [(ANSWER, "")] * 20
    processes = [process.info for process in psutil.process_iter(["pid", "cmdline", "cwd", "name"])]
    hosts = [info["pid"] for info in processes if str(shop) in (info["cmdline"] or ())]
    servers = [info["pid"] for info in processes if info["cwd"] == str(shop) and info["name"] == "ty"]
    assert hosts == [lspdeck.host().pid]
    assert servers == [lspdeck.server("ty").pid]


def test_callers_with_different_environments_share_the_host(lspdeck, shop, tmp_path):
    host = answers(lspdeck)
    assert answers(lspdeck, env={"PATH": "/usr/bin", "TMPDIR": str(tmp_path)}) == host
    assert host.children(recursive=True)


def test_shutdown_ends_the_host_and_its_servers_and_leaves_no_files(lspdeck, shop):
    processes = [answers(lspdeck), lspdeck.server("ty")]
    assert lspdeck("shutdown").stdout == "the host and its servers have ended\n"
    assert is_gone(processes[1])
    until(lambda: is_gone(processes[0]))
    address = Address(str(shop))
    assert not any(map(os.path.exists, (address.socket, address.lock, address.log)))
    assert lspdeck("shutdown").stdout == "no host is running\n"


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_signalled_host_takes_its_servers_along_and_is_replaced(lspdeck, shop, number):
    host, server = answers(lspdeck), lspdeck.server("ty")
    host.send_signal(number)
    until(lambda: is_gone(host) and is_gone(server))
    assert os.path.exists(Address(str(shop)).socket) == (number == signal.SIGKILL)
    assert answers(lspdeck) != host


def test_an_idle_host_leaves_after_its_servers(lspdeck, shop):
    host = answers(lspdeck)
    configure("idle_timeout_secs = 0.2")
    assert lspdeck(*QUESTION).stdout == ANSWER
    until(lambda: is_gone(host))


def test_a_host_leaves_when_its_workspace_is_deleted(lspdeck, shop):
    host, server = answers(lspdeck), lspdeck.server("ty")
    shutil.rmtree(shop)
    until(lambda: is_gone(host) and is_gone(server))
    result = lspdeck(*QUESTION, "--root", shop, cwd="/")
    assert (result.returncode, result.stderr) == (2, f"invalid: no such folder: {shop}\n")


def test_a_workspace_that_is_made_anew_gets_a_new_host(lspdeck, shop):
    host = answers(lspdeck)
    shutil.rmtree(shop)
    write(shop, FILES)
    assert answers(lspdeck) != host


def test_a_removed_socket_heals(lspdeck, shop):
    host = answers(lspdeck)
    os.unlink(Address(str(shop)).socket)
    assert answers(lspdeck) != host


def test_a_very_long_and_odd_path(lspdeck, root):
    configure()
    deep = write(root.joinpath(*["é #%" * 20] * 8), FILES)
    lspdeck.roots.add(deep)
    assert answers(lspdeck, cwd=deep)


def test_the_host_of_another_release_makes_way(lspdeck, shop, tmp_path):
    copy = shutil.copytree(package.__path__[0], tmp_path / "earlier" / "lspdeck")
    write(copy, {"model/version.py": 'VERSION = "0.0.1"\n'})
    earlier = {**os.environ, "PYTHONPATH": str(copy.parent)}
    assert lspdeck(*QUESTION, env=earlier).stdout == ANSWER
    old_host = psutil.Process(int(Path(Address(str(shop), "0.0.1").lock).read_text()))
    assert answers(lspdeck) != old_host
    until(lambda: is_gone(old_host))
    assert [address.socket for address in Address(str(shop)).releases()] == [
        Address(str(shop), VERSION).socket
    ]


def test_a_state_folder_that_cannot_be_written_stops_no_question(lspdeck, shop, home):
    write(home, {"state": "a file where the folder should be"})
    assert answers(lspdeck)


def test_a_full_disk_stops_no_question(lspdeck, shop):
    # With this limit, every write to a file fails, in the host too.
    answers(lspdeck, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)))
    assert lspdeck("changed").returncode == 0


def test_a_suspended_host_is_named(lspdeck, shop):
    host = answers(lspdeck)
    host.suspend()
    try:
        result = lspdeck("shutdown", "--timeout", "0.2")
    finally:
        host.resume()
    assert result.returncode == 3
    assert f"the host (pid {host.pid}) did not answer within 0.2 s" in result.stderr


def test_the_host_imports_nothing_from_the_workspace(lspdeck, shop):
    # Only the host loads these two, so a caller with the workspace on its path is itself unharmed.
    trap = f"open({str(shop / 'ran')!r}, 'w')"
    write(shop, {"asyncio.py": trap, "pygls.py": trap, "src/lsprotocol.py": trap})
    assert answers(lspdeck, env={**os.environ, "PYTHONPATH": f".:{shop / 'src'}"}).cwd() == "/"
    assert not (shop / "ran").exists()


def test_the_host_holds_none_of_its_callers_pipes(lspdeck, shop):
    reading, writing = os.pipe()
    subprocess.run([PROGRAM, *QUESTION], cwd=shop, stdout=writing, stderr=writing, pass_fds=[writing])
    os.close(writing)
    with open(reading) as pipe:
        assert pipe.read() == ANSWER
    assert os.getsid(lspdeck.host().pid) != os.getsid(0)


def test_serve_hosts_in_the_foreground_and_only_once(lspdeck, shop):
    with lspdeck.spawn("serve") as served:
        try:
            assert served.stdout.readline().startswith(f"hosting {shop}")
            assert answers(lspdeck).pid == served.pid
            second = lspdeck("serve")
            assert (second.returncode, "already has a host" in second.stderr) == (3, True)
        finally:
            served.send_signal(signal.SIGINT)
        assert (served.communicate(), served.returncode) == (("", ""), 0)


def test_a_fix_that_was_reported_just_before_a_kill_is_not_forgotten(lspdeck, shop):
    link, broken = Link(str(shop)), {"src/app.py": "print(nothing)\n"}
    write(shop, broken)
    assert "nothing" in link.call("changed", {}).text
    lspdeck("shutdown")
    write(shop, FILES)
    assert link.call("changed", {}).text.endswith("1 fixed")
    # Its reply shows that the host is done with the call before.
    link.call("files", {})
    lspdeck.host().kill()
    write(shop, broken)
    assert "nothing" in link.call("changed", {}).text
