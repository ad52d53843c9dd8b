"""Diagnostics from rust-analyzer and the compiler behind it."""

import asyncio
from typing import Any

from lspdeck.client.checkers.base import Checker, Items
from lspdeck.client.documents import Documents
from lspdeck.client.readiness import Readiness
from lspdeck.client.session import Session


class CargoCheck(Checker):
    """`cargo-check`: rust-analyzer's own findings, and those that only `cargo check` makes."""

    can_replay = False
    _TOKEN = "rust-analyzer/flycheck/"

    def __init__(self, server: Session, documents: Documents, readiness: Readiness) -> None:
        super().__init__(server, documents, readiness)
        self._checked_generation = -1
        self._found: dict[str, Items] = {}
        self._run: asyncio.Task[None] | None = None

    async def troubled_files(self) -> list[str]:
        await self._catch_up()
        return [path for path, items in self._found.items() if items]

    async def check(self, path: str) -> Items:
        await self._catch_up()
        own = await super().check(path)
        if (document := self._documents.get(path)) and document.source.has_byte_order_mark:
            # rust-analyzer takes the mark for a syntax error, and rustc does not.
            own = [item for item in own if item["range"]["start"] != {"line": 0, "character": 0}]
        from_cargo = self._found.get(path, [])
        # Both often find the same fault, under different codes.
        reported = {_line_and_severity(item) for item in from_cargo}
        return from_cargo + [item for item in own if _line_and_severity(item) not in reported]

    async def _catch_up(self) -> None:
        generation = self._documents.generation
        while self._checked_generation < generation:
            # One run at a time, outliving its callers: a run that another cancels also reports its end.
            if self._run is None or self._run.done():
                self._run = asyncio.create_task(self._run_cargo())
                self._run.add_done_callback(lambda run: run.cancelled() or run.exception())
            await asyncio.shield(self._run)

    async def _run_cargo(self) -> None:
        server, work = self._server, self._server.work
        await self._readiness.wait(whole_project=True)
        await server.until(lambda: not work.is_running(self._TOKEN))
        generation, reloads = self._documents.generation, self._readiness.reloads
        ended = work.times_ended(self._TOKEN)
        server.notify("rust-analyzer/runFlycheck", {"textDocument": None})
        await server.until(lambda: work.times_ended(self._TOKEN) > ended or self._readiness.reloads > reloads)
        # The last diagnostics are pushed just after the end is reported.
        await server.barrier()
        while work.is_running(self._TOKEN):
            await server.until(lambda: not work.is_running(self._TOKEN))
            await server.barrier()
        # A reload, such as cargo's own writing of Cargo.lock sets off, clears what cargo found.
        if self._readiness.reloads == reloads:
            self._checked_generation = generation
            self._found = {
                path: [item for item in push.items if item.get("source") != "rust-analyzer"]
                for path, push in server.pushes.latest.items()
            }


def _line_and_severity(item: dict[str, Any]) -> tuple[int, object]:
    return item["range"]["start"]["line"], item.get("severity")
