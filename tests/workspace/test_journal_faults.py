"""Whichever system call fails or is the last, the workspace ends up as it was or wholly edited."""

import errno
import itertools
import os
import signal
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from lspdeck.model.errors import DeckError
from lspdeck.workspace import journal
from lspdeck.workspace.diff import unified_diff
from lspdeck.workspace.journal import Author
from lspdeck.workspace.records import Edit
from tests.support.files import git, write
from tests.workspace.editing import EVERY_KIND, NAMES, changes_of, faults, make_project, snapshot

names = st.sampled_from(NAMES)
edits = st.lists(
    st.one_of(
        st.tuples(st.just("substitute"), names, st.sampled_from(["one", "two\nthree", "\n"])),
        st.tuples(st.just("write"), names, st.text("ab\r\n\x1bé", max_size=6)),
        st.tuples(st.just("move"), names, names),
        st.tuples(st.just("delete"), names, st.none()),
    ),
    min_size=1,
    max_size=5,
)


class Crash(BaseException):
    pass


def disk_is_full():
    raise OSError(errno.ENOSPC, "No space left on device")


def crash():
    raise Crash


@contextmanager
def project():
    # Flushing changes nothing that a test can see, and would take most of its time.
    with tempfile.TemporaryDirectory() as folder, mock.patch.object(os, "fsync", lambda _: None):
        yield make_project(Path(folder).resolve() / "project")


def undo(root):
    journal.commit(str(root), journal.plan_undo(str(root), "me"), Author("me"))


@pytest.mark.parametrize(("strike", "lasting"), [(disk_is_full, False), (disk_is_full, True), (crash, True)])
@settings(max_examples=15)
@given(steps=edits)
@example(steps=EVERY_KIND)
def test_a_fault_at_any_step_loses_nothing(strike, lasting, steps):
    with project() as root:
        before, edit = snapshot(root), Edit("test", changes_of(root, steps))
        journal.commit(str(root), edit, Author("me"))
        after = snapshot(root)
        undo(root)
        for at in itertools.count(1):
            assert snapshot(root) == before
            with faults(at, strike, lasting) as struck, suppress(DeckError, Crash):
                journal.commit(str(root), edit, Author("me", str(at)))
            if lasting:
                journal.recover(str(root))
            if journal.already_made(str(root), str(at)):
                assert snapshot(root) == after
                undo(root)
            if not struck:
                break
        assert snapshot(root) == before and at > 3


def test_recovery_survives_its_own_crash_at_any_step():
    with project() as root:
        before, edit = snapshot(root), Edit("test", changes_of(root, EVERY_KIND))
        for at in itertools.count(1):
            with mock.patch.object(os, "rename", side_effect=Crash), pytest.raises(Crash):
                journal.commit(str(root), edit, Author("me"))
            assert snapshot(root) != before
            with faults(at, crash, lasting=True) as struck, suppress(Crash):
                journal.recover(str(root))
            journal.recover(str(root))
            assert snapshot(root) == before
            if not struck:
                break


KILLED_WRITER = """
import os, signal, sys
from lspdeck.workspace import journal, records
from tests.workspace.editing import EVERY_KIND, changes_of, faults

edit = records.Edit("the rename", changes_of(sys.argv[1], EVERY_KIND))
for line in sys.stdin:
    if os.fork() == 0:
        with faults(int(line), lambda: os.kill(os.getpid(), signal.SIGKILL)):
            journal.commit(sys.argv[1], edit, journal.Author("me"))
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
"""


def test_a_real_kill_at_every_step(root):
    before, half_done = snapshot(make_project(root)), 0
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [sys.executable, "-c", KILLED_WRITER, root], cwd=Path(__file__).parents[2], **pipes
    ) as run:
        for at in itertools.count(1):
            print(at, file=run.stdin, flush=True)
            if int(run.stdout.readline()) != -signal.SIGKILL:
                break
            damaged = snapshot(root) != before
            notes = journal.recover(str(root))
            assert snapshot(root) == before
            assert not damaged or notes == ["an interrupted edit has been taken back: the rename"]
            half_done += damaged
    assert half_done > 20 and (root / "lib/latin.py").exists()


def test_recovery_keeps_both_versions_of_a_file_changed_since(root):
    before = snapshot(make_project(root))
    with mock.patch.object(os, "rename", side_effect=Crash), pytest.raises(Crash):
        journal.commit(str(root), Edit("test", changes_of(root, EVERY_KIND)), Author("me"))
    write(root, {"a.py": "later work"})
    _, note = journal.recover(str(root))
    assert snapshot(root) == {**before, "a.py": (before["a.py"][0], b"later work")}
    assert Path(note.removesuffix(")").rpartition(" is in ")[2]).read_bytes() == before["a.py"][1]


@given(steps=edits, below=st.booleans())
@example(steps=EVERY_KIND, below=True)
def test_git_apply_makes_the_same_files_from_the_diff(steps, below):
    def files():
        found = snapshot(root).items()
        return {
            name: (mode & 0o100, data)
            for name, (mode, data) in found
            if data is not None and ".git" not in name
        }

    with project() as root:
        git(root.parent if below else root, "init", "--quiet", "--template=")
        changes = changes_of(root, steps)
        diff = unified_diff(changes, str(root))
        journal.commit(str(root), Edit("test", changes), Author("me"))
        expected = files()
        undo(root)
        assert "\x1b" not in diff
        if diff:
            git(root, "apply", write(root.parent, {"edit.patch": diff}) / "edit.patch")
        assert files() == expected
