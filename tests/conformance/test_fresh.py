"""A change on disk is in the very next answer."""

import os
import random
import shlex
import shutil

import pytest

from lspdeck.client import documents
from lspdeck.workspace.feed import Batch, Feed
from tests.support.deck import use_server
from tests.support.files import commit_all, git, write
from tests.support.languages import GO
from tests.support.servers import require


async def test_100_rounds_of_break_or_fix(deck, language):
    deck.write(language.project(deck.root, 3))
    user, library, chance = language.user(1), language.library, random.Random(7)
    good_library = language.files[library]
    # Of one size, so that neither size nor time can tell the two apart.
    calls = {False: language.good_call, True: language.bad_call.ljust(len(language.good_call))}
    call_is_bad = library_is_bad = False
    for round_number in range(100):
        if chance.random() < 0.7:
            call_is_bad = chance.random() < 0.5
            path, text = user, language.text(1).replace(language.good_call, calls[call_is_bad])
        else:
            library_is_bad = not library_is_bad
            path, text = (
                library,
                good_library.replace(*language.signature) if library_is_bad else good_library,
            )
        if chance.random() < 0.3:
            deck.write({"draft.tmp": text})
            os.replace(deck.root / "draft.tmp", deck.root / path)
        else:
            deck.write({path: text})
        assert bool(await deck.errors(user)) == (call_is_bad or library_is_bad), round_number


async def test_callee_changes_vanishes_and_returns(deck, language):
    deck.write(language.project(deck.root, 2))
    user, library = language.user(0), language.library
    assert await deck.errors(user) == []
    for _ in range(2):
        deck.replace(library, *language.signature)
        assert await deck.errors(user)
        (deck.root / library).unlink()
        assert await deck.errors(user, *language.manifest(deck.root, 2).keys() & {"src/lib.rs"})
        deck.write({library: language.files[library]})
        assert await deck.errors(user) == []


async def test_references_follow_files_that_are_not_open(deck, language):
    deck.write(language.project(deck.root, 3))

    async def users():
        paths = {path for path, _, _ in await deck.places("references", f"{language.library}::total")}
        return sorted(paths - {language.library})

    assert await users() == [language.user(n) for n in (0, 1, 2)]
    deck.write({language.user(3): language.text(3), **language.manifest(deck.root, 4)})
    assert await users() == [language.user(n) for n in (0, 1, 2, 3)]
    deck.write({language.user(1): language.text(1).replace(language.good_call, "0").replace("total", "make")})
    assert await users() == [language.user(n) for n in (0, 2, 3)]
    (deck.root / language.user(3)).unlink()
    deck.write(language.manifest(deck.root, 3))
    assert await users() == [language.user(n) for n in (0, 2)]
    deck.write({language.user(1): language.text(1)})
    assert await users() == [language.user(n) for n in (0, 1, 2)]

    for count in range(4, 9):
        deck.write(
            {language.user(count - 1): language.text(count - 1), **language.manifest(deck.root, count)}
        )
        assert await users() == [language.user(n) for n in range(count)]


async def test_branch_switch(deck, language):
    deck.write(language.project(deck.root, 3))
    commit_all(deck.root)
    git(deck.root, "switch", "--quiet", "--create", "wider")
    deck.replace(language.library, *language.signature)
    deck.replace(language.user(0), language.good_call, "total(1, 2, 3)")
    commit_all(deck.root)
    users = [language.user(n) for n in range(3)]
    for branch, broken in (("wider", users[1:]), ("main", []), ("wider", users[1:])):
        git(deck.root, "switch", "--quiet", branch)
        assert sorted({found.path for found in await deck.errors(*users)}) == broken


async def test_a_file_written_just_before_it_is_opened(deck, language, monkeypatch):
    """The server gets the new text by opening it, before the news of the change."""
    deck.write(language.project(deck.root, 1))
    assert await deck.errors(language.user(0)) == []
    read = documents.read_source

    def write_then_read(path):
        monkeypatch.setattr(documents, "read_source", read)
        deck.replace(language.library, *language.signature)
        return read(path)

    monkeypatch.setattr(documents, "read_source", write_then_read)
    await deck.complete("touch", file=language.library)
    assert await deck.errors(language.user(0))


async def test_a_question_about_broken_code_leaves_no_error_behind(deck, language):
    deck.write(language.project(deck.root, 1))
    user, good = language.user(0), language.files[language.library]
    line = language.text(0).split("total(")[0].count("\n") + 1
    deck.write({language.library: good.replace("total", "sum_of")})
    await deck.ask("hover", target=f"{user}:{line}:total")
    deck.write({language.library: good})
    assert await deck.errors(user) == []


@pytest.mark.parametrize("is_seen_missing", [True, False])
async def test_a_file_that_is_replaced_while_gopls_lists_its_package(
    deck, tmp_path, monkeypatch, is_seen_missing
):
    """As in a branch switch. A wrapper of `go` makes the moment certain."""
    require("go")
    armed, file, saved = tmp_path / "armed", deck.root / GO.user(0), tmp_path / "saved"
    wrapper = f"""#!/bin/sh
        FILE={shlex.quote(str(file))} GO={shutil.which("go")}
        case "$*" in list*-compiled*) ;; *) exec "$GO" "$@";; esac
        [ -e {armed} ] && rm {armed} && mv "$FILE" {saved}
        "$GO" "$@"; status=$?
        [ -e {saved} ] && mv {saved} "$FILE"
        exit $status
    """
    (write(tmp_path, {"bin/go": wrapper}) / "bin/go").chmod(0o755)
    use_server("gopls", servers={"gopls": {"env": {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}}})
    deck.write(GO.project(deck.root, 1))
    await deck.complete("references", target="library.go::total")
    if not is_seen_missing:
        drain = Feed.drain
        monkeypatch.setattr(Feed, "drain", lambda feed: drain(feed) if file.exists() else Batch())
    armed.touch()
    deck.write({GO.user(1): GO.text(1)})
    await deck.ask("references", target="library.go::total")
    assert not armed.exists()
    places = await deck.places("references", "library.go::total")
    assert {path for path, _, _ in places} == {GO.library, GO.user(0), GO.user(1)}
    assert await deck.errors(GO.library, GO.user(0)) == []
