"""Getting a file's current diagnostics. The catalog names the fastest reliable way for each server."""

import asyncio
import time
from typing import TYPE_CHECKING, Any, ClassVar

from lspdeck.client.pushes import Push
from lspdeck.client.tsserver import ask_tsserver, to_diagnostic
from lspdeck.client.uris import to_uri
from lspdeck.model.errors import Failed, Unfinished

if TYPE_CHECKING:
    from lspdeck.client.server import Server

Items = list[dict[str, Any]]


class Silence(Unfinished):
    """The server gave no sign of having checked the file, and asking again will not get one."""


class Checker:
    """`pull`: ask, and the reply is the answer."""

    change_extras: ClassVar[dict[str, Any]] = {}
    wants_saves = False
    can_replay = True
    """Whether it checks the text that it is shown, rather than the disk."""

    def __init__(self, server: "Server") -> None:
        self._server = server

    async def troubled_files(self) -> list[str] | None:
        """Every file that it finds fault with, where one check covers the whole project; else None."""
        return None

    async def check(self, path: str) -> Items:
        """The protocol's diagnostics for a held document. Raises Unfinished when it cannot be sure."""
        params: dict[str, Any] = {"textDocument": {"uri": to_uri(path)}}
        if identifier := (self._server.capabilities.options("pull diagnostics") or {}).get("identifier"):
            params["identifier"] = identifier
        report = await self._server.request("textDocument/diagnostic", params)
        if not isinstance(report, dict) or "items" not in report:
            raise Failed(f"{self._server.id} answered a request for diagnostics without a report")
        return report["items"] or []


class _Tsserver(Checker):
    """`tsserver`: typescript-language-server pushes late and in waves, so ask the compiler behind it."""

    async def check(self, path: str) -> Items:
        commands = ("syntacticDiagnosticsSync", "semanticDiagnosticsSync")
        asked = (ask_tsserver(self._server, command, {"file": to_uri(path)}) for command in commands)
        syntactic, semantic = await asyncio.gather(*asked)
        if syntactic is None or semantic is None:
            raise Failed(f"{self._server.id} got no diagnostics from tsserver")
        return [to_diagnostic(item) for item in (*syntactic, *semantic)]


class _Push(Checker):
    """`push`: wait for a push that can only be about the present text and its present surroundings."""

    wants_saves = True
    _SILENCE_SECS = 5.0
    _UNVERSIONED_SETTLE_MS = 100

    def __init__(self, server: "Server") -> None:
        super().__init__(server)
        self._sure_of: dict[str, tuple[int, int]] = {}
        self._under_way: dict[str, asyncio.Lock] = {}

    async def check(self, path: str) -> Items:
        async with self._under_way.setdefault(path, asyncio.Lock()):
            server, documents = self._server, self._server.documents
            document, generation = documents.get(path), documents.generation
            if document and self._sure_of.get(path) == (document.version, generation) and self._latest(path):
                return server.pushes.latest[path].items
            if not (document and document.sees_others_as_of == generation and self._is_unambiguous(path)):
                await self._reopen(path)
            items = await self._settled(path)
            if document := documents.get(path):
                self._sure_of[path] = (document.version, generation)
            return items

    def _is_unambiguous(self, path: str) -> bool:
        """Whether the next push cannot be taken for one about an earlier text."""
        return self._server.pushes.are_versioned

    async def _reopen(self, path: str) -> None:
        # Only opening makes every server push again, and read the file's imports afresh.
        server = self._server
        server.documents.close(path)
        try:
            if not server.pushes.are_versioned:
                await server.barrier()
        finally:
            server.pushes.latest.pop(path, None)
            server.documents.reopen(path)

    def _latest(self, path: str) -> Push | None:
        document, push = self._server.documents.get(path), self._server.pushes.latest.get(path)
        if document is None or push is None:
            return None
        if push.version is None:
            # A server that numbers its pushes leaves only the one that clears a closed file unnumbered.
            return None if self._server.pushes.are_versioned and not push.items else push
        return push if push.version == document.version else None

    async def _first(self, path: str) -> None:
        server = self._server
        while not await server.until(lambda: self._latest(path) is not None, self._SILENCE_SECS):
            if not server.work.is_running():
                raise Silence(f"{server.id} stayed silent, which it may do for a clean file too")

    async def _settled(self, path: str) -> Items:
        server = self._server
        while True:
            await self._first(path)
            push = server.pushes.latest[path]
            quiet_ms = max(server.spec.settle_ms, self._UNVERSIONED_SETTLE_MS if push.version is None else 0)
            remaining = push.at + quiet_ms / 1000 - time.monotonic()
            if not await server.until(lambda push=push: self._latest(path) is not push, remaining):  # type: ignore[misc]
                return push.items


