"""The commands that read what earlier calls left behind: artifacts and the transcript."""

import sys

from lspdeck.agents import calls
from lspdeck.cli.command import Command, Invocation
from lspdeck.cli.output import print_json, stdout_ink
from lspdeck.model.errors import Invalid
from lspdeck.model.operations import Parameter
from lspdeck.model.plain import to_plain
from lspdeck.model.request import Request
from lspdeck.present.transcript import transcript_lines
from lspdeck.present.words import clock
from lspdeck.state.artifacts import list_artifacts
from lspdeck.state.transcript import read_calls

_TRANSCRIPT_CALLS = 50


def _artifact(invocation: Invocation) -> None:

    if "artifact" in invocation.arguments:
        show_artifact(invocation, Request("artifact", invocation.arguments))
        return
    if invocation.arguments:
        raise Invalid("--range and --query need an artifact; `lspdeck artifact` lists them")
    kept = list_artifacts(invocation.workspace)
    lines = [f"{one.uri}  {clock(one.at)}  {one.size:>9} bytes  {one.path}" for one in kept]
    invocation.report([one._asdict() for one in kept], *lines or ["This workspace has no artifacts."])


def show_artifact(invocation: Invocation, request: Request) -> None:

    request.caller, request.via = invocation.caller, "cli"
    answer = calls.answer_from_artifact(invocation.workspace, request)
    text = calls.record(invocation.workspace, request, answer)
    if invocation.json:
        print_json(to_plain(answer))
    else:
        print(text)


def _transcript(invocation: Invocation) -> None:

    limit, only = invocation.arguments.get("limit", _TRANSCRIPT_CALLS), invocation.arguments.get("only", "")
    if limit < 1:
        raise Invalid("--limit must be 1 or more")
    calls = read_calls(invocation.workspace, sys.maxsize if only else limit)
    calls = [call for call in calls if call.caller.startswith(only)][-limit:]
    if invocation.json:
        print_json(to_plain(calls))
    else:
        print("\n".join(transcript_lines(calls, stdout_ink(), "answers" in invocation.arguments)))


COMMANDS = (
    Command(
        "artifact",
        "Read a result that was too large for an agent, or list them",
        _artifact,
        Parameter("artifact", "its artifact:// reference", required=False),
        Parameter("range", "only the lines FROM-TO", option=True),
        Parameter("query", "only the lines that hold this text", option=True),
        examples=["artifact", "artifact artifact://3f2a9c41d07e --range 200-260"],
    ),
    Command(
        "transcript",
        "Print the latest calls, and the servers that answered them",
        _transcript,
        Parameter("limit", f"how many; {_TRANSCRIPT_CALLS} by default", "number", option=True),
        Parameter("only", "only callers whose name starts with this", option=True),
        Parameter("answers", "print each answer too", "flag"),
        examples=["transcript", "transcript --only claude --answers", "transcript --format json"],
    ),
)
