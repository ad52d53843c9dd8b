"""The agents' side of MCP and of the hook."""

import json
import os

from mcp import Client, StdioServerParameters
from mcp_types import Implementation

from tests.support.command import PROGRAM
from tests.support.waiting import until

# Each agent's fields at the start of a conversation, and what it adds after a tool.
FIELDS = {
    "claude": (
        {"hook_event_name": "SessionStart", "session_id": "one", "transcript_path": "/t/one.jsonl"},
        {"hook_event_name": "PostToolUse", "tool_use_id": "t1", "tool_response": {}},
    ),
    "codex": (
        {"hook_event_name": "SessionStart", "session_id": "one", "transcript_path": "/t/rollout-one.jsonl"},
        {"hook_event_name": "PostToolUse", "turn_id": "1", "model": "any", "tool_response": ""},
    ),
    "gemini": (
        {"hook_event_name": "SessionStart", "session_id": "one", "timestamp": "2026-01-01T00:00:00Z"},
        {"hook_event_name": "AfterTool", "tool_response": {"llmContent": ""}},
    ),
    "cursor": (
        {"hook_event_name": "sessionStart", "conversation_id": "one", "cursor_version": "2.4"},
        {"hook_event_name": "postToolUse", "tool_output": "{}"},
    ),
}
UNFINISHED = ("still open", "did not answer within")


def connect(root, *options, name="tester", **settings):
    server = StdioServerParameters(command=PROGRAM, args=["mcp", *options], cwd=root, env=dict(os.environ))
    return Client(server, client_info=Implementation(name=name, version="1"), **settings)


async def call(client, tool, /, **arguments):
    """The text of a result that is no error."""
    result = await client.call_tool(tool, arguments)
    assert not result.is_error, result.content[0].text
    return result.content[0].text


async def refusal(client, tool, /, **arguments):
    result = await client.call_tool(tool, arguments)
    assert result.is_error
    return result.content[0].text


def context(reply):
    return reply.get("additional_context") or reply.get("hookSpecificOutput", {}).get("additionalContext", "")


class Agent:
    def __init__(self, lspdeck, name="claude", **fields):
        self._lspdeck = lspdeck
        start, after = FIELDS[name]
        place = {"workspace_roots": [str(lspdeck.root)]} if name == "cursor" else {"cwd": str(lspdeck.root)}
        self._start = start | place | fields
        self._after = self._start | after

    def start(self, **fields):
        # A busy machine may take longer than the hook's time to start a host.
        self._lspdeck("changed")
        return self.send(self._start | {"source": "startup"} | fields)

    def payload(self, tool, tool_input, **fields):
        return self._after | {"tool_name": tool, "tool_input": tool_input} | fields

    def send(self, payload):
        run = self._lspdeck("hook", input=json.dumps(payload), cwd="/")
        assert (run.returncode, run.stderr) == (0, "")
        return json.loads(run.stdout) if run.stdout else {}

    def after(self, tool="Bash", tool_input=None, **fields):
        """The reply, with the reports that follow it where a busy machine has left the check open."""
        told = []

        def is_finished():
            # A new edit each time, since the same open check is not announced twice.
            again = ("Edit", {"file_path": str(self._lspdeck.root), "attempt": len(told)})
            told.append(self.send(self.payload(*(again if told else (tool, tool_input or {})), **fields)))
            return not any(words in context(told[-1]) for words in UNFINISHED)

        until(is_finished)
        return next((reply for reply in told if "<diagnostics" in context(reply)), told[-1])
