"""`lspdeck hook` as a process, with each agent's payloads."""

import json
import os
import re
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lspdeck.agents.payload import Payload
from lspdeck.state.transcript import read_calls
from tests.agents.support import FIELDS, Agent, context
from tests.support.files import git, write
from tests.support.shop import FILES, configure
from tests.support.waiting import PATIENCE_SECS, until

BROKEN_CART = {"src/cart.py": FILES["src/cart.py"].replace("list[int])", "list[int], tax: int)")}
EDITS = [
    ("claude", "Edit", {"file_path": "src/cart.py", "old_string": "a", "new_string": "b"}),
    ("codex", "apply_patch", {"command": "*** Begin Patch\n*** Update File: src/cart.py\n*** End Patch"}),
    ("gemini", "run_shell_command", {"command": "sed -i s/a/b/ src/cart.py"}),
    ("cursor", "Write", {"file_path": "src/cart.py"}),
]


@pytest.mark.parametrize(("name", "tool", "tool_input"), EDITS)
def test_each_agent_hears_once_what_its_edit_broke(lspdeck, shop, name, tool, tool_input):
    write(shop, {"src/old.py": "print(earlier)\n"})
    agent = Agent(lspdeck, name)
    assert agent.start() == {}
    write(shop, BROKEN_CART)
    reply = agent.after(tool, tool_input)

    text, event = context(reply), FIELDS[name][1]["hook_event_name"]
    nested = {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}
    assert reply == ({"additional_context": text} if name == "cursor" else nested)
    assert '<diagnostics file="src/app.py">\nERROR [3:12]' in text
    assert "earlier" not in text
    assert agent.after(tool, tool_input) == {}
    assert {call.caller for call in read_calls(str(shop), 99) if call.via == "hook"} == {f"{name}:one"}


def test_failed_commands_batches_and_fixes_are_reported(lspdeck, shop):
    agent = Agent(lspdeck)
    agent.start()
    write(shop, BROKEN_CART)
    reply = agent.after(hook_event_name="PostToolUseFailure")
    assert reply["hookSpecificOutput"]["hookEventName"] == "PostToolUseFailure"
    assert "ERROR" in context(reply)
    write(shop, FILES)
    assert context(agent.after(None, hook_event_name="PostToolBatch", tool_calls=[])).endswith("2 fixed")


def test_parallel_calls_report_each_problem_once_to_each_conversation(lspdeck, shop):
    main, subagent = Agent(lspdeck), Agent(lspdeck, agent_id="helper")
    main.start()
    subagent.start(hook_event_name="SubagentStart")
    write(shop, {f"src/new{n}.py": f"print(name{n})\n" for n in range(4)})
    for agent in (main, subagent):
        payloads = [agent.payload("Write", {"file_path": f"src/new{n}.py"}) for n in range(4)]
        with ThreadPoolExecutor() as pool:
            replies = [*pool.map(agent.send, payloads), agent.after()]
        names = re.findall(r"`(name\d)`", "\n".join(map(context, replies)))
        assert sorted(names) == [f"name{n}" for n in range(4)]


@pytest.mark.parametrize(
    ("tool", "tool_input"),
    [("Read", {"file_path": "src/app.py"}), ("Bash", {"command": "sed -n 1,9p src/app.py"})],
)
def test_reading_a_file_warms_its_server(lspdeck, shop, tool, tool_input):
    agent = Agent(lspdeck)
    agent.start()
    assert agent.after(tool, tool_input) == {}
    assert lspdeck.server("ty")


def test_a_missing_server_is_told_once_to_the_person_and_once_to_the_model(lspdeck, shop):
    write(shop, {"Gemfile": "", "cart.rb": "x = 1\n", "README.md": "# Shop\n"})
    agent, read = Agent(lspdeck), ("Read", {"file_path": "cart.rb"})
    (hint,) = agent.start()["systemMessage"].splitlines()
    assert "lspdeck install ruby-lsp" in hint
    (warning,) = agent.after(*read).values()
    assert "ruby-lsp is not installed" in warning
    assert agent.after(*read) == {}

    write(shop, {"cart.rb": "x = 2\n"})
    assert "ask the operator" in context(agent.after("Edit", {"file_path": "cart.rb"}))
    write(shop, {"cart.rb": "x = 3\n"})
    assert agent.after("Edit", {"file_path": "cart.rb", "new_string": "3"}) == {}

    cleared = Agent(lspdeck, session_id="two")
    assert cleared.start(source="clear") == cleared.after(*read) == {}


def test_switched_off_it_says_nothing(lspdeck, shop):
    configure("enabled = false")
    agent = Agent(lspdeck)
    write(shop, {"Gemfile": "", "cart.rb": ""})
    assert agent.start() == {}
    write(shop, BROKEN_CART)
    assert agent.after() == agent.after("Read", {"file_path": "cart.rb"}) == {}


@pytest.mark.parametrize("stuck", ["server", "host"])
def test_an_open_check_is_said_once_and_arrives_later(lspdeck, shop, stuck):
    agent = Agent(lspdeck)
    agent.start()
    lspdeck("touch", "src/app.py")
    write(shop, BROKEN_CART)
    process = lspdeck.server("ty") if stuck == "server" else lspdeck.host()
    process.send_signal(signal.SIGSTOP)
    try:
        assert "could not check" in context(agent.send(agent.payload("Edit", {"file_path": "src/cart.py"})))
    finally:
        process.send_signal(signal.SIGCONT)
    assert "ERROR [3:12]" in context(agent.after())
    assert agent.after() == {}


