from hypothesis import given
from hypothesis import strategies as st
from textual.content import Content

from lspdeck.present.safe import one_line
from lspdeck.tui.dialogs.picker import best_first
from lspdeck.tui.diffs import diff_paragraphs
from lspdeck.tui.text import STYLES, ink, inked, lines_of, plain
from lspdeck.tui.widgets.highlight import highlighted

ANY_TEXT = st.text(st.characters(codec=None) | st.sampled_from("[]/@\\\x1b\0\t\r\n$"))


@given(ANY_TEXT)
def test_no_text_brings_a_style_or_a_control(text):
    for content in [plain(text), *lines_of(text)]:
        assert not content.spans
        assert not any(ord(character) < 32 or 0x7F <= ord(character) < 0xA0 for character in content.plain)


@given(st.lists(st.tuples(ANY_TEXT.map(lambda text: text.replace("\t", "")), st.sampled_from(list(STYLES)))))
def test_ink_keeps_each_piece_and_only_its_own_style(pieces):
    content = inked("".join(ink(text, style) for text, style in pieces))
    assert content.plain == "".join(one_line(text) for text, _ in pieces)
    assert [span.style for span in content.spans] == [
        STYLES[style] for text, style in pieces if text and style
    ]


@given(ANY_TEXT, st.sampled_from(["python", "json", "no-such-language"]))
def test_colouring_changes_no_text(text, language):
    lines = highlighted(text, language)
    assert [line.plain for line in lines] == [plain(line).plain for line in text.split("\n")]


@given(st.text("ab]^\\-.", max_size=4), st.lists(st.text("abA]^\\-./", max_size=8), unique=True))
def test_the_picker_finds_exactly_the_names_that_hold_the_letters_in_order(query, names):
    def holds(name):
        letters = iter(name.lower())
        return all(letter in letters for letter in query)

    assert sorted(best_first(query, names)) == sorted(filter(holds, names))


def test_the_picker_puts_a_files_own_name_first():
    names = ["src/c/a/r/t.py", "cart/main.py", "src/contract.py", "tests/test_cart.py", "src/deep/cart.py"]
    assert best_first("cart", names) == [names[4], names[3], names[1], names[0]]


def test_a_diff_hides_no_line_and_marks_the_words_that_differ():
    diff = "diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -1,2 +1,2 @@\n"
    diff += "--- x = get_all()\r\n+++ x = get_one()\r\n same\n"
    diff += "diff --git a/b b/c\nrename from b\nrename to c\n"
    lines = [part if isinstance(part, Content) else part[0] + part[1] for part in diff_paragraphs(diff)]
    assert [line.plain for line in lines] == [
        *("a", "@@ -1,2 +1,2 @@", "- -- x = get_all()", "+ ++ x = get_one()", "  same"),
        *("", "c", "rename from b", "rename to c"),
    ]
    assert [lines[3].plain[span.start : span.end] for span in lines[3].spans][-1] == "++ x = get_one"
