"""`lspdeck mcp`, driven by the SDK's own client against real servers."""

import asyncio
import json
import signal
import subprocess

import pytest
from mcp import MCPError

from lspdeck.host.proxy import Proxy
from lspdeck.model.events import Call
from lspdeck.state.artifacts import save_artifact
from lspdeck.state.transcript import read_calls
from tests.agents.support import Agent, call, connect, context, refusal
from tests.support.deck import use_server
from tests.support.files import commit_all, write
from tests.support.languages import PYTHON
from tests.support.shop import configure
from tests.support.waiting import PATIENCE_SECS, until

EIGHT = [
    *("lsp_definition", "lsp_references", "lsp_hover", "lsp_symbols"),
    *("lsp_workspace_symbols", "lsp_diagnostics", "lsp_rename", "lsp"),
]
BOTH_PROTOCOLS = pytest.mark.parametrize("mode", ["auto", "legacy"])


async def names(client):
    return [tool.name for tool in (await client.list_tools(cache_mode="bypass")).tools]


async def test_every_tool_answers(lspdeck, root):
    use_server("pyright-langserver")
    commit_all(write(root, PYTHON.project(root, users=2)))
    async with connect(root, "--edit-tools") as client:
        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools] == [*EIGHT, "write_file", "edit_file"]
        assert len(json.dumps([tool.model_dump(by_alias=True, exclude_none=True) for tool in tools])) < 5000
        writing = {tool.name for tool in tools if not tool.annotations.read_only_hint}
        assert writing == {"lsp_rename", "lsp", "write_file", "edit_file"}
        assert not any(row["pid"] for row in lspdeck.json("status")["servers"])

        used = "shop/user0.py:5:total"
        assert (await call(client, "lsp_definition", target=used)).startswith("shop/library.py:1:5 def total")
        assert (await call(client, "lsp_references", target=used)).endswith("5 in 3 files")
        assert "a: int" in await call(client, "lsp_hover", target=used)
        assert "class Box" in await call(client, "lsp_symbols", file="shop/library.py")
        assert "shop/library.py" in await call(client, "lsp_workspace_symbols", query="Box")
        assert (await call(client, "lsp_diagnostics", file="shop/far.py")).startswith("no errors or warnings")
        assert "use1" in await call(client, "lsp", operation="incomingCalls", target=used)

        assert "modified shop/user1.py" in await call(client, "lsp_rename", target=used, new_name="add")
        assert "add(1, 2)" in (root / "shop/user1.py").read_text()
        edit = {"file": "shop/library.py", "old_text": "b: int)", "new_text": "b: int, c: int)"}
        assert '<diagnostics file="shop/user1.py">\nERROR [5:' in await call(client, "edit_file", **edit)
        written = await call(client, "write_file", file="shop/new.py", content="print(nothing)\n")
        assert '<diagnostics file="shop/new.py">\nERROR [1:7]' in written
        assert "user1" not in written
        assert "shop/new.py" in await call(client, "lsp_diagnostics")


async def test_the_lsp_tool_shows_a_diff_until_told_to_apply(lspdeck, shop):
    rename = {"operation": "rename", "target": "src/cart.py::total", "new_name": "gross"}
    async with connect(shop, "--tools", "single") as client:
        assert await names(client) == ["lsp"]
        assert "+def gross(" in await call(client, "lsp", **rename)
        assert "gross" not in (shop / "src/app.py").read_text()
        await call(client, "lsp", **rename, apply=True)
        assert "gross" in (shop / "src/app.py").read_text()
        await call(client, "lsp", operation="undo", apply=True)
        assert "gross" not in (shop / "src/app.py").read_text()

        with pytest.raises(MCPError, match="no such tool"):
            await client.call_tool("lsp_hover", {"target": "total"})
        assert (await refusal(client, "lsp", operation="trust")).startswith("invalid: lsp has no operation")
        assert (await refusal(client, "lsp", operation="hover", target="none.py:1:1")).startswith("invalid: ")


async def test_read_only_refuses_every_write(lspdeck, shop):
    before = (shop / "src/cart.py").read_text()
    rename = {"target": "src/cart.py::total", "new_name": "gross"}
    async with connect(shop, "--read-only", "--edit-tools") as client:
        for tool, arguments in (
            ("lsp_rename", rename),
            ("lsp", {"operation": "rename", "apply": True, **rename}),
            ("write_file", {"file": "src/cart.py", "content": ""}),
            ("edit_file", {"file": "src/cart.py", "old_text": "sum", "new_text": "max"}),
        ):
            assert (await refusal(client, tool, **arguments)).startswith("refused: ")
        assert "+def gross(" in await call(client, "lsp", operation="rename", **rename)
    assert (shop / "src/cart.py").read_text() == before


