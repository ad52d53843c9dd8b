import inspect
from pathlib import Path

import psutil
import pytest

import lspdeck as package
from lspdeck import Answer, DeckError, Engine
from lspdeck.model.operations import PUBLIC_OPERATIONS
from tests.support.shop import FILES
from tests.support.waiting import is_gone


def test_the_export_list_is_the_public_surface():
    assert [getattr(package, name).__name__ for name in package.__all__] == sorted(package.__all__)
    assert not hasattr(package, "Request")


async def test_every_command_of_the_table_is_a_method_whose_arguments_the_engine_takes(shop):
    values = {
        "target": "src/cart.py::total",
        "file": Path("src/cart.py"),
        "new_file": "src/basket.py",
        "new_name": "price",
        "query": "Cart",
        "first_line": 1,
        "last_line": 3,
        "id": "ty",
        "dry_run": True,
    }
    async with Engine(shop, private=True) as engine:
        for name in (name for name in PUBLIC_OPERATIONS if name != "undo"):
            method = getattr(engine, name.replace("-", "_"))
            answer = await method(
                **{key: values[key] for key in inspect.signature(method).parameters.keys() & values}
            )
            assert isinstance(answer, Answer)
            assert answer.outcome in ("complete", "unsupported"), (name, answer.notes)


async def test_by_default_it_shares_the_workspaces_servers(lspdeck, shop):
    async with Engine(shop) as engine:
        await engine.touch(shop / "src/app.py")
        rows = (await engine.status()).status.servers
    assert lspdeck.server("ty").pid == rows[0].pid


async def test_a_private_engine_has_no_host_and_ends_its_servers(lspdeck, shop):
    async with Engine(shop, private=True) as engine:
        assert (await engine.rename("total", "price")).applied
        assert (await engine.undo()).applied
        server = psutil.Process((await engine.status()).status.servers[0].pid)
        assert lspdeck.host() is None
    assert is_gone(server)
    assert (shop / "src/app.py").read_text() == FILES["src/app.py"]


@pytest.mark.parametrize("private", [False, True])
async def test_trouble_is_an_outcome(lspdeck, shop, private):
    async with Engine(shop, private=private, read_only=True) as engine:
        assert (await engine.rename("total", "price")).outcome == "refused"
        assert (await engine.hover("src/none.py:1:1")).outcome == "invalid"
        assert (await engine.call("no-such-operation")).outcome == "invalid"


async def test_misuse_raises(root):
    with pytest.raises(DeckError, match="no such folder"):
        Engine(root / "none")
    with pytest.raises(RuntimeError, match="async with"):
        await Engine(root).status()
