"""The read operations, asked of one server. The caller keeps it fresh and holds the document open."""

import asyncio
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from lspdeck.client.capabilities import method_of
from lspdeck.client.replies import Replies, as_list, hover_text
from lspdeck.client.server import Server
from lspdeck.client.tsserver import search_all_projects
from lspdeck.client.uris import to_uri
from lspdeck.model.answer import Diagnostic, Location, Span, Symbol
from lspdeck.model.errors import Failed, LeftOut
from lspdeck.workspace.text import Place, Source

_HIERARCHY_STEPS = {
    "callers": "callHierarchy/incomingCalls",
    "callees": "callHierarchy/outgoingCalls",
    "supertypes": "typeHierarchy/supertypes",
    "subtypes": "typeHierarchy/subtypes",
}


def document_params(source: Source) -> dict[str, Any]:
    return {"textDocument": {"uri": to_uri(source.path)}}


def place_params(server: Server, place: Place) -> dict[str, Any]:
    position = server.positions.to_server(place.source, place.line, place.index)
    return {**document_params(place.source), "position": position}


@contextmanager
def readable(server: Server) -> Iterator[None]:
    """Around code that reads a reply: one of the wrong shape fails the request instead of the engine."""
    try:
        yield
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise Failed(
            f"{server.id} sent a reply that cannot be read ({type(error).__name__}: {error})"
        ) from None


class Questions:
    """Paths in the results are absolute."""

    def __init__(self, server: Server, read: Callable[[str], Source | None]) -> None:
        self._server = server
        self._replies = Replies(server.spec, server.positions, read)

    async def locations(self, operation: str, place: Place) -> list[Location]:
        """Any operation that answers a place with places."""
        if operation == "call-item":
            with readable(self._server):
                items = as_list(await self._ask("callers", place_params(self._server, place)))
                return [location for item in items if (location := self._replies.item(item))]
        params = place_params(self._server, place)
        if operation == "references":
            params["context"] = {"includeDeclaration": True}
        result = await self._ask(operation, params)
        with readable(self._server):
            if operation in _HIERARCHY_STEPS:
                steps = await asyncio.gather(*(self._step(operation, item) for item in as_list(result)))
                return [location for step in steps for location in step if location]
            if operation == "highlights":
                result = [{**item, **params["textDocument"]} for item in as_list(result)]
            return self._replies.locations(result)

    async def hover(self, place: Place) -> str:
        result = await self._ask("hover", place_params(self._server, place))
        with readable(self._server):
            return hover_text(result)

    async def selection(self, place: Place) -> list[Span]:
        params = place_params(self._server, place)
        params["positions"] = [params.pop("position")]
        result = await self._ask("selection", params)
        with readable(self._server):
            return self._replies.selections(place.source, result)

    async def outline(self, source: Source) -> list[Symbol]:
        result = await self._ask("symbols", document_params(source))
        with readable(self._server):
            return self._replies.outline(to_uri(source.path), result)

    async def folding(self, source: Source) -> list[Span]:
        result = await self._ask("folding", document_params(source))
        with readable(self._server):
            return self._replies.folds(source, result)

    async def search(self, query: str) -> list[Symbol]:
        with readable(self._server):
            if self._server.spec.diagnostics_strategy == "tsserver":
                result = await search_all_projects(self._server, query)
            else:
                result = await self._ask("search", {"query": query})
            return self._replies.symbols(result)

    async def diagnostics(self, source: Source) -> list[Diagnostic]:
        """The errors and warnings."""
        try:
            with readable(self._server):
                found = self._replies.diagnostics(source, await self._server.checker.check(source.path))
        except Failed as error:
            self._raise_if_left_out(str(error))
            raise
        for diagnostic in found:
            self._raise_if_left_out(diagnostic.code or "")
        self._server.has_answered = True
        return [diagnostic for diagnostic in found if diagnostic.severity in ("error", "warning")]

    def _raise_if_left_out(self, sign: str) -> None:
        if (pattern := self._server.spec.left_out_pattern) and re.search(pattern, sign):
            raise LeftOut(f"{self._server.id} finds the file to be no part of the build")

    async def _ask(self, feature: str, params: dict[str, Any]) -> Any:
        await self._server.require(feature)
        return await self._server.request(method_of(feature), params)

    async def _step(self, operation: str, item: dict[str, Any]) -> list[Location | None]:
        related = as_list(await self._server.request(_HIERARCHY_STEPS[operation], {"item": item}))
        if operation == "callers":
            return [
                self._replies.location(call["from"]["uri"], span, call["from"]["name"])
                for call in related
                for span in call.get("fromRanges") or [call["from"]["selectionRange"]]
            ]
        return [self._replies.item(other["to"] if operation == "callees" else other) for other in related]
