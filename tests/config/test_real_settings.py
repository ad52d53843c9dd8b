"""Server keys whose effect only a real server can show."""

import socket
import subprocess

from tests.support.deck import configure
from tests.support.servers import require
from tests.support.waiting import until

GO_MODULE = {
    "go.mod": "module example.test/one\n\ngo 1.22\n",
    "main.go": "package main\n\nfunc main() { extra() }\n",
}
TAGGED = "//go:build special\n\npackage main\n\nfunc extra() {}\n"


async def test_env_settings_and_init_options_each_reach_the_server(deck):
    require("gopls")
    deck.write(GO_MODULE | {"extra.go": TAGGED})
    flags = {"buildFlags": ["-tags=special"]}
    for keys in (
        {"env": {"GOFLAGS": "-tags=special"}},
        {"settings": {"gopls": flags}},
        {"init_options": flags},
    ):
        configure(servers={"gopls": keys})
        assert await deck.errors("main.go") == [], keys
    configure()
    assert [error.message for error in await deck.errors("main.go")] == ["undefined: extra"]


async def test_workspace_folder_decides_where_imports_start(deck):
    require("pyright-langserver")
    deck.write({"code/inner/app.py": "import shared\n", "code/shared.py": ""})
    configure(only=["pyright-langserver"], servers={"pyright": {"workspace_folder": "code/inner"}})
    assert len(await deck.errors("code/inner/app.py")) == 1
    configure(only=["pyright-langserver"], servers={"pyright": {"workspace_folder": "code"}})
    assert await deck.errors("code/inner/app.py") == []


async def test_an_extended_server_without_diagnostics_still_navigates(deck):
    deck.write({"a.py": "total: int = 'one'\nprint(total)\n"})
    configure(only=[], servers={"quiet": {"extends": "ty", "diagnostics": False}})
    assert await deck.places("definition", "a.py:2:total") == [("a.py", 1, 1)]
    answer = await deck.ask("diagnostics", paths=["a.py"])
    assert not answer.diagnostics
    assert answer.outcome != "complete"


async def test_a_tcp_server_answers_and_is_left_running(deck):
    require("gopls")
    deck.write(GO_MODULE | {"extra.go": "package main\n\nfunc extra() {}\n"})
    with socket.create_server(("127.0.0.1", 0)) as reserved:
        host, port = reserved.getsockname()

    def is_listening():
        with socket.socket() as probe:
            return probe.connect_ex((host, port)) == 0

    with subprocess.Popen(["gopls", "serve", f"-listen={host}:{port}"], stderr=subprocess.DEVNULL) as server:
        try:
            until(is_listening)
            configure(servers={"gopls": {"tcp": f"{host}:{port}"}})
            assert await deck.places("definition", "main.go:3:extra") == [("extra.go", 3, 6)]
            assert await deck.errors("main.go") == []
            assert (await deck.row("gopls")).pid is None
            await deck.complete("stop")
            assert is_listening()
        finally:
            server.kill()
