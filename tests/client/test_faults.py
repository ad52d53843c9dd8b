"""Whatever a server does, the caller gets a right answer or an outcome that names the cause."""

import asyncio
import json
import sys

import psutil
import pytest

from lspdeck.client import watchdog
from lspdeck.client.checkers.push import PushChecker
from lspdeck.model.limits import STDERR_LINES, TRAFFIC_ENTRIES
from tests.support.deck import configure, use_server
from tests.support.scripted import SCRIPT, scripted
from tests.support.waiting import eventually, family, is_gone

HERE = "a.fake:1:1"


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(watchdog, "LOOK_SECS", 0.1)


@pytest.fixture
def stage(deck):
    def stage(fault, **keys):
        configure(only=["ty"], servers={"fake": scripted(fault, **keys)})
        deck.write({"a.fake": "a 😀 b\n", "a.py": "x = 1\n"})

    return stage


@pytest.mark.parametrize(
    "fault",
    [
        "banner",
        "lower-case-header",
        "content-modified",
        "replies-twice",
        "floods-stderr",
        "floods-notifications",
    ],
)
async def test_answers_in_spite_of(deck, stage, fault):
    stage(fault)
    for _ in range(3):
        assert (await deck.complete("hover", target=HERE)).text == "fine"
    assert (await deck.complete("hover", target="a.py:1:1")).text
    assert len((await deck.complete("logs", id="fake")).inspection.stderr) <= STDERR_LINES + 1
    assert len((await deck.complete("traffic", id="fake")).traffic.exchanges) <= TRAFFIC_ENTRIES


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("exit-before-initialize", "exited with status 7: fatal: the script says so"),
        ("exit-during-initialize", "exited with status 7: fatal: the script says so"),
        ("exit-after-initialize", "exited with status 7: fatal: the script says so"),
        ("crashes", "exited with status 7: fatal: the script says so"),
        ("refuses-initialize", "no licence"),
        ("never-initializes", "its start timed out"),
        ("not-lsp", "its output is not LSP"),
        ("bad-json", "not valid JSON"),
        ("absurd-length", "over the limit"),
        ("half-a-frame", "it hung"),
        ("never-answers", "it hung"),
        ("stops-reading", "it hung"),
    ],
)
async def test_fails_with_the_cause(deck, stage, monkeypatch, fault, cause):
    stage(fault, startup_timeout_secs=3 if fault in ("never-initializes", "not-lsp") else 60)
    assert (await deck.complete("hover", target="a.py:1:1")).text
    if cause == "it hung":
        monkeypatch.setattr(watchdog, "IDLE_HANG_SECS", 0.5)
    answer = await deck.ask("hover", target=HERE)
    assert answer.outcome == "failed"
    assert cause in answer.notes[0]
    row = await deck.row("fake")
    assert (row.state, row.pid) == ("failed", None)
    assert cause in row.failure.cause
    assert (await deck.row("ty")).state == "ready"


@pytest.mark.parametrize(
    ("fault", "cause"), [("errs", "the index is corrupt"), ("wrong-shape", "cannot be read")]
)
async def test_a_bad_reply_fails_only_its_request(deck, stage, fault, cause):
    stage(fault)
    answer = await deck.ask("hover", target=HERE)
    assert answer.outcome == "failed"
    assert cause in answer.notes[0]
    assert (await deck.row("fake")).state == "ready"


async def test_values_outside_the_specification(deck, stage):
    stage("odd-values")
    assert [symbol.kind for symbol in (await deck.complete("symbols", file="a.fake")).symbols] == ["symbol"]
    assert await deck.errors("a.fake") == []
    deck.write({"a.fake": "bad\n"})
    assert [(found.line, found.column, found.message) for found in await deck.errors("a.fake")] == [
        (1, 4, "odd")
    ]


async def test_a_late_reply_is_not_taken_for_the_next(deck, stage):
    stage("replies-late")
    await deck.complete("start", id="fake")
    assert (await deck.ask("hover", target=HERE, timeout=0.3)).outcome == "partial"
    assert (await deck.complete("hover", target=HERE)).text == "fine"
    methods = [exchange.method for exchange in (await deck.complete("traffic", id="fake")).traffic.exchanges]
    assert "$/cancelRequest" in methods


async def test_every_request_of_a_server_is_answered(deck, stage):
    stage("asks-everything", settings={"a": {"b": 1}})
    replies = json.loads((await deck.complete("hover", target=HERE)).text)
    assert replies["workspace/configuration"] == [1, None, {"a": {"b": 1}}]
    assert replies["workspace/workspaceFolders"][0]["uri"] == deck.root.as_uri()
    assert replies["window/showMessageRequest"] is None
    assert replies["workspace/applyEdit"]["applied"] is False
    assert replies["unheard/of"]["code"] == -32601
    assert (await deck.complete("logs", id="fake")).inspection.capabilities["references"]


