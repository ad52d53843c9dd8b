"""What an agent hands its hook, and the form that it takes a reply in. A warm call imports this module."""

from __future__ import annotations

import os

from lspdeck.config.checkouts import is_worktree
from lspdeck.config.workspace import find_workspace
from lspdeck.state.folders import workspace_key
from lspdeck.workspace.paths import is_inside

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

GEMINI_DELEGATION = "invoke_agent"

_STARTS = ("SessionStart", "sessionStart", "SubagentStart")
_AFTER_TOOLS = ("PostToolUse", "PostToolUseFailure", "PostToolBatch", "AfterTool", "postToolUse")
_READING_TOOLS = ("Read", "read_file")
_SHELL_TOOLS = ("Bash", "Shell", "run_shell_command")
_READING_PROGRAMS = {"cat", "sed", "nl", "head", "tail"}
_ID_LENGTH = 128
_COMMAND_LENGTH = 2000


class Payload:
    """A field that is missing or of the wrong type reads as empty."""

    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields
        tool_input = fields.get("tool_input")
        self._tool_input: dict[str, Any] = tool_input if isinstance(tool_input, dict) else {}
        self.event = _text(fields, "hook_event_name")
        self.agent = _recognise(fields, self.event)
        self.tool = _text(fields, "tool_name")
        self.is_delegation = self.tool == GEMINI_DELEGATION
        """Gemini's subagent speaks under its parent's id, so the parent's report has its own caller."""
        self.is_start = self.event in _STARTS or (self.is_delegation and self.event == "BeforeTool")
        self.is_after_tool = self.event in _AFTER_TOOLS
        self.is_read = self.tool in _READING_TOOLS
        self.follows_clear = fields.get("source") == "clear"

    @property
    def caller(self) -> str:
        """A subagent is a conversation of its own: its parent does not see what it is told."""
        fields = self._fields
        task = workspace_key(ascii(self._tool_input.get("prompt"))) if self.is_delegation else ""
        ids = (
            _text(fields, "conversation_id") or _text(fields, "session_id"),
            task or _text(fields, "agent_id"),
        )
        return ":".join([self.agent, *(part[:_ID_LENGTH] for part in ids if part)])

    @property
    def edit(self) -> str:
        """What tells this edit from the next; empty after a tool that may have written nothing."""
        is_edit = self.tool not in _SHELL_TOOLS and (self._file() or self.tool == "apply_patch")
        return ascii(self._tool_input) if is_edit else ""

    def workspace(self, root: str | None, own_folder: str) -> str:
        """The project that the agent was opened on, wherever in it its shell has gone."""
        cwd = os.path.realpath(_text(self._fields, "cwd") or own_folder)
        if root:
            return find_workspace(own_folder, root)
        here, projects = find_workspace(cwd), self._projects()
        for place in (os.path.realpath(os.path.join(cwd, self._file())), cwd):
            for project in projects:
                if is_inside(place, project):
                    # Agents keep git worktrees inside the project, and each is a workspace of its own.
                    return here if is_worktree(here) and is_inside(place, here) else find_workspace(project)
        return find_workspace(projects[0]) if projects and not _text(self._fields, "cwd") else here

    def file_read(self, workspace: str) -> str | None:
        """The workspace's file that the tool has shown. Codex has no tool for that but the shell."""
        words = (
            _text(self._tool_input, "command")[:_COMMAND_LENGTH].split() if self.tool in _SHELL_TOOLS else []
        )
        names = [self._file()] if self.is_read else words if _READING_PROGRAMS.intersection(words) else []
        folder = _text(self._fields, "cwd") or workspace
        paths = (os.path.realpath(os.path.join(folder, name.strip("'\";"))) for name in names)
        return next((path for path in paths if is_inside(path, workspace) and os.path.isfile(path)), None)

    def reply(self, for_model: str, for_person: str) -> dict[str, Any]:
        """Empty when there is nothing to say."""
        if self.agent == "cursor":
            # Cursor has no way for a hook to address the person.
            text = "\n".join(filter(None, (for_model, for_person and f"Tell the user: {for_person}")))
            return {"additional_context": text} if text else {}
        context = {"hookEventName": self.event, "additionalContext": for_model}
        return ({"hookSpecificOutput": context} if for_model else {}) | (
            {"systemMessage": for_person} if for_person else {}
        )

    def _file(self) -> str:
        return _text(self._tool_input, "file_path") or _text(self._tool_input, "path")

    def _projects(self) -> list[str]:
        named = self._fields.get("workspace_roots") or [os.environ.get(f"{self.agent.upper()}_PROJECT_DIR")]
        folders = named if isinstance(named, list) else []
        return [os.path.realpath(name) for name in folders if isinstance(name, str) and os.path.isdir(name)]


def _recognise(fields: dict[str, Any], event: str) -> str:
    if "conversation_id" in fields or "cursor_version" in fields or event[:1].islower():
        return "cursor"
    if event in ("BeforeTool", "AfterTool") or "timestamp" in fields:
        return "gemini"
    # Codex starts a conversation with Claude Code's fields. Only its transcript, or lack of one, tells.
    transcript = fields.get("transcript_path", "")
    if "turn_id" in fields or transcript is None or "/rollout-" in _text(fields, "transcript_path"):
        return "codex"
    return "claude"


def _text(fields: dict[str, Any], name: str) -> str:
    """Without what no path can hold: JSON allows a null character and half a surrogate pair."""
    value = fields.get(name)
    return value.replace("\0", "").encode(errors="replace").decode() if isinstance(value, str) else ""
