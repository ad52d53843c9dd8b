"""An engine in the test's own process, on real servers."""

import os

import pytest
import tomlkit

from lspdeck.config import trust
from lspdeck.config.catalog import load_catalog
from lspdeck.engine.local import LocalEngine
from lspdeck.model.request import Request
from tests.support.files import write, write_settings
from tests.support.servers import TOOLS, require


def configure(only=None, **settings):
    """Write the user's settings. With `only`, every other built-in server is disabled."""
    if only is not None:
        settings["disabled"] = [name for name in load_catalog() if name not in only]
    write_settings(tomlkit.dumps(settings))


def use_server(name, *others, **settings):
    """Make this the only server, beside `others`, or skip the test when it is not installed."""
    servers = settings.setdefault("servers", {})
    if name == "typescript-native":
        servers[name] = {"command": str(TOOLS / "typescript-7/node_modules/.bin/tsc")}
    elif name != "ty":
        require(load_catalog()[name].command)
    if name == "rust-analyzer":
        require(str(TOOLS / "bin/cargo"))
    configure(only=[name, *others], **settings)


class Deck:
    def __init__(self, root):
        self.root = root
        self.engine = LocalEngine(str(root))

    async def ask(self, operation, *, timeout=90, caller="cli", **arguments):
        request = Request(operation, arguments, caller, timeout=timeout, environment=dict(os.environ))
        return await self.engine.call(request)

    async def complete(self, operation, **arguments):
        answer = await self.ask(operation, **arguments)
        assert answer.outcome == "complete", (answer.outcome, answer.notes)
        return answer

    async def places(self, operation, target):
        answer = await self.complete(operation, target=target)
        return [(found.path, found.line, found.column) for found in answer.locations]

    async def errors(self, *paths):
        answer = await self.complete("diagnostics", paths=list(paths))
        return [found for found in answer.diagnostics if found.severity == "error"]

    async def row(self, name):
        return next(row for row in (await self.complete("status")).status.servers if row.id == name)

    def write(self, files):
        write(self.root, files)

    def replace(self, name, old, new):
        path = self.root / name
        data = path.read_bytes()
        assert old.encode() in data
        path.write_bytes(data.replace(old.encode(), new.encode(), 1))


@pytest.fixture
async def deck(root):
    """On the trusted, empty workspace `root`. Write the project and settings before the first question."""
    trust.grant(str(root))
    deck = Deck(root)
    async with deck.engine:
        yield deck
