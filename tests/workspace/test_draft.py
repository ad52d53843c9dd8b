import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lspdeck.model.errors import Invalid, Refused
from lspdeck.workspace import draft as drafts
from lspdeck.workspace.draft import Draft
from lspdeck.workspace.splice import Replacement, splice
from lspdeck.workspace.text import Source
from tests.support.files import write

MARK = b"\xef\xbb\xbf"
words = st.text("a\té😀\x0c\u2028", max_size=3)


def spliced(data, *replacements):
    return splice(Source("/a.py", data), [Replacement(*parts) for parts in replacements], "a.py")


@given(
    mark=st.sampled_from([b"", MARK]),
    rows=st.lists(st.tuples(words, words, words, st.sampled_from(["\n", "\r\n", "\r"]), st.booleans())),
    last=words,
    order=st.randoms(),
)
def test_only_the_replaced_ranges_change(mark, rows, last, order):
    old, new, replacements = mark, mark, []
    for line, (left, middle, other, ending, is_latin) in enumerate(rows):
        if is_latin:
            old, new = (data + b"caf\xe9\xe2\x82" + ending.encode() for data in (old, new))
        else:
            old, new = old + f"{left}{middle};{ending}".encode(), new + f"{left}{other};{ending}".encode()
            replacements.append(((line, len(left)), (line, len(left + middle)), other))
    order.shuffle(replacements)
    assert spliced(old + last.encode(), *replacements) == new + last.encode()


@pytest.mark.parametrize(
    ("old", "replacement", "new"),
    [
        (b"a\r\nb", ((0, 1), (0, 1), "\nx"), b"a\r\nx\r\nb"),
        (b"a\r\nb", ((1, 1), (1, 1), "\nx"), b"a\r\nb\r\nx"),
        (b"a\nb\n", ((0, 0), (0, 0), "x\r\n"), b"x\na\nb\n"),
        (b"a\r\nb \nc\r\n", ((0, 0), (3, 0), "x\na\nb\nc\n"), b"x\r\na\r\nb\nc\r\n"),
        (MARK + b"a", ((0, 0), (0, 1), "\ufeffb"), MARK + b"b"),
        (b"", ((0, 0), (0, 0), "a\r\nb\n"), b"a\r\nb\n"),
    ],
)
def test_new_lines_follow_the_file(old, replacement, new):
    assert spliced(old, replacement) == new


def test_insertions_at_one_place_keep_their_order():
    assert spliced(b"x", ((0, 0), (0, 0), "b"), ((0, 0), (0, 0), "a"), ((0, 0), (0, 1), "y")) == b"bay"


@pytest.mark.parametrize(
    ("old", "replacements", "cause"),
    [
        (b"abcd", [((0, 0), (0, 3), ""), ((0, 2), (0, 4), "")], "edits to a.py overlap"),
        (b"abcd", [((0, 3), (0, 1), "")], "edits to a.py overlap"),
        (b"x\n\xe9 = y", [((1, 4), (1, 5), "z")], "a.py has bytes that are not UTF-8"),
        (b"x", [((0, 0), (0, 1), "\ud83d")], "not UTF-8"),
    ],
)
def test_what_cannot_be_done_exactly_is_refused(old, replacements, cause):
    with pytest.raises(Refused, match=cause):
        spliced(old, *replacements)


@pytest.fixture
def draft(root):
    write(root.parent, {"outside/secret.py": "x"})
    write(root, {"a.py": MARK + b"one\r\ntwo\r\none", "dir/b.py": "b", "wide.py": "x".encode("utf-16")})
    (root / "out").symlink_to("../outside")
    (root / "out.py").symlink_to("../outside/secret.py")
    (root / "dangling.py").symlink_to("../outside/new.py")
    os.mkfifo(root / "pipe")
    return Draft(str(root))


@pytest.mark.parametrize(
    ("name", "error", "cause"),
    [
        ("../outside/new.py", Refused, "leave the workspace"),
        ("out/new.py", Refused, "through a symbolic link"),
        ("out.py", Refused, "through a symbolic link"),
        ("dangling.py", Refused, "through a symbolic link"),
        (".GIT/hooks/pre-commit", Refused, "belongs to git"),
        ("a.py/below.py", Refused, "a.py is not a folder"),
        ("wide.py", Refused, "UTF-16"),
        ("x" * 300, Refused, "name too long"),
        ("dir", Invalid, "is a folder"),
        ("pipe", Invalid, "not a regular file"),
    ],
)
@pytest.mark.parametrize("text", ["x", "x\r\n"])
def test_places_that_cannot_be_written(root, draft, name, error, cause, text):
    with pytest.raises(error, match=cause):
        draft.write(f"{root}/{name}", text)


def test_a_move_neither_overwrites_nor_leaves_nor_swallows_itself(root, draft):
    for new, cause in {
        "a.py": "already exists",
        "out/dir": "leave the workspace",
        "dir/in": "cannot move",
    }.items():
        with pytest.raises((Refused, Invalid), match=cause):
            draft.move(f"{root}/dir", f"{root}/{new}")


def test_later_steps_see_earlier_ones(root, draft):
    draft.write(f"{root}/dir/c.py", "c")
    draft.move(f"{root}/dir", f"{root}/lib")
    draft.substitute(f"{root}/lib/b.py", "b", "B", everywhere=False)
    assert [draft.source(f"{root}/lib/{name}").data for name in ("b.py", "c.py")] == [b"B", b"c"]
    assert not draft.exists(f"{root}/dir/b.py") and (root / "dir/b.py").exists()
    with pytest.raises(Refused, match="not empty"):
        draft.delete(f"{root}/lib", recursive=False)


def test_writing_keeps_the_files_form_unless_the_text_brings_its_own(root, draft):
    draft.write(f"{root}/a.py", "x\ny\n")
    assert draft.source(f"{root}/a.py").data == MARK + b"x\r\ny\r\n"
    draft.write(f"{root}/a.py", "x\ny\r\n")
    assert draft.source(f"{root}/a.py").data == MARK + b"x\ny\r\n"


def test_substituting_needs_one_match_or_leave_to_take_all(root, draft):
    path = f"{root}/a.py"
    for old, cause in {"": "empty", "three": "not in a.py", "one": "occurs 2 times"}.items():
        with pytest.raises(Invalid, match=cause):
            draft.substitute(path, old, "x", everywhere=False)
    draft.substitute(path, "two\none", "2\none", everywhere=False)
    draft.substitute(path, "one", "1", everywhere=True)
    assert draft.source(path).data == MARK + b"1\r\n2\r\n1"


def test_an_edit_past_the_limit_is_refused(root, draft, monkeypatch):
    monkeypatch.setattr(drafts, "EDIT_BYTES", 5)
    with pytest.raises(Refused, match="touches more than"):
        draft.source(f"{root}/a.py")