@BOTH_PROTOCOLS
async def test_progress_cancellation_and_a_host_that_dies(lspdeck, shop, mode):
    reports = []

    async def note(step, _total, message):
        reports.append((step, message))

    async with connect(shop, mode=mode) as client:
        await client.call_tool("lsp_hover", {"target": "src/app.py:3:total"}, progress_callback=note)
        assert reports[0] == (1, "starting ty")

        server = lspdeck.server("ty")
        async with Proxy(str(shop)) as proxy:
            events = proxy.events()
            await anext(events)
            server.send_signal(signal.SIGSTOP)
            try:
                asking = asyncio.create_task(client.call_tool("lsp_references", {"target": "src/app.py:3:1"}))
                calls = (event async for event in events if isinstance(event, Call))
                assert (await anext(calls)).outcome is None
                asking.cancel()
                assert (await anext(calls)).text == "cancelled by the caller"
            finally:
                server.send_signal(signal.SIGCONT)
                await events.aclose()

        lspdeck.host().kill()
        assert "src/cart.py:6:5" in await call(client, "lsp_definition", target="src/app.py:3:total")


async def test_switching_off_empties_the_list_live(lspdeck, shop):
    heard = asyncio.Queue()
    async with (
        asyncio.timeout(PATIENCE_SECS),
        connect(shop, mode="legacy", message_handler=heard.put) as older,
        connect(shop) as newer,
        newer.listen(tools_list_changed=True) as subscription,
    ):
        assert await names(older) == await names(newer) == EIGHT
        for setting, expected in (("enabled = false", []), ("enabled = true", EIGHT)):
            configure(setting)
            assert (await heard.get()).method == "notifications/tools/list_changed"
            await anext(aiter(subscription))
            assert await names(older) == await names(newer) == expected


async def test_a_missing_server_is_explained_each_time_and_warned_of_once(lspdeck, shop):
    write(shop, {"Gemfile": "", "cart.rb": "x = 1\n"})
    async with connect(shop) as client:
        first, second = [await client.call_tool("lsp_symbols", {"file": "cart.rb"}) for _ in range(2)]
    (reason, warning), (again,) = first.content, second.content
    assert reason.text == again.text
    assert reason.text.startswith("unavailable: no language server available for .rb: ruby-lsp: command")
    assert "solargraph: command solargraph not found" in reason.text
    assert reason.text.endswith("ask the operator whether to install it")
    assert warning.annotations.audience == ["user"]
    assert "ruby-lsp" in warning.text
    assert "solargraph" not in warning.text


@BOTH_PROTOCOLS
async def test_a_large_result_becomes_an_artifact(lspdeck, shop, mode):
    write(shop, {"src/many.py": "from cart import total\n" + "".join(f"total([{n}])\n" for n in range(1500))})
    async with connect(shop, mode=mode) as client:
        result = await client.call_tool("lsp_references", {"target": "src/cart.py::total"})
        preview, uri = result.content[0].text, result.meta["artifact"]
        assert len(preview) < 7000
        assert result.meta["truncated"] is True
        assert f"outputPath: {result.meta['outputPath']}\nartifact: {uri}" in preview

        assert [resource.uri for resource in (await client.list_resources()).resources] == [uri]
        whole = (await client.read_resource(uri)).contents[0].text
        assert whole == lspdeck("references", "src/cart.py::total").stdout.rstrip("\n")
        ranged = await call(client, "lsp", operation="artifact", artifact=uri, range="1000-1001")
        assert ranged.split("\n") == whole.split("\n")[999:1001]
        assert (await client.read_resource(f"{uri}?range=1000-1001")).contents[0].text == ranged
        found = await call(client, "lsp", operation="artifact", artifact=uri, query="TOTAL([1499])")
        assert [line.split(": ", 1)[1] for line in found.split("\n")] == [
            "src/many.py",
            "  1501:1 total([1499])",
        ]
        page = await call(client, "lsp", operation="artifact", artifact=uri)
        assert len(page) <= 16_000
        assert "truncated: true" in page
        with pytest.raises(MCPError, match="is not an artifact"):
            await client.read_resource("artifact://../transcript")


