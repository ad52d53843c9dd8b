"""A server's life: one start however many ask, and the rules for failures, idleness and settings."""

import asyncio
import os
import sys

import psutil

from lspdeck.config import trust
from lspdeck.engine.local import LocalEngine
from lspdeck.engine.parts import pool, slot
from lspdeck.model.events import ServerChanged
from lspdeck.model.request import Request
from tests.support.deck import configure, use_server
from tests.support.scripted import SCRIPT, scripted
from tests.support.waiting import eventually

HERE = "a.py:1:1"


async def state_is(deck, name, state):
    return (await deck.row(name)).state == state


async def starts(deck, name):
    return [moment.state for moment in (await deck.complete("logs", id=name)).inspection.timeline].count(
        "starting"
    )


async def test_racing_callers_start_one_server(deck):
    use_server("ty")
    deck.write({"a.py": "x = 1\n"})
    await asyncio.gather(*(deck.complete("hover", target=HERE) for _ in range(20)))
    assert await starts(deck, "ty") == 1


async def test_a_killed_server_is_announced_and_restarts_on_the_next_request(deck):
    use_server("ty")
    deck.write({"a.py": "x = 1\n"})
    for _ in range(3):
        await deck.complete("hover", target=HERE)
        events = deck.engine.events()
        psutil.Process((await deck.row("ty")).pid).kill()
        row = await anext(event.row async for event in events if isinstance(event, ServerChanged))
        assert (row.state, row.failure.exit_code, row.failure.retry_in_secs) == ("failed", -9, 0)


async def test_a_failed_start_rests_then_breaks_then_yields(deck, monkeypatch):
    configure(only=["ty"], servers={"fake": scripted("exit-before-initialize", file_types=["py"], weight=50)})
    deck.write({"a.py": "x = 1\n"})
    for _ in range(2):
        assert (await deck.ask("hover", target=HERE)).outcome == "failed"
    row = await deck.row("fake")
    assert (row.state, await starts(deck, "fake")) == ("failed", 1)
    assert 0 < row.failure.retry_in_secs <= slot.RETRY_SECS

    monkeypatch.setattr(slot, "RETRY_SECS", 0)
    await deck.ask("restart", id="fake")
    assert (await deck.row("fake")).state == "failed"
    assert (await deck.ask("hover", target=HERE)).outcome == "failed"
    assert (await deck.row("fake")).state == "broken"
    answer = await deck.complete("hover", target=HERE)
    assert answer.servers == ["ty"]
    assert "fake is broken" in answer.notes[0]


async def test_a_changed_binary_mends_a_broken_server(deck, home):
    program = home / "server"
    program.write_text("#!/bin/sh\nexit 1\n")
    program.chmod(0o755)
    configure(servers={"fake": scripted("none", command=str(program), args=[], max_failures=1)})
    deck.write({"a.fake": "a\n"})
    await deck.ask("hover", target="a.fake:1:1")
    assert "broken until `lspdeck restart fake`" in (await deck.ask("hover", target="a.fake:1:1")).notes[0]
    program.write_text(f"#!/bin/sh\nexec {sys.executable} {SCRIPT} none\n")
    assert (await deck.complete("hover", target="a.fake:1:1")).text == "fine"


async def test_the_last_failure_outlasts_the_engine(deck):
    configure(servers={"fake": scripted("exit-before-initialize")})
    await deck.ask("start", id="fake")
    async with LocalEngine(str(deck.root)) as later:
        row = (await later.call(Request("logs", {"id": "fake"}))).inspection.row
    assert (row.state, row.last_failure.exit_code) == ("idle", 7)


async def test_a_question_outlasts_a_restart_during_the_start(deck):
    configure(servers={"fake": scripted("never-initializes")})
    deck.write({"a.fake": "a\n"})
    question = asyncio.create_task(deck.complete("hover", target="a.fake:1:1"))
    await eventually(lambda: state_is(deck, "fake", "starting"))
    configure(servers={"fake": scripted("none")})
    await deck.complete("status")
    assert (await question).text == "fine"


async def test_an_unused_server_stops(deck):
    use_server("ty", idle_timeout_secs=0.2)
    deck.write({"a.py": "x = 1\n"})
    await deck.complete("hover", target=HERE)
    await eventually(lambda: state_is(deck, "ty", "idle"))
    assert not deck.engine.has_servers
    assert (await deck.complete("hover", target=HERE)).text


async def test_settings_apply_live_to_the_servers_that_they_touch(deck):
    configure(only=["ty"], servers={"fake": scripted("none")})
    deck.write({"a.py": "x = 1\n"})
    await asyncio.gather(deck.complete("start", id="ty"), deck.complete("start", id="fake"))
    configure(only=["ty"], servers={"fake": scripted("none", settings={"a": 1})})
    assert (await starts(deck, "ty"), await starts(deck, "fake")) == (1, 2)

    configure(only=["ty"], idle_timeout="soon")
    assert "idle_timeout_secs" in (await deck.complete("hover", target=HERE)).notes[0]
    configure(enabled=False)
    assert (await deck.ask("hover", target=HERE)).outcome == "unavailable"
    assert not deck.engine.has_servers


async def test_a_server_that_runs_project_code_needs_trust(deck):
    configure(servers={"fake": scripted("none", runs_project_code=True)})
    await deck.complete("start", id="fake")
    trust.revoke(str(deck.root))
    answer = await deck.ask("start", id="fake")
    assert answer.outcome == "refused"
    assert "lspdeck trust" in answer.notes[0]
    assert not deck.engine.has_servers


async def test_another_toolchain_gets_a_note_until_restart(deck, home, monkeypatch):
    use_server("ty")
    deck.write({"a.py": "x = 1\n"})
    await deck.complete("hover", target=HERE)
    os.symlink(sys.executable, home / "python3")
    monkeypatch.setenv("PATH", f"{home}:{os.environ['PATH']}")
    assert "lspdeck restart ty" in (await deck.complete("hover", target=HERE)).notes[0]
    await deck.complete("restart", id="ty")
    assert (await deck.complete("hover", target=HERE)).notes == []


async def test_the_longest_unused_server_makes_room(deck, monkeypatch):
    monkeypatch.setattr(pool, "SERVERS_AT_ONCE", 2)
    configure(only=[], servers={name: scripted("none") for name in "abc"})
    for name in "abc":
        await deck.complete("start", id=name)
    assert [await state_is(deck, name, "ready") for name in "abc"] == [False, True, True]
