import os

import pytest

from lspdeck.model.errors import Failed
from lspdeck.workspace.git import differing, head, read
from tests.support.files import commit_all, git, write


def differences(workspace, commit=None):
    found = differing(str(workspace), commit or head(str(workspace)))
    return {os.path.relpath(path, workspace) for path in found}


def earlier(workspace, *names):
    paths = [f"{workspace}/{name}" for name in names]
    return list(read(str(workspace), head(str(workspace)), paths).values())


def test_there_is_no_head_without_a_commit(root):
    assert head(str(root)) is None
    git(root, "init", "--quiet")
    assert head(str(root)) is None
    commit_all(root)
    assert head(str(root)) == git(root, "rev-parse", "HEAD").strip()


def test_every_kind_of_difference_from_an_older_commit(root):
    names = ["same", "touched", "edited", "staged", "committed", "deleted", "moved"]
    commit_all(write(root, {".gitignore": "*.log", **{name: name for name in names}}))
    first = head(str(root))
    commit_all(write(root, {"committed": "2"}))
    write(root, {"edited": "2", "staged": "2", "new/é x.py": "", "noise.log": ""})
    git(root, "add", "staged")
    git(root, "mv", "moved", "arrived")
    os.unlink(root / "deleted")
    os.utime(root / "touched", (1, 1))
    index = (root / ".git/index").read_bytes()
    assert differences(root, first) == {*names[2:], "arrived", "new/é x.py"}
    assert (root / ".git/index").read_bytes() == index


def test_reading_gives_exact_bytes_or_none(root):
    commit_all(write(root, {"a b": b"\n\xff\r\n", "empty": "", "folder/c": "c"}))
    found = earlier(root, "a b", "x blob 3", "empty", "folder", "folder/c", "line\nbreak")
    assert found == [b"\n\xff\r\n", None, b"", None, b"c", None]


def test_a_subfolder_of_a_worktree(root):
    commit_all(write(root, {"a.py": "top", "sub/a.py": "sub"}))
    tree = root.parent / "tree"
    git(root, "worktree", "add", "--quiet", str(tree))
    write(tree, {"a.py": "2", "sub/a.py": "2", "sub/b.py": ""})
    git(tree, "add", "a.py", "sub/b.py")
    assert differences(tree / "sub") == {"a.py", "b.py"}
    assert earlier(tree / "sub", "a.py") == [b"sub"]


def test_a_submodule_is_compared_with_the_commit_recorded_for_it(root):
    commit_all(write(root / "libs/one", {"a.py": "old", "b.py": ""}))
    commit_all(write(root, {".gitmodules": '[submodule "one"]\npath = libs/one\n'}))
    commit_all(write(root / "libs/one", {"a.py": "new"}))
    assert differences(root) == {"libs/one/a.py"}
    assert earlier(root, "libs/one/a.py") == [b"old"]


def test_nothing_that_the_checkout_names_is_run(root, monkeypatch):
    program, trace = root / "bin/git", root.parent / "ran"
    commit_all(
        write(root, {"bin/git": f"#!/bin/sh\n: > {trace}\n", ".gitattributes": "* filter=x", "a": "1"})
    )
    program.chmod(0o755)
    for key in ("core.fsmonitor", "filter.x.clean", "filter.x.smudge", "diff.external"):
        git(root, "config", key, str(program))
    git(root, "config", "filter.x.required", "true")
    write(root, {"a": "2"})
    with monkeypatch.context() as patch:
        patch.setenv("PATH", f"{root}/bin:bin:{os.environ['PATH']}")
        assert differences(root) == {"a", "bin/git"}
        assert earlier(root, "a") == [b"1"]
    assert not trace.exists()
    git(root, "status")
    assert trace.exists()


def test_a_partial_clone_fetches_nothing(root):
    origin = write(root.parent / "origin", {"a": "1"})
    commit_all(origin)
    git(origin, "config", "uploadpack.allowFilter", "true")
    git(root, "clone", "--quiet", "--no-checkout", "--filter=blob:none", origin.as_uri(), ".")
    packs = set(root.glob(".git/objects/pack/*"))
    try:
        assert earlier(root, "a") == [None]
    except Failed as error:  # Which of the two happens depends on git's version.
        assert "cat-file" in str(error)
    assert set(root.glob(".git/objects/pack/*")) == packs


def test_an_unknown_commit_is_an_error(root):
    commit_all(root)
    with pytest.raises(Failed, match="diff-index"):
        differing(str(root), "0" * 40)
