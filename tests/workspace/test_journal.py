import os
import threading

import pytest

from lspdeck.model.errors import Failed, Refused
from lspdeck.workspace import journal, records
from lspdeck.workspace.entries import summarise
from lspdeck.workspace.journal import Author
from lspdeck.workspace.records import Edit, Records
from tests.support.files import write
from tests.workspace.editing import EVERY_KIND, changes_of, make_project, snapshot


def save(root, name, text, caller="me", edit_id=None):
    edit = Edit(f"writing {name}", changes_of(root, [("write", name, text)]))
    journal.commit(str(root), edit, Author(caller, edit_id))


def undo(root, caller):
    journal.commit(str(root), journal.plan_undo(str(root), caller), Author(caller or "dashboard"))


def test_permissions_links_and_odd_bytes_survive(root):
    before = snapshot(make_project(root))
    changes = changes_of(root, EVERY_KIND)
    journal.commit(str(root), Edit("test", changes), Author("me"))
    after = snapshot(root)
    assert after["a.py"][1] == b"\xef\xbb\xbfone\r\nnew\nlines\nthree"
    assert after["run.sh"] == (before["run.sh"][0], b"new\nlines\n") and after["link"] == before["link"]
    assert after["lib/latin.py"] == before["pkg/latin.py"] and after["lib/deep"] == before["pkg/deep"]
    assert "pkg" not in after and "empty" not in after
    assert [(file.change, file.path, file.old_path) for file in summarise(changes, str(root))] == [
        ("modified", "a.py", None),
        ("deleted", "empty", None),
        ("renamed", 'lib/deep/é "q".py', 'pkg/deep/é "q".py'),
        ("renamed", "lib/latin.py", "pkg/latin.py"),
        ("created", "new/er/x.py", None),
        ("modified", "run.sh", None),
    ]


def test_each_caller_undoes_its_own_edits_newest_first(root):
    save(root, "a", "1")
    save(root, "a", "2")
    save(root, "b", "1", caller="other")
    undo(root, "me")
    assert (root / "a").read_text() == "1"
    undo(root, "me")
    assert os.listdir(root) == ["b"]
    with pytest.raises(Refused, match="no edit to undo"):
        undo(root, "me")
    undo(root, None)
    assert os.listdir(root) == []


def test_undo_refuses_wholly_when_one_file_changed_since(root):
    journal.commit(str(root), Edit("the rename", changes_of(make_project(root), EVERY_KIND)), Author("me"))
    edited = snapshot(write(root, {"run.sh": "later work"}))
    with pytest.raises(
        Refused, match=r"cannot undo the rename: run.sh has changed since.*before the edit is in"
    ):
        undo(root, "me")
    assert snapshot(root) == edited


def test_undo_leaves_what_others_put_in_a_folder_that_the_edit_made(root):
    save(root, "new/a", "1")
    undo(write(root, {"new/theirs": ""}), "me")
    assert sorted(snapshot(root)) == ["new", "new/theirs"]


@pytest.mark.parametrize(
    ("meddle", "cause"),
    [
        (lambda root: write(root, {"run.sh": "two\n"}), "run.sh changed while"),
        (lambda root: write(root, {"new/er/x.py": "theirs"}), "x.py changed while"),
        (lambda root: (root / "run.sh").chmod(0o444), "run.sh is read-only"),
        (lambda root: (root / "new").symlink_to(root.parent), "new changed while"),
    ],
)
def test_a_draft_that_the_disk_has_left_behind_is_refused(root, meddle, cause):
    changes = changes_of(make_project(root), EVERY_KIND)
    meddle(root)
    before = snapshot(root.parent)
    with pytest.raises(Refused, match=cause):
        journal.commit(str(root), Edit("test", changes), Author("me"))
    assert snapshot(root.parent) == before


def test_nothing_is_written_without_a_journal(root, home):
    write(home, {"state": "a file where the folder should be"})
    with pytest.raises(Failed, match=r"Not a directory; nothing was changed"):
        save(root, "a", "1")
    assert os.listdir(root) == [] and journal.recover(str(root)) == []


def test_an_edit_is_found_by_its_id_until_it_is_pruned(root, monkeypatch):
    monkeypatch.setattr(records, "KEPT_EDITS", 2)
    for name in "abc":
        save(root, name, "1", edit_id=f"../{name}")
    found = [journal.already_made(str(root), edit_id) for edit_id in ("../a", "../b", "../c", None)]
    assert [edit and edit.title for edit in found] == [None, "writing b", "writing c", None]


def test_an_unreadable_record_is_set_aside(root):
    write(root, {Records(str(root)).pending: "{"})
    [note] = journal.recover(str(root))
    assert "cannot be taken back" in note and journal.recover(str(root)) == []


def test_recovery_leaves_a_running_edit_alone(root, monkeypatch):
    monkeypatch.setattr(records, "_LOCK_SECS", 0)
    finish, notes = Records.finish, []

    def finish_after_another_start(*arguments):
        other = threading.Thread(target=lambda: notes.extend(journal.recover(str(root))))
        other.start()
        other.join()
        finish(*arguments)

    monkeypatch.setattr(Records, "finish", finish_after_another_start)
    save(root, "a", "1")
    assert "still writing" in notes[0] and (root / "a").read_text() == "1"
