"""Installing a server when a question needs it, for a user who has asked for that."""

from tests.install.helpers import WORKS, npm_gives
from tests.support.files import write_settings


async def test_the_first_question_installs_its_server_only_when_allowed(machine, deck):
    npm_gives(machine, WORKS)
    deck.write({"a.vim": "let x = 1\n"})
    assert (await deck.ask("touch", file="a.vim")).outcome == "unavailable"
    write_settings("auto_install = true")
    assert (await deck.complete("touch", file="a.vim")).servers == ["vimls"]


async def test_a_failed_download_is_named_and_not_tried_again(machine, deck):
    machine.script("npm", f"echo run >> {machine.programs}/runs; echo npm error no such package; exit 1")
    write_settings("auto_install = true")
    deck.write({"a.vim": "let x = 1\n"})
    for _ in range(2):
        answer = await deck.ask("touch", file="a.vim")
        assert answer.outcome == "unavailable"
        assert (
            "automatic install of vimls failed: npm exited with status 1: no such package" in answer.notes[1]
        )
    assert (machine.programs / "runs").read_text() == "run\n"
