"""The MCP server: a thin caller of the workspace's host, over standard input and output."""

import asyncio
import itertools
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any
from urllib.parse import parse_qsl

import mcp_types as types
from mcp import MCPError, ServerSession, stdio_server
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import NotificationOptions, Server
from mcp.server.subscriptions import (
    InMemorySubscriptionBus,
    ListenHandler,
    ResourcesListChanged,
    ToolsListChanged,
)
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS

from lspdeck.agents import calls, results
from lspdeck.agents.conversation import latest_conversation
from lspdeck.agents.pipes import open_pipes
from lspdeck.agents.tools import Tool, Toolbox
from lspdeck.host.proxy import Proxy
from lspdeck.model.answer import Answer
from lspdeck.model.errors import DeckError
from lspdeck.model.events import Progress
from lspdeck.model.request import OnProgress, Request
from lspdeck.model.version import VERSION
from lspdeck.state.artifacts import SCHEME, NotKept, artifacts_stamp, list_artifacts, read_artifact

Context = ServerRequestContext[Any]
Page = types.PaginatedRequestParams | None

# Some agents show a model only this until it searches for the tools.
_INSTRUCTIONS = (
    "Language server answers for this project: definitions, references, types, outlines, diagnostics and "
    "safe renames. Prefer them to text search when you need to know what a name refers to."
)
_POLL_SECS = 1
_BASELINE_WAIT_SECS = 1
_PLAIN_TEXT = "text/plain"
# Since 2026, a resource that is not there counts as a bad parameter.
_NOT_FOUND_BEFORE_2026 = -32002


