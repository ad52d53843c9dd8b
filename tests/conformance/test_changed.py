"""An edit reports what it broke, in files that were never opened too."""

from lspdeck.client import documents
from tests.support.files import commit_all


async def report(deck):
    answer = await deck.complete("changed")
    return answer, sorted({found.path for found in answer.diagnostics if found.severity == "error"})


async def test_each_kind_of_breaking_edit(deck, language):
    deck.write(language.project(deck.root, 4))
    commit_all(deck.root)
    library, good = language.library, language.files[language.library]
    users = [language.user(n) for n in range(4)]
    edits = {
        "signature": (good.replace(*language.signature), users),
        "renamed export": (good.replace("total", "sum_of"), users),
        "return type": (good.replace(*language.result), users),
        "field, used through a wrapper": (good.replace(*language.field), [language.far]),
    }
    for kind, (text, expected) in edits.items():
        deck.write({library: text})
        answer, broken = await report(deck)
        assert broken == expected, kind
        assert (await report(deck))[0].diagnostics == [], kind

        deck.write({library: good})
        fix, broken = await report(deck)
        assert (broken, fix.fixed) == ([], len(answer.diagnostics)), kind


async def test_deleted_file(deck, server, language):
    deck.write(language.project(deck.root, 2))
    commit_all(deck.root)
    (deck.root / language.library).unlink()
    _, broken = await report(deck)
    # The compiler stops at the module that it cannot find.
    expected = {"src/lib.rs"} if server == "rust-analyzer" else {language.user(0), language.user(1)}
    assert expected <= set(broken)


async def test_old_errors_stay_old_and_a_body_edit_checks_one_file(deck, server, language):
    deck.write(language.project(deck.root, 3))
    user = language.user(0)
    deck.replace(user, language.good_call, language.bad_call)
    commit_all(deck.root)
    if server == "rust-analyzer":
        # Cargo reads the disk, so it cannot be shown the committed text.
        deck.replace(user, "\n\n", "\n\n\n")
        answer, broken = await report(deck)
        assert broken == [user]
        assert "no earlier state" in answer.notes[0]

    deck.replace(user, "\n\n", f"\n\n{language.comment} One.\n{language.comment} Two.\n")
    answer, broken = await report(deck)
    assert (broken, answer.older, answer.fixed) == ([], 1, 0)

    deck.replace(language.library, "a + b", "b + a")
    answer, broken = await report(deck)
    assert broken == []
    assert answer.checked == (2 if server == "rust-analyzer" else 1)


async def test_more_dependents_than_stay_open(deck, language, monkeypatch):
    """The edited file has been closed by the time that its earlier text is needed."""
    monkeypatch.setattr(documents, "OPEN_DOCUMENTS", 2)
    deck.write(language.project(deck.root, 5))
    commit_all(deck.root)
    deck.replace(language.library, *language.signature)
    assert (await report(deck))[1] == [language.user(n) for n in range(5)]
