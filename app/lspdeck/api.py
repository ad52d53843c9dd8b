"""The Python interface: `from lspdeck import Engine`."""

import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from typing import Any, Self

from lspdeck.config.workspace import find_workspace
from lspdeck.host.proxy import Proxy
from lspdeck.model.answer import Answer
from lspdeck.model.events import Event
from lspdeck.model.operations import DEFAULT_TIMEOUT
from lspdeck.model.request import Deck, OnProgress, Request

Path = str | os.PathLike[str]


class Engine:
    """A workspace's language servers, used in `async with`.

    It joins the workspace's host, starting one if need be. With `private=True` the servers belong to this
    object and end with it. Calls do not raise: look at `Answer.outcome`. Paths are relative to the workspace.
    """

    def __init__(
        self,
        root: Path | None = None,
        *,
        private: bool = False,
        caller: str = "python",
        timeout: float = DEFAULT_TIMEOUT,
        read_only: bool = False,
    ) -> None:
        """Raises a DeckError when `root` is not a folder."""
        self.workspace = find_workspace(os.getcwd(), None if root is None else os.fspath(root))
        self.caller = caller
        self.timeout = timeout
        self.read_only = read_only
        self._private = private
        self._exits = AsyncExitStack()
        self._entered: Deck | None = None

    async def __aenter__(self) -> Self:
        if self._private:
            from lspdeck.engine.local import LocalEngine

            self._entered = await self._exits.enter_async_context(LocalEngine(self.workspace))
        else:
            self._entered = await self._exits.enter_async_context(Proxy(self.workspace))
        return self

    async def __aexit__(self, *_: object) -> None:
        self._entered = None
        await self._exits.aclose()

    @property
    def _deck(self) -> Deck:
        if self._entered is None:
            raise RuntimeError("use the Engine inside `async with`")
        return self._entered

    async def call(
        self,
        operation: str,
        *,
        timeout: float | None = None,
        on_progress: OnProgress | None = None,
        **arguments: Any,
    ) -> Answer:
        """Any operation by its command's name, with a timeout or a listener for progress of its own."""
        request = Request(
            operation,
            {name: _plain(value) for name, value in arguments.items() if value is not None},
            caller=self.caller,
            timeout=self.timeout if timeout is None else timeout,
            read_only=self.read_only,
        )
        return await self._deck.call(request, on_progress)

    def events(self) -> AsyncIterator[Event]:
        """What happens from now on: servers changing state, new problems, and every caller's calls."""
        return self._deck.events()

    async def definition(self, target: str) -> Answer:
        return await self.call("definition", target=target)

    async def type_definition(self, target: str) -> Answer:
        return await self.call("type-definition", target=target)

    async def implementation(self, target: str) -> Answer:
        return await self.call("implementation", target=target)

    async def references(self, target: str) -> Answer:
        return await self.call("references", target=target)

    async def hover(self, target: str) -> Answer:
        return await self.call("hover", target=target)

    async def highlights(self, target: str) -> Answer:
        return await self.call("highlights", target=target)

    async def callers(self, target: str) -> Answer:
        return await self.call("callers", target=target)

    async def callees(self, target: str) -> Answer:
        return await self.call("callees", target=target)

    async def supertypes(self, target: str) -> Answer:
        return await self.call("supertypes", target=target)

    async def subtypes(self, target: str) -> Answer:
        return await self.call("subtypes", target=target)

    async def selection(self, target: str) -> Answer:
        return await self.call("selection", target=target)

    async def symbols(self, file: Path) -> Answer:
        return await self.call("symbols", file=file)

    async def folding(self, file: Path) -> Answer:
        return await self.call("folding", file=file)

    async def search(self, query: str) -> Answer:
        return await self.call("search", query=query)

    async def context(self, file: Path, first_line: int, last_line: int) -> Answer:
        return await self.call("context", range=f"{os.fspath(file)}:{first_line}-{last_line}")

    async def diagnostics(self, *paths: Path) -> Answer:
        return await self.call("diagnostics", paths=paths)

    async def changed(self, *paths: Path) -> Answer:
        return await self.call("changed", paths=paths)

    async def rename(self, target: str, new_name: str, *, dry_run: bool = False) -> Answer:
        return await self.call("rename", target=target, new_name=new_name, dry_run=dry_run)

    async def rename_file(self, file: Path, new_file: Path, *, dry_run: bool = False) -> Answer:
        return await self.call("rename-file", file=file, new_file=new_file, dry_run=dry_run)

    async def format(self, file: Path, *, dry_run: bool = False) -> Answer:
        return await self.call("format", file=file, dry_run=dry_run)

    async def actions(self, target: str, *, apply: int | None = None, dry_run: bool = False) -> Answer:
        return await self.call("actions", target=target, apply=apply, dry_run=dry_run)

    async def undo(self, *, dry_run: bool = False) -> Answer:
        return await self.call("undo", dry_run=dry_run)

    async def status(self) -> Answer:
        return await self.call("status")

    async def why(self, file: Path) -> Answer:
        return await self.call("why", file=file)

    async def touch(self, file: Path) -> Answer:
        return await self.call("touch", file=file)

    async def logs(self, id: str, *, server_root: Path | None = None) -> Answer:
        return await self.call("logs", id=id, server_root=server_root)

    async def start(self, id: str, *, server_root: Path | None = None) -> Answer:
        return await self.call("start", id=id, server_root=server_root)

    async def stop(self, id: str | None = None, *, server_root: Path | None = None) -> Answer:
        return await self.call("stop", id=id, server_root=server_root)

    async def restart(self, id: str | None = None, *, server_root: Path | None = None) -> Answer:
        return await self.call("restart", id=id, server_root=server_root)


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else value