class ToolServer:
    def __init__(self, toolbox: Toolbox) -> None:
        self._toolbox = toolbox
        self._workspace = toolbox.workspace
        self._proxy = Proxy(self._workspace)
        self._environment = dict(os.environ)
        self._baseline: asyncio.Task[object] | None = None
        # Before 2026, MCP sends news down the connection; since then, to those who subscribe.
        self._initialized: ServerSession | None = None
        self._subscribers = InMemorySubscriptionBus()

    async def run(self) -> None:
        """Until the client closes standard input."""
        server = Server[Any](
            "lspdeck",
            version=VERSION,
            instructions=_INSTRUCTIONS,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            on_list_resources=self._list_resources,
            on_list_resource_templates=self._list_resource_templates,
            on_read_resource=self._read_resource,
            on_subscriptions_listen=ListenHandler(self._subscribers),
        )
        server.add_notification_handler("notifications/initialized", types.NotificationParams, self._greet)
        # The SDK's one middleware is tracing, which costs time on every call.
        server.middleware.clear()
        options = server.create_initialization_options(NotificationOptions(tools_changed=True))
        async with (
            self._proxy,
            stdio_server(*await open_pipes()) as (incoming, outgoing),
            asyncio.TaskGroup() as tasks,
        ):
            following = tasks.create_task(self._follow_lists())
            await server.run(incoming, outgoing, options)
            following.cancel()

    async def _greet(self, context: Context, _: object) -> None:
        self._initialized = context.session

    async def _follow_lists(self) -> None:
        """Settings and artifacts are also changed by other processes."""
        was_enabled, artifacts = self._toolbox.is_enabled(), artifacts_stamp(self._workspace)
        while True:
            await asyncio.sleep(_POLL_SECS)
            if self._toolbox.is_enabled() != was_enabled:
                was_enabled = not was_enabled
                await self._subscribers.publish(ToolsListChanged())
                if self._initialized:
                    await self._initialized.send_tool_list_changed()
            if (stamp := artifacts_stamp(self._workspace)) != artifacts:
                artifacts = stamp
                await self._subscribers.publish(ResourcesListChanged())

    async def _take_baseline(self, context: Context) -> None:
        """Once the model has its tools it may edit, and `changed` has to know what came before."""
        if not self._baseline and self._toolbox.is_enabled():
            self._baseline = asyncio.create_task(self._proxy.ask(self._signed(context, Request("baseline"))))
            await asyncio.wait([self._baseline], timeout=_BASELINE_WAIT_SECS)

    async def _list_tools(self, context: Context, page: Page) -> types.ListToolsResult:
        _refuse_cursor(page)
        await self._take_baseline(context)
        return types.ListToolsResult(
            tools=[types.Tool.model_validate(one) for one in self._toolbox.listing()]
        )

    async def _call_tool(self, context: Context, call: types.CallToolRequestParams) -> types.CallToolResult:
        tool = self._toolbox.tools.get(call.name)
        if tool is None:
            raise MCPError(types.INVALID_PARAMS, f"no such tool; there are: {', '.join(self._toolbox.tools)}")
        outcome, text, warnings = await self._answer(context, tool, call.arguments or {})
        text, cut = results.bounded(self._workspace, text)
        for_the_person = types.Annotations(audience=["user"])
        return types.CallToolResult(
            content=[
                types.TextContent(text=text),
                *(types.TextContent(text=warning, annotations=for_the_person) for warning in warnings),
            ],
            is_error=outcome not in ("complete", "partial"),
            _meta=cut or None,
        )

    async def _answer(
        self, context: Context, tool: Tool, given: dict[str, Any]
    ) -> tuple[str, str, list[str]]:
        """The outcome, the text and the warnings."""
        request = self._signed(context, Request(tool.name))
        try:
            request = self._signed(context, calls.to_request(tool, given))
            if request.operation != calls.ARTIFACT:
                async with _progress_to(context) as on_progress:
                    reply = await self._proxy.ask(request, on_progress)
                return reply.outcome, reply.text, reply.warnings
            answer = calls.answer_from_artifact(self._workspace, request)
        except DeckError as error:
            answer = Answer.from_error(error)
        return answer.outcome, results.first_page(calls.record(self._workspace, request, answer)), []

    def _signed(self, context: Context, request: Request) -> Request:
        introduction = context.session.client_params
        client = introduction.client_info.name[:40] if introduction else "mcp"
        request.caller = latest_conversation(self._workspace, client) or f"{client}:{os.getpid()}"
        request.via, request.read_only = "mcp", self._toolbox.read_only
        request.environment = self._environment
        return request

    async def _list_resources(self, _: Context, page: Page) -> types.ListResourcesResult:
        _refuse_cursor(page)
        return types.ListResourcesResult(
            resources=[
                types.Resource(
                    name=kept.uri.removeprefix(SCHEME), uri=kept.uri, mime_type=_PLAIN_TEXT, size=kept.size
                )
                for kept in list_artifacts(self._workspace)
            ]
        )

    async def _list_resource_templates(self, _: Context, page: Page) -> types.ListResourceTemplatesResult:
        _refuse_cursor(page)
        template = types.ResourceTemplate(
            name="artifact",
            uri_template=SCHEME + "{id}{?range,query}",
            description="The whole of a truncated result, its lines FROM-TO, or those that hold a query",
            mime_type=_PLAIN_TEXT,
        )
        return types.ListResourceTemplatesResult(resource_templates=[template])

    async def _read_resource(
        self, context: Context, wanted: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        reference, _, parameters = wanted.uri.partition("?")
        part = dict(parse_qsl(parameters))
        try:
            whole = read_artifact(self._workspace, reference)
            text = results.excerpt(whole, part.get("range"), part.get("query"))
        except DeckError as error:
            is_older = context.protocol_version in HANDSHAKE_PROTOCOL_VERSIONS
            code = _NOT_FOUND_BEFORE_2026 if isinstance(error, NotKept) and is_older else types.INVALID_PARAMS
            raise MCPError(code, str(error), {"uri": wanted.uri}) from None
        contents = types.TextResourceContents(uri=wanted.uri, mime_type=_PLAIN_TEXT, text=text)
        return types.ReadResourceResult(contents=[contents])


def _refuse_cursor(page: Page) -> None:
    if page and page.cursor:
        raise MCPError(types.INVALID_PARAMS, "no such cursor: every list comes whole")


@asynccontextmanager
async def _progress_to(context: Context) -> AsyncIterator[OnProgress | None]:
    """All progress is sent before the block ends, since none may follow the result."""
    if (context.meta or {}).get("progress_token") is None:
        yield None
        return
    # MCP's figure must rise with each report, while the engine counts each stage anew.
    steps = itertools.count(1)

    def forward(progress: Progress) -> None:
        message = progress.message + (f" ({progress.done} of {progress.total})" if progress.total else "")
        sending.create_task(context.session.report_progress(next(steps), message=message))

    async with asyncio.TaskGroup() as sending:
        yield forward
