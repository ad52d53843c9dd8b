from tests.soak.run import Soak
from tests.support.deck import configure
from tests.support.files import write
from tests.support.scripted import scripted
from tests.support.servers import require
from tests.support.waiting import eventually, family, is_gone


async def test_a_short_soak_has_no_wrong_answer(root):
    require("gopls", "typescript-language-server")
    soak = Soak(root, seed=1, servers=["ty", "typescript-language-server", "gopls"])
    await soak.run(400, kills_per_operation=0.02)
    assert soak.wrong == []
    assert soak.outcomes["complete"] > 250


async def test_nothing_outlives_a_killed_host(root, lspdeck):
    configure(servers={"fake": scripted("will-not-leave")})
    write(root, {"a.fake": "a\n"})
    assert lspdeck("hover", "a.fake:1:1").stdout == "fine\n"
    processes = family(lspdeck.host().pid)
    assert len(processes) == 5
    processes[0].kill()
    await eventually(lambda: all(map(is_gone, processes)))
