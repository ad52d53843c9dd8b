import re
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lspdeck.model.answer import Action, Answer, Diagnostic, FileChange, Location, Span, Symbol, around
from lspdeck.model.inspection import Inspection, Moment, Setting
from lspdeck.model.operations import OPERATIONS
from lspdeck.model.status import Candidate, Failure, Route, ServerRow, Status
from lspdeck.present.answers import render
from lspdeck.present.ink import coloured
from lspdeck.present.safe import one_line, visible

ERROR = Diagnostic("a.py", 4, 5, "error", "Bad\n\xa0\xa0argument", "bad-call")
WARNING = Diagnostic("b.py", 1, 1, "warning", "Odd")
BLOCK = '<diagnostics file="a.py">\nERROR [4:5] Bad; argument (bad-call)\n</diagnostics>'
RENAMED = [FileChange("a.py", "modified"), FileChange("new.py", "renamed", "old.py")]

CASES = [
    ("definition", Answer(locations=[Location("a.py", 3, 9, "    def f():")]), "a.py:3:9 def f():"),
    (
        "references",
        Answer(
            locations=[
                Location("a.py", 3, 5, "def f():"),
                Location("b.py", 7, 1, "f(f)"),
                Location("b.py", 7, 3, "f(f)"),
            ]
        ),
        "a.py\n  3:5 def f():\nb.py\n  7:1,3 f(f)\n3 in 2 files",
    ),
    ("callers", Answer(locations=[Location("a.py", 2, 5, "    f()", "main")]), "a.py:2:5 [main] f()"),
    ("references", Answer(locations=[]), "no references"),
    (
        "references",
        Answer("partial", notes=["indexing", "40%"], locations=[]),
        "partial: indexing\nnote: 40%",
    ),
    ("hover", Answer(text="int\r\nA number\n", notes=["untrusted"]), "int\nA number\nnote: untrusted"),
    (
        "symbols",
        Answer(symbols=[Symbol("A", "class", "a.py", 1, 7, 9), Symbol("x", "field", "a.py", 2, 5, 2, 1)]),
        "1-9 class A\n  2 field x",
    ),
    (
        "hover",
        Answer("invalid", notes=["which?"], symbols=[Symbol("f", "method", "a.py", 2, 9, 3, container="A")]),
        "invalid: which?\na.py\n  2:9 method A.f",
    ),
    ("folding", Answer(ranges=[Span(1, 1, 3, 1, "import a", "imports")]), "1-3 [imports] import a"),
    ("selection", Answer(ranges=[Span(1, 5, 1, 8, "x = abc")]), "1:5-1:8 x = abc"),
    ("diagnostics", Answer(diagnostics=[], checked=1), "no errors or warnings; 1 file checked"),
    (
        "diagnostics",
        Answer("partial", notes=["late"], diagnostics=[], checked=0),
        "partial: late\n0 files checked",
    ),
    (
        "diagnostics",
        Answer(diagnostics=[ERROR, WARNING], checked=3),
        f'{BLOCK}\n<diagnostics file="b.py">\nWARN [1:1] Odd\n</diagnostics>\n'
        "1 error, 1 warning; 3 files checked",
    ),
    ("changed", Answer(diagnostics=[], fixed=0, older=0), "no new problems"),
    ("changed", Answer("failed", notes=["it died"]), "failed: it died"),
    (
        "changed",
        Answer(diagnostics=[ERROR], fixed=2, older=3, omitted=4),
        f"{BLOCK}\n1 error; 4 more not shown; 2 fixed; 3 already there",
    ),
    ("actions", Answer(actions=[Action(1, "Import os", "quickfix")]), "1. Import os (quickfix)"),
    ("rename", Answer(files=RENAMED, diff="-a\n+b\n", applied=False), "-a\n+b"),
    (
        "rename",
        Answer(files=RENAMED, diff="-a\n+b\n", applied=True, report=Answer(diagnostics=[])),
        "modified a.py\nrenamed old.py to new.py\nno new problems",
    ),
    (
        "format",
        Answer(files=RENAMED[:1], applied=True, report=Answer("partial", notes=["late"])),
        "modified a.py\nreport: partial: late",
    ),
    ("stop", Answer(notes=["stopped ty"]), "stopped ty"),
]


@pytest.mark.parametrize(("operation", "answer", "text"), CASES)
def test_text(operation, answer, text):
    assert render(operation, answer) == text
    assert re.sub(r"\x1b\[\d+m", "", render(operation, answer, coloured)) == text


@pytest.mark.parametrize("operation", OPERATIONS)
def test_an_unfinished_answer_never_claims_that_there_is_nothing(operation):
    empty = {"locations": [], "symbols": [], "diagnostics": [], "files": []}
    assert render(operation, Answer("partial", notes=["starting"], **empty)) == "partial: starting"
    assert render(operation, Answer(**empty))


def test_a_minified_line_is_cut_around_the_hit():
    line = "x" * 5000 + "needle" + "y" * 5000
    text = render("definition", Answer(locations=[Location("a.js", 1, 5001, line)]))
    assert re.fullmatch(r"a\.js:1:5001 …x+needley+…", text)
    assert len(text) < 200


def is_harmless(text):
    categories = {unicodedata.category(character) for character in text if character not in "\n\t"}
    return not categories & {"Cc", "Cs", "Zl", "Zp"} and "\u202e" not in text


hostile = st.text(st.characters() | st.sampled_from("\x1b\x07\r\n\x9b\u202e\udcff"), max_size=12)


@given(hostile)
def test_no_field_can_carry_an_escape(text):
    failure = Failure(text, text, stderr=text)
    row = ServerRow(
        text, "failed", text, text, failure=failure, origin=text, notes=[text], facts={text: text}
    )
    answer = Answer(
        notes=[text],
        locations=[Location(text, 1, 1, text, text)] * 2,
        symbols=[Symbol(text, text, text, 1, 1, 1, 0, text, text)],
        text=text,
        ranges=[Span(1, 1, 1, 1, text, text)],
        diagnostics=[Diagnostic(text, 1, 1, "error", text, text)],
        files=[FileChange(text, "renamed", text)],
        diff=text,
        actions=[Action(1, text, text)],
        status=Status(text, [row], settings_error=text, notes=[text]),
        route=Route(text, text, text, [text], [Candidate(text, text)], [text]),
        inspection=Inspection(
            row,
            [text],
            {text: text},
            text,
            [text],
            [Moment(0, text, text)],
            settings=[Setting(text, text, text)],
        ),
    )
    assert is_harmless(render("context", answer))
    assert is_harmless(visible(text))
    assert "\n" not in one_line(text)


def test_ordinary_text_is_left_alone_and_escapes_are_written_out():
    assert visible("\tcafé 👩‍💻 [/red]\n") == "\tcafé 👩‍💻 [/red]\n"
    assert one_line("\x1b[2J\n\udcff") == r"\x1b[2J\n\udcff"


@given(st.integers(0, 30), st.integers(0, 900), st.integers(0, 900))
def test_a_hit_is_in_view_wherever_it_stands_on_a_long_line(indent, before, after):
    line, index = " " * indent + "x" * before + "HIT" + "y" * after, indent + before
    answer = Answer(locations=[Location("a.js", 1, index + 1, around(line, index))])
    assert "HIT" in render("references", answer)


def test_the_lines_of_a_message_do_not_run_together():
    found = Diagnostic("a.rs", 1, 1, "error", "mismatched types\nexpected `i32`.\n  See:\n\nthis")
    assert "mismatched types; expected `i32`. See: this" in render("diagnostics", Answer(diagnostics=[found]))
