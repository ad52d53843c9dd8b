"""The first answer is the whole answer, and each operation gives the right one."""

from tests.support.languages import C


def line_of(deck, path, text):
    lines = (deck.root / path).read_text().split("\n")
    return next(number for number, line in enumerate(lines, 1) if text in line)


async def test_cold_references_cover_300_files(deck, server, language):
    deck.write(language.project(deck.root, 300))
    target = f"{language.library}:{line_of(deck, language.library, 'total(')}:total"
    answer = await deck.complete("references", target=target)
    assert {found.path for found in answer.locations} == {language.library, *map(language.user, range(300))}
    assert answer.servers == [server]


async def test_cold_search_by_bare_name(deck, language):
    deck.write(language.project(deck.root, 30))
    places = await deck.places("definition", "use17" if language.library != "library.go" else "Use17")
    assert [path for path, _, _ in places] == [language.user(17)]


async def test_every_question(deck, server, language):
    deck.write(language.project(deck.root, 2))
    library, user = language.library, language.user(0)
    defined, called = line_of(deck, library, "total("), line_of(deck, user, "total(1")
    column = (deck.root / user).read_text().split("\n")[called - 1].index("total") + 1

    for target in (f"{user}:{called}:{column}", f"{user}:{called}:total", f"{library}::total", "total"):
        places = await deck.places("references", target)
        assert {(library, defined), (user, called)} <= {place[:2] for place in places}, target

    use = f"{user}:{called}:total"
    assert [place[:2] for place in await deck.places("definition", use)] == [(library, defined)]
    assert "total" in (await deck.complete("hover", target=use)).text
    assert (user, called, column) in await deck.places("highlights", use)
    assert {path for path, _, _ in await deck.places("callers", use)} == {user, language.user(1)}
    callees = await deck.complete(
        "callees", target=f"{user}:{called - 1}:{'Use0' if server == 'gopls' else 'use0'}"
    )
    assert [found.name for found in callees.locations] == ["total"]

    member = "size" if language is C else "grow"
    found = await deck.places("references", f"{library}::Box.{member}")
    assert (library, line_of(deck, library, member)) in [place[:2] for place in found]
    outline = (await deck.complete("symbols", file=library)).symbols
    assert ("total", defined) in [(symbol.name, symbol.line) for symbol in outline]
    assert library in [hit.path for hit in (await deck.complete("search", query="Box")).symbols]

    context = await deck.complete("context", range=f"{library}:{defined}-{defined + 1}")
    assert "a + b" in context.text
    assert "total" in [symbol.name for symbol in context.symbols]
    assert context.diagnostics == []

    for operation, arguments in (("folding", {"file": library}), ("selection", {"target": use})):
        answer = await deck.ask(operation, **arguments)
        if server == "pyright-langserver":
            assert (answer.outcome, answer.notes) == (
                "unsupported",
                [f"{server} does not support {operation}"],
            )
        else:
            assert answer.outcome == "complete"
            assert any(
                span.line <= (defined + 1 if operation == "folding" else called) for span in answer.ranges
            )


async def test_positions_in_awkward_text(deck, language):
    """A byte-order mark, CRLF, and characters that some programs take for line ends or count twice."""
    files = language.project(deck.root, 2)
    aside = "'😀é\t' and " if language.comment == "#" else "/* 😀é\t */ "
    odd = f"{language.comment} form\ffeed\n" + (
        "# a\u2028b\n" if language.comment == "#" else "/* a\u2028b */\n"
    )
    expected = {}
    for number in (0, 1):
        lines = language.text(number).replace("total(1", aside + "total(1").split("\n")
        text = "\n".join([lines[0], odd + lines[1], *lines[2:]])
        files[language.user(number)] = ("\ufeff" + text.replace("\n", "\r\n")).encode()
        expected[number] = [
            (language.user(number), row, line.index("total") + 1)
            for row, line in enumerate(text.split("\n"), 1)
            if "total" in line
        ]
    deck.write(files)

    # The first user is open, and the server reads the second from the disk.
    path, line, column = expected[0][-1]
    places = await deck.places("references", f"{path}:{line}:{column}")
    assert [place for place in places if place[0] != language.library] == expected[0] + expected[1]

    assert 1 not in [found.line for found in await deck.errors(path)]
    deck.replace(path, "total(1, 2)", "missing(1, 2)")
    assert (line, column) in [(found.line, found.column) for found in await deck.errors(path)]


async def test_a_file_that_is_not_utf_8_is_searched_too(deck, language):
    deck.write(language.project(deck.root, 2))
    deck.write({language.user(1): (language.text(1) + f"{language.comment} café\n").encode("latin-1")})
    places = await deck.places("references", f"{language.library}::total")
    assert {path for path, _, _ in places} == {language.library, language.user(0), language.user(1)}


async def test_a_broken_file_that_no_manifest_lists_is_never_called_clean(deck, server, language):
    deck.write(language.project(deck.root, 1))
    deck.write({language.user(5): language.text(5).replace(language.good_call, language.bad_call)})
    answer = await deck.ask("diagnostics", paths=[language.user(5)])
    expected = ("unsupported", False) if server == "rust-analyzer" else ("complete", True)
    assert (answer.outcome, bool(answer.diagnostics)) == expected