class _Reopen(_Push):
    """`reopen`: clangd pushes for each version on request, but rereads headers reliably only on opening."""

    change_extras: ClassVar[dict[str, Any]] = {"wantDiagnostics": True}
    wants_saves = False

    def __init__(self, server: "Server") -> None:
        super().__init__(server)
        server.pushes.are_versioned = True

    async def _first(self, path: str) -> None:
        await self._server.until(lambda: self._latest(path) is not None)


class _Auto(_Push):
    """`auto`: pull where the server offers it, else push."""

    async def check(self, path: str) -> Items:
        if not self._server.capabilities.offers("pull diagnostics"):
            try:
                return await super().check(path)
            except Silence:
                if not self._server.capabilities.offers("pull diagnostics"):
                    raise
        return await Checker.check(self, path)


class _CargoCheck(Checker):
    """`cargo-check`: rust-analyzer's own findings, and those that only `cargo check` makes."""

    can_replay = False
    _TOKEN = "rust-analyzer/flycheck/"

    def __init__(self, server: "Server") -> None:
        super().__init__(server)
        self._checked_generation = -1
        self._run: asyncio.Task[None] | None = None

    async def troubled_files(self) -> list[str]:
        await self._catch_up()
        return [path for path, push in self._server.pushes.latest.items() if push.items]

    async def check(self, path: str) -> Items:
        await self._catch_up()
        own = await super().check(path)
        push = self._server.pushes.latest.get(path)
        from_cargo = [item for item in (push.items if push else ()) if item.get("source") != "rust-analyzer"]
        reported = {_line_and_code(item) for item in from_cargo}
        return from_cargo + [item for item in own if _line_and_code(item) not in reported]

    async def _catch_up(self) -> None:
        generation = self._server.documents.generation
        while self._checked_generation < generation:
            # One run at a time, outliving its callers: a run that another cancels also reports its end.
            if self._run is None or self._run.done():
                self._run = asyncio.create_task(self._run_cargo())
                self._run.add_done_callback(lambda run: run.cancelled() or run.exception())
            await asyncio.shield(self._run)

    async def _run_cargo(self) -> None:
        server, work = self._server, self._server.work
        await server.until(lambda: not work.is_running(self._TOKEN))
        generation, ended = server.documents.generation, work.times_ended(self._TOKEN)
        server.notify("rust-analyzer/runFlycheck", {"textDocument": None})
        await server.until(lambda: work.times_ended(self._TOKEN) > ended)
        # The last diagnostics are pushed just after the end is reported.
        await server.barrier()
        while work.is_running(self._TOKEN):
            await server.until(lambda: not work.is_running(self._TOKEN))
            await server.barrier()
        self._checked_generation = generation


def _line_and_code(item: dict[str, Any]) -> tuple[int, str]:
    return item["range"]["start"]["line"], str(item.get("code"))


STRATEGIES: dict[str, type[Checker]] = {
    "auto": _Auto,
    "pull": Checker,
    "push": _Push,
    "reopen": _Reopen,
    "tsserver": _Tsserver,
    "cargo-check": _CargoCheck,
}