def test_a_server_that_will_not_start_is_said_after_each_edit_but_not_each_command(lspdeck, shop):
    configure("[servers.dud]", 'command = "false"', 'file_types = ["dud"]', "max_failures = 1")
    agent = Agent(lspdeck)
    agent.start()
    lspdeck("start", "dud")
    for text in ("first", "second"):
        edit = ("Write", {"file_path": "a.dud", "content": text})
        write(shop, {"a.dud": text})
        assert "could not check" in context(agent.after(*edit))
        assert agent.after(*edit) == agent.after() == {}


def test_a_long_report_fits_what_agents_take(lspdeck, shop):
    agent = Agent(lspdeck)
    agent.start()
    write(shop, {"src/long.py": "".join(f"print({'x' * 300}{n})\n" for n in range(50))})
    text = context(agent.after())
    assert len(text) < 10_000
    assert "x49`" in lspdeck("artifact", re.search(r"artifact://\w+", text)[0]).stdout


def test_a_call_with_nothing_to_report_loads_nothing_heavy(lspdeck, shop):
    agent = Agent(lspdeck)
    agent.start()

    loaded = lspdeck.modules("hook", input=json.dumps(agent.payload("Bash", {"command": "ls"})))
    assert "lspdeck.host.link" in loaded
    assert not loaded & {"asyncio", "dataclasses", "hashlib", "mcp", "platformdirs", "subprocess", "typing"}


def test_input_that_never_closes(lspdeck, shop):
    agent = Agent(lspdeck)
    write(shop, {"Gemfile": "", "cart.rb": ""})
    agent.start()
    whole = json.dumps(agent.payload("Read", {"file_path": "cart.rb"}))
    for sent, expected in (("\ufeff" + whole + "\r\n", "ruby-lsp"), (whole[:40], "")):
        with lspdeck.spawn("hook", stdin=subprocess.PIPE) as hook:
            hook.stdin.write(sent)
            hook.stdin.flush()
            assert hook.wait(PATIENCE_SECS) == 0
            assert expected in hook.stdout.read()


def test_garbage_exits_0_with_no_reply(lspdeck, root):
    unknown_event = b'{"hook_event_name": "PreToolUse"}'
    for data in (b"", b"\xff\xfe\x00}", b"[{}]", b"null", b"{}", unknown_event, b'{"a":' * 100_000 + b"}"):
        run = lspdeck("hook", input=data, text=False)
        assert (run.returncode, run.stdout) == (0, b"")
        assert b"Traceback" not in run.stderr
    assert lspdeck.host() is None


def test_a_bad_option_exits_0_too(lspdeck):
    run = lspdeck("hook", "--no-such-option")
    assert run.returncode == 0
    assert "unknown option" in run.stderr


def test_a_folder_that_is_not_there_is_said(lspdeck, root):
    run = lspdeck("hook", "--root", "gone", input='{"hook_event_name": "PostToolUse"}')
    assert run.returncode == 0
    assert "could not check the changes: no such folder" in context(json.loads(run.stdout))


def test_the_workspace_is_the_project_or_a_worktree_in_it(shop, monkeypatch):
    git(shop, "worktree", "add", "--quiet", "trees/one")
    write(shop, {"vendor/library/.git/HEAD": ""})
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(shop))
    for cwd, expected in (("src", "."), ("vendor/library", "."), ("trees/one/src", "trees/one")):
        assert Payload({"cwd": str(shop / cwd)}).workspace(None, "/") == str(shop / expected)
    roots = [str(shop), str(write(shop.parent / "other", {"a.py": ""}))]
    edit = {
        "conversation_id": "one",
        "workspace_roots": roots,
        "tool_input": {"file_path": f"{roots[1]}/a.py"},
    }
    assert Payload(edit).workspace(None, "/") == roots[1]


_KEYS = st.sampled_from(
    [
        *("hook_event_name", "cwd", "tool_name", "tool_input", "session_id", "conversation_id", "agent_id"),
        *("workspace_roots", "transcript_path", "file_path", "command", "source"),
    ]
)
_WORDS = st.sampled_from(["PostToolUse", "Read", "Bash", "cat \0 .", "/", "\ud800", "x" * 5000])
_VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text() | _WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_KEYS, inner),
    max_leaves=8,
)


@given(st.dictionaries(_KEYS, _VALUES, min_size=4))
def test_any_object_can_be_read(fields):
    payload = Payload(fields)
    workspace = payload.workspace(None, "/")
    assert os.path.isabs(workspace)
    assert os.path.isfile(payload.file_read(workspace) or __file__)
    assert payload.caller.partition(":")[0] in FIELDS
    assert payload.edit.isascii()
    assert payload.reply("", "") == {}


def test_geminis_parent_hears_what_its_subagent_broke_though_they_share_an_id(lspdeck, shop):
    agent, task = Agent(lspdeck, "gemini"), {"agent_name": "generalist", "prompt": "Tidy up."}
    agent.start()
    write(shop, {"src/a.py": "print(earlier)\n"})
    assert "`earlier`" in context(agent.after("run_shell_command"))
    assert agent.send(agent.payload("invoke_agent", task, hook_event_name="BeforeTool")) == {}
    write(shop, {"src/b.py": "print(delegated)\n"})
    assert "`delegated`" in context(agent.after("run_shell_command"))
    told = context(until(lambda: agent.send(agent.payload("invoke_agent", task))))
    assert "`delegated`" in told
    assert "`earlier`" not in told
