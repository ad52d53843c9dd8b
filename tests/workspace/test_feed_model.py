"""Random work on a real folder, after which the feed must tell exactly what a full comparison would."""

import os
import shutil
import tempfile
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lspdeck.workspace.feed import Feed
from lspdeck.workspace.ignore import Rules
from lspdeck.workspace.watches import Watcher
from tests.support.files import git, write

paths = st.lists(st.sampled_from("abc"), min_size=1, max_size=3).map("/".join)
steps = st.one_of(
    st.tuples(st.sampled_from(["write", "write", "save"]), paths, st.sampled_from("xyz")),
    st.tuples(st.sampled_from(["move", "swap"]), paths, paths),
    st.tuples(st.sampled_from(["remove", "folder"]), paths, st.none()),
)


def perform(root, step, name, other):
    path, spare = root / name, root / "spare"
    with suppress(OSError):
        if step == "write":
            write(root, {name: other})
        elif step == "save":
            spare.write_text(other)
            os.replace(spare, path)
        elif step == "move":
            os.rename(path, root / other)
        elif step == "swap":
            os.rename(path, spare)
            os.rename(root / other, path)
            os.rename(spare, root / other)
        elif step == "remove":
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        else:
            path.mkdir(parents=True)


def contents(root):
    return {str(path): path.read_text() for path in root.rglob("*") if path.is_file()}


def few_watches(watcher, folder, on_news, watch=Watcher.watch):
    return watch(watcher, folder, on_news) if len(watcher._watches) < 3 else None


def lossy_queue(watcher):
    return not (watcher._inotify and watcher._inotify.read(timeout=0))


BACKENDS = {
    "watching": {"open": Watcher.open},
    "rescanning": {"open": lambda watcher: None},
    "short of watches": {"watch": few_watches},
    "overflowing": {"dispatch": lossy_queue},
}


@pytest.mark.parametrize("backend", BACKENDS)
@given(rounds=st.lists(st.lists(steps, min_size=1, max_size=8), min_size=2, max_size=8))
def test_every_change_is_reported_as_what_it_is(backend, rounds):
    with tempfile.TemporaryDirectory() as folder, mock.patch.multiple(Watcher, **BACKENDS[backend]):
        root = write(Path(folder).resolve(), {"a/a/a": "x", "a/b": "x", "b/a/a": "y", "b/b": "y"})
        feed, before = Feed(str(root)), contents(root)
        feed.start()
        try:
            for round_ in rounds:
                for step in round_:
                    perform(root, *step)
                after, changes = contents(root), feed.drain().changes
                reported = lambda kind: {path for path in changes if changes[path] == kind}  # noqa: B023, E731
                kept = before.keys() & after.keys()
                assert reported("created") == after.keys() - kept
                assert reported("deleted") == before.keys() - kept
                assert {path for path in kept if before[path] != after[path]} <= reported("modified") <= kept
                assert feed.files() == sorted(after)
                assert not feed.drain()
                before = after
        finally:
            feed.close()


segments = st.sampled_from(["a", "b", "*", "**", "*.x", "[ab]", "?", "a.x", "a*"])
patterns = st.tuples(
    st.sampled_from(["", "", "!", "/", "!/", "#"]),
    st.lists(segments, min_size=1, max_size=3).map("/".join),
    st.sampled_from(["", "", "/", " "]),
).map("".join)
ignore_files = st.lists(patterns, max_size=4).map("\n".join)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    root = tmp_path_factory.mktemp("repository").resolve()
    git(root, "init", "--quiet")
    folders = ["", "a/", "b/", "a/a/", "a/b/", "b/a/", "a/b/a/"]
    return write(root, {folder + name: "" for folder in folders for name in ("a.x", "b.x", "c")})


@settings(max_examples=300)
@given(top=ignore_files, nested=ignore_files)
def test_the_files_are_those_that_git_does_not_ignore(repository, top, nested):
    write(repository, {".gitignore": top, "a/.gitignore": nested})
    feed = Feed(str(repository))
    with mock.patch.object(Watcher, "open"):
        feed.start()
    expected = git(repository, "ls-files", "--others", "--exclude-standard").split()
    assert feed.files() == sorted(f"{repository}/{name}" for name in expected)
    everything = [str(path) for path in repository.rglob("*") if path.is_file()]
    assert sorted(path for path in everything if not feed.is_ignored(path)) == feed.files()


@given(st.text("ab*?", min_size=1, max_size=8), st.text("ab", min_size=1, max_size=8))
def test_stars_match_as_in_a_shell(pattern, name):
    with tempfile.TemporaryDirectory() as folder:
        rules = Rules().adding(str(write(folder, {".gitignore": pattern})))
    assert rules.ignores(f"{folder}/{name}") == fnmatchcase(name, pattern)


def test_a_pattern_of_many_stars_does_not_hang(root):
    rules = Rules().adding(str(write(root, {".gitignore": "*a" * 40 + "*[bc]"})))
    assert not rules.ignores(f"{root}/{'a' * 200}")
    assert rules.ignores(f"{root}/{'a' * 200}c")