async def test_utf_32_positions(deck, stage):
    stage("utf-32")
    assert await deck.places("definition", "a.fake:1:b") == [("a.fake", 1, 5)]
    exchanges = (await deck.complete("traffic", id="fake", bodies=True)).traffic.exchanges
    [asked] = [exchange for exchange in exchanges if exchange.method == "textDocument/definition"]
    assert json.loads(asked.message)["params"]["position"] == {"line": 0, "character": 4}


async def test_unfinished_indexing_is_partial_with_its_progress(deck, stage):
    stage("endless-progress", readiness="auto")
    await deck.complete("start", id="fake")
    await eventually(lambda: _progress(deck))
    answer = await deck.ask("hover", target=HERE, timeout=0.3)
    assert answer.outcome == "partial"
    assert "Indexing 40%" in answer.notes[0]


async def _progress(deck):
    return (await deck.row("fake")).progress


async def test_silence_is_never_taken_for_clean(deck, stage, monkeypatch):
    stage("silent-when-clean")
    deck.write({"a.fake": "bad\n"})
    assert len(await deck.errors("a.fake")) == 1
    monkeypatch.setattr(PushChecker, "_SILENCE_SECS", 0.2)
    deck.write({"a.fake": "good\n"})
    answer = await deck.ask("diagnostics", paths=["a.fake"])
    assert (answer.outcome, answer.checked, answer.diagnostics) == ("partial", 0, [])


async def test_an_error_that_returns_after_a_silent_fix_is_new_again(deck, stage, monkeypatch):
    stage("silent-when-clean")
    monkeypatch.setattr(PushChecker, "_SILENCE_SECS", 1)
    for text, expected in (("bad\n", 1), ("good\n", 0), ("bad\n", 1)):
        deck.write({"a.fake": text})
        assert len((await deck.ask("changed")).diagnostics or ()) == expected


async def test_a_server_that_needs_ranges_is_never_sent_a_change(deck, stage):
    stage("drops-whole-text-changes", closes_changed_files=True)
    await deck.complete("hover", target=HERE)
    [slot] = deck.engine._parts.pool.slots.values()
    with slot.server.documents.holding([str(deck.root / "a.fake")]):
        deck.write({"a.fake": "newer\n"})
        assert (await deck.complete("hover", target=HERE)).text == "newer"


async def test_a_question_about_the_project_waits_for_indexing_that_begins_after_a_change(deck, stage):
    stage("indexes-late", readiness="auto")
    assert await deck.places("references", HERE) == []
    deck.write({"b.fake": "new\n"})
    assert await deck.places("references", HERE) == [("b.fake", 1, 1)]


async def test_an_empty_first_wave_is_not_the_answer(deck, stage):
    stage("waves", settle_ms=500)
    for text, count in (("bad\n", 1), ("good\n", 0), ("bad\nbad\n", 2)):
        deck.write({"a.fake": text})
        assert len(await deck.errors("a.fake")) == count


@pytest.mark.parametrize("ending", ["stop", "kill"])
async def test_no_descendant_is_left(deck, stage, ending):
    stage("will-not-leave")
    await deck.complete("hover", target=HERE)
    processes = family((await deck.row("fake")).pid)
    assert len(processes) == 3
    if ending == "stop":
        await deck.complete("stop")
    else:
        processes[0].kill()
    await eventually(lambda: all(map(is_gone, processes)))


async def test_a_suspended_real_server_is_replaced(deck):
    use_server("ty")
    deck.write({"a.py": "x = 1\n"})
    await deck.complete("hover", target="a.py:1:1")
    frozen = family((await deck.row("ty")).pid)[0]
    frozen.suspend()
    await eventually(lambda: frozen.status() == psutil.STATUS_STOPPED)
    answer = await deck.ask("hover", target="a.py:1:1")
    assert answer.outcome == "failed"
    assert "suspended" in answer.notes[0]
    assert (await deck.complete("hover", target="a.py:1:1")).text
    await eventually(lambda: is_gone(frozen))


async def test_a_tcp_server_that_drops(deck):
    process = await asyncio.create_subprocess_exec(
        sys.executable, SCRIPT, "drops", stdout=asyncio.subprocess.PIPE
    )
    address = f"127.0.0.1:{int(await process.stdout.readline())}"
    configure(servers={"far": {"tcp": address, "file_types": ["fake"], "readiness": "immediate"}})
    deck.write({"a.fake": "bad\n"})
    assert len(await deck.errors("a.fake")) == 1
    assert "closed the connection" in (await deck.ask("hover", target=HERE)).notes[0]
    await process.wait()
    assert f"nothing answers at {address}" in (await deck.ask("hover", target=HERE)).notes[0]


async def test_configured_values_never_show(deck, stage):
    stage("crashes", env={"TOKEN": "s3cret-value"})
    answers = [
        await deck.ask("hover", target=HERE),
        await deck.ask("logs", id="fake"),
        await deck.ask("status"),
    ]
    assert "says so <redacted>" in answers[0].notes[0]
    assert "s3cret" not in repr(answers)
