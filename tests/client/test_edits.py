import pytest
from hypothesis import given
from hypothesis import strategies as st

from lspdeck.client.edits import apply_edits
from lspdeck.client.positions import Positions
from lspdeck.client.server import Server
from lspdeck.client.uris import to_uri
from lspdeck.model.errors import Failed, Invalid, Refused
from lspdeck.model.server import Launch, ServerSpec
from lspdeck.workspace.draft import Draft
from tests.support.files import write

WIDTHS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def server(encoding="utf-16"):
    made = Server(Launch(ServerSpec("scripted"), "/", ()))
    made.positions = Positions(made.spec, encoding)
    return made


def replace(start, end, text, line=0):
    span = {"start": {"line": line, "character": start}, "end": {"line": line, "character": end}}
    return {"range": span, "newText": text}


def result(root, *edits, encoding="utf-16"):
    """The files that the edits, each from a server of its own, would change."""
    draft = Draft(str(root))
    apply_edits(draft, [(server(encoding), edit) for edit in edits])
    files = (change for change in draft.changes() if not change.is_folder)
    return {
        change.path[len(str(root)) + 1 :]: change.after and change.after.data.decode() for change in files
    }


def in_order(root, *steps):
    def spelled_out(step):
        match step:
            case ("edit", name, *edits):
                return {"textDocument": {"uri": to_uri(f"{root}/{name}"), "version": None}, "edits": edits}
            case ("rename", old, new, options):
                uris = {"oldUri": to_uri(f"{root}/{old}"), "newUri": to_uri(f"{root}/{new}")}
                return {"kind": "rename", **uris, "options": options}
            case (kind, name, options):
                return {"kind": kind, "uri": to_uri(f"{root}/{name}"), "options": options}

    return {"documentChanges": [spelled_out(step) for step in steps]}


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("a #%é").resolve()


@given(
    encoding=st.sampled_from(list(WIDTHS)),
    mark=st.sampled_from(["", "\ufeff"]),
    parts=st.tuples(*[st.text("a\té😀\x0c\u2028", max_size=4)] * 3),
)
def test_columns_count_in_the_negotiated_encoding(scratch, encoding, mark, parts):
    (left, old, right), (codec, width) = parts, WIDTHS[encoding]
    write(scratch, {"a.py": f"{mark}{left}{old}{right}\r\n"})
    start, end = (len(text.encode(codec)) // width for text in (left, left + old))
    edit = {"changes": {to_uri(f"{scratch}/a.py"): [replace(start, end, "NEW")]}}
    assert result(scratch, edit, encoding=encoding) == {"a.py": f"{mark}{left}NEW{right}\r\n"}


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([("create", "d/c", None), ("edit", "d/c", replace(0, 0, "new"))], {"d/c": "new"}),
        ([("rename", "a", "c", None), ("edit", "c", replace(0, 1, "x"))], {"a": None, "c": "xbc"}),
        ([("edit", "a", replace(0, 1, "x")), ("rename", "a", "c", None)], {"a": None, "c": "xbc"}),
        ([("edit", "a", replace(0, 0, "12")), ("edit", "a", replace(1, 3, ""))], {"a": "1bc"}),
        ([("edit", "a", replace(0, 0, "x"), replace(0, 0, "x"))], {"a": "xxabc"}),
        ([("edit", "a", replace(0, 1, "x"), replace(0, 1, "x"))], {"a": "xbc"}),
        ([("edit", "a", replace(0, 0, "x")), ("edit", "link", replace(0, 0, "x"))], {"a": "xabc"}),
        ([("edit", "a", replace(0, 99, "x", line=99))], {"a": "abcx"}),
        ([("create", "a", {"ignoreIfExists": True}), ("delete", "c", {"ignoreIfNotExists": True})], {}),
        ([("create", "a", {"overwrite": True, "ignoreIfExists": True})], {"a": ""}),
        ([("rename", "a", "dir/b", {"overwrite": True})], {"a": None, "dir/b": "abc"}),
        ([("delete", "dir", {"recursive": True})], {"dir/b": None}),
    ],
)
def test_steps_are_taken_in_order(root, steps, expected):
    (write(root, {"a": "abc", "dir/b": "b"}) / "link").symlink_to("a")
    assert result(root, in_order(root, *steps)) == expected


def test_what_two_servers_both_say_is_done_once(root):
    write(root, {"a": "old old"})
    one = in_order(root, ("edit", "a", replace(0, 3, "newer")))
    other = in_order(root, ("edit", "a", replace(0, 3, "newer"), replace(4, 7, "newer")))
    assert result(root, one, other) == {"a": "newer newer"}


@pytest.mark.parametrize(
    ("step", "error", "cause"),
    [
        (("edit", "a", replace(0, 2, "x"), replace(1, 3, "y")), Refused, "overlap"),
        (("edit", "../a", replace(0, 0, "x")), Refused, "leave the workspace"),
        (("rename", "a", "../a", None), Refused, "leave the workspace"),
        (("rename", "a", "dir/b", None), Refused, "dir/b already exists"),
        (("create", "a", None), Refused, "a already exists"),
        (("delete", "dir", None), Refused, "not empty"),
        (("edit", "c", replace(0, 0, "x")), Invalid, "no such file: c"),
        (("edit", "a", {"range": None}), Failed, "scripted sent a reply that cannot be read"),
        (("edit", "a", replace(0, 1, None)), Failed, "scripted sent a reply that cannot be read"),
        (("copy", "c", None), Failed, "unknown file operation"),
    ],
)
def test_an_edit_that_cannot_be_made_names_its_cause(root, step, error, cause):
    with pytest.raises(error, match=cause):
        result(write(root, {"a": "abc", "dir/b": "b"}), in_order(root, step))