async def test_three_agents_share_one_server_and_are_seen(lspdeck, shop):
    agents = ("claude-code", "codex-mcp-client", "opencode")

    async def ask(name):
        async with connect(shop, name=name) as client:
            return await call(client, "lsp_definition", target="src/app.py:3:total")

    async with Proxy(str(shop)) as proxy:
        events = proxy.events()
        await anext(events)
        assert len(set(await asyncio.gather(*map(ask, agents)))) == 1
        calls = (event async for event in events if isinstance(event, Call) and event.servers)
        seen = [await anext(calls) for _ in agents]
        await events.aclose()
    assert sorted(one.caller.partition(":")[0] for one in seen) == list(agents)
    assert {(one.via, one.operation, *one.servers) for one in seen} == {("mcp", "definition", "ty")}
    assert [child.name() for child in lspdeck.host().children(recursive=True)].count("ty") == 1


async def test_changed_counts_from_when_the_tools_were_listed(lspdeck, shop):
    write(shop, {"src/old.py": "print(earlier)\n"})
    async with connect(shop) as client:
        await client.list_tools()
        await asyncio.to_thread(until, lambda: read_calls(str(shop), 1))
        write(shop, {"src/new.py": "print(later)\n"})
        report = await call(client, "lsp", operation="changed")
    assert "later" in report
    assert "earlier" not in report


async def test_the_tools_and_the_hook_tell_a_conversation_each_thing_once(lspdeck, shop):
    agent = Agent(lspdeck)
    agent.start()
    async with connect(shop, "--edit-tools", name="claude-code") as client, connect(shop) as stranger:
        assert "`first`" in await call(client, "write_file", file="src/a.py", content="print(first)\n")
        assert agent.after() == {}

        write(shop, {"src/a.py": "print(first)\nprint(second)\n"})
        assert "`second`" in context(agent.after())
        assert "`second`" not in await call(client, "lsp", operation="changed")
        assert "`second`" in await call(stranger, "lsp", operation="changed")


def test_the_project_can_be_named_by_the_agent_and_input_can_be_a_file(lspdeck, shop, tmp_path, monkeypatch):
    client = {
        "capabilities": {},
        "clientInfo": {"name": "x", "version": "1"},
        "protocolVersion": "2024-11-05",
    }
    greeting = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": client})
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(shop / "src"))
    with open(write(tmp_path, {"input": f"not json\n{greeting}\n"}) / "input") as file:
        run = lspdeck("mcp", stdin=file, cwd=tmp_path)
    assert run.returncode == 0
    assert json.loads(run.stdout.splitlines()[-1])["result"]["serverInfo"]["name"] == "lspdeck"
    until(lspdeck.host)


def test_a_client_that_stops_reading_ends_it_quietly(lspdeck, shop):
    with lspdeck.spawn("mcp", stdin=subprocess.PIPE) as server:
        server.stdout.close()
        server.stdin.write('{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        server.stdin.flush()
        assert server.stderr.read() == ""
    assert server.returncode == 141


@pytest.mark.parametrize(("mode", "not_found"), [("auto", -32602), ("legacy", -32002)])
async def test_numbers_cursors_and_missing_resources_follow_the_specification(lspdeck, shop, mode, not_found):
    async with connect(shop, mode=mode) as client:
        place = {"operation": "hover", "file_path": "src/cart.py", "character": 5.0}
        assert "total" in await call(client, "lsp", **place, line=5.0)
        assert "must be of type integer" in await refusal(client, "lsp", **place, line=5.5)
        assert {tool.annotations.open_world_hint for tool in (await client.list_tools()).tools} == {False}
        with pytest.raises(MCPError, match="no such cursor"):
            await client.list_tools(cursor="next")
        with pytest.raises(MCPError) as missing:
            await client.read_resource("artifact://000000000000")
        assert missing.value.code == not_found


async def test_a_subscriber_hears_of_an_artifact_that_another_process_saved(lspdeck, shop):
    async with (
        asyncio.timeout(PATIENCE_SECS),
        connect(shop) as client,
        client.listen(resources_list_changed=True) as subscription,
    ):
        saved = save_artifact(str(shop), "from the hook")
        await anext(aiter(subscription))
        assert [resource.uri for resource in (await client.list_resources()).resources] == [saved.uri]
