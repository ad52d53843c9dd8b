"""Callers that stay: the proxy and the dashboard's seat. A suspended server keeps a call under way."""

import asyncio
import os
import time
from contextlib import AsyncExitStack, aclosing, suppress
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from lspdeck.engine.local import LocalEngine
from lspdeck.host import wire
from lspdeck.host.address import Address
from lspdeck.host.link import exchange
from lspdeck.host.proxy import Proxy
from lspdeck.host.seat import take_seat
from lspdeck.model.events import Call, StatusStale
from lspdeck.model.request import Request
from tests.support.command import PROGRAM
from tests.support.files import write
from tests.support.shop import MANY_FILES, configure
from tests.support.waiting import PATIENCE_SECS, is_gone, until

QUESTION = Request("references", {"target": "src/app.py:3:total"}, timeout=PATIENCE_SECS)


@pytest.fixture
async def proxy(lspdeck, shop):
    async with Proxy(str(shop)) as proxy:
        yield proxy


@pytest.fixture
async def held(lspdeck, proxy):
    """A question that the host has begun, the suspended server that it waits for, and the host's events."""
    await proxy.call(QUESTION)
    server = lspdeck.server("ty")
    server.suspend()
    async with aclosing(proxy.events()) as events:
        assert await anext(events) == StatusStale()
        question = asyncio.create_task(proxy.call(QUESTION))
        await next_call(events)
        yield question, server, events
    with suppress(psutil.NoSuchProcess):
        server.resume()


async def next_call(events):
    async for event in events:
        if isinstance(event, Call) and event.operation == QUESTION.operation:
            return event
    raise AssertionError("the events ended")


async def test_answers_cross_the_socket_unchanged(proxy, shop):
    requests = [
        QUESTION,
        Request("symbols", {"file": "src/cart.py"}),
        Request("why", {"file": "src/cart.py"}),
    ]
    async with LocalEngine(str(shop)) as engine:
        direct = [await engine.respond(request, None) for request in requests]
    assert len(direct[0][0].locations) == 4
    assert await asyncio.gather(*map(proxy.call, requests)) == [answer for answer, _ in direct]
    assert [(await proxy.ask(request)).text for request in requests] == [text for _, text in direct]


async def test_progress_reaches_the_caller(proxy, shop):
    write(shop, MANY_FILES)
    seen = []
    answer = await proxy.call(Request("diagnostics", {"paths": ["many"]}), seen.append)
    assert answer.checked == 100
    assert (seen[-1].done, seen[-1].total) == (100, 100)


async def test_a_host_that_dies_in_mid_call_is_replaced_and_asked_again(lspdeck, held):
    question, _, events = held
    host = lspdeck.host()
    host.kill()
    assert len((await question).locations) == 4
    assert lspdeck.host() != host
    while await anext(events) != StatusStale():
        pass


async def test_a_caller_that_goes_away_cancels_its_request(proxy, held):
    question, server, events = held
    assert (await proxy.call(Request("files"))).outcome == "complete"
    question.cancel()
    ended = await next_call(events)
    assert "cancelled" in ended.text
    server.resume()
    assert len((await proxy.call(QUESTION)).locations) == 4


async def test_an_edit_that_is_sent_again_happens_once(lspdeck, proxy, shop):
    arguments = {"file": "src/app.py", "old_text": "[1]", "new_text": "[1] + [0]"}
    line = wire.encode_request({"operation": "edit-file", "arguments": arguments}, [])
    for _ in range(2):
        await proxy.call(QUESTION)
        reply = next(exchange(Address(str(shop)).connect(), line, time.monotonic() + PATIENCE_SECS))
        assert reply["outcome"] == "complete"
        lspdeck("shutdown")
    assert (shop / "src/app.py").read_text().count("[0]") == 1


async def test_a_server_on_a_later_callers_path_is_found(proxy, shop, tmp_path):
    configure("[servers.mine]", 'extends = "ty"', 'command = "my-ty"', "weight = 50")
    assert (await proxy.call(QUESTION)).servers == ["ty"]
    (tmp_path / "my-ty").symlink_to(Path(PROGRAM).with_name("ty"))
    later = replace(QUESTION, environment={**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}"})
    assert (await proxy.call(later)).servers == ["mine"]


async def test_a_missing_workspace_is_an_outcome(tmp_path):
    async with Proxy(str(tmp_path / "gone")) as proxy:
        answer = await proxy.call(QUESTION)
    assert answer.outcome == "invalid"
    assert "no longer exists" in answer.notes[0]


async def test_a_dashboard_hosts_agents_even_while_its_own_loop_is_blocked(lspdeck, proxy, shop):
    async with take_seat(str(shop)) as seat:
        assert seat.hosting
        assert lspdeck("hover", "src/app.py:3:total").returncode == 0
        assert lspdeck.host().pid == os.getpid()
        server = lspdeck.server("ty")
        assert await proxy.call(QUESTION) == await seat.call(QUESTION)
    assert is_gone(server)
    assert len((await proxy.call(QUESTION)).locations) == 4
    assert lspdeck.host().pid != os.getpid()


async def test_a_second_dashboard_attaches_and_takes_over(lspdeck, shop):
    async with AsyncExitStack() as first:
        await first.enter_async_context(take_seat(str(shop)))
        async with take_seat(str(shop)) as second, aclosing(second.events()) as events:
            assert await anext(events) == StatusStale()
            assert not second.hosting
            await first.aclose()
            while not second.hosting:
                await anext(events)
            assert len((await second.call(QUESTION)).locations) == 4


async def test_shutdown_stops_a_dashboards_servers_and_leaves_it_open(lspdeck, shop):
    async with take_seat(str(shop)) as seat:
        await seat.call(QUESTION)
        server = lspdeck.server("ty")
        assert "stays open" in lspdeck("shutdown").stdout
        until(lambda: is_gone(server))
        assert seat.hosting
