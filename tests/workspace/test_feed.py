import os
import select
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from lspdeck.model import limits
from lspdeck.workspace import tree
from lspdeck.workspace.feed import Feed
from lspdeck.workspace.watches import Watcher
from tests.support.files import commit_all, git, write

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="inotify is Linux's")


@pytest.fixture(params=["watching", "rescanning"])
def backend(request, monkeypatch):
    if request.param == "rescanning":
        monkeypatch.setattr(Watcher, "open", lambda self: None)


@pytest.fixture
def start(root):
    feeds = []

    def start(files=(), workspace=root):
        write(workspace, dict(files))
        feeds.append(Feed(str(workspace)))
        feeds[-1].start()
        return feeds[-1]

    yield start
    for feed in feeds:
        feed.close()


@pytest.fixture
def news(root):
    return lambda feed: {os.path.relpath(path, root): kind for path, kind in feed.drain().changes.items()}


@pytest.fixture
def listed(root):
    return lambda feed: [os.path.relpath(path, root) for path in feed.files()]


def watch_count(feed):
    with open(f"/proc/self/fdinfo/{feed.fileno()}") as info:
        return info.read().count("inotify wd:")


@pytest.mark.usefixtures("backend")
class TestChanges:
    def test_an_atomic_save_is_one_modification(self, root, start, news):
        feed = start({"a.py": "1"})
        write(root, {"a.py.tmp": "2"})
        os.replace(root / "a.py.tmp", root / "a.py")
        assert news(feed) == {"a.py": "modified"}
        assert news(feed) == {}

    def test_a_moved_folder_is_each_of_its_files_and_stays_followed(self, root, start, news):
        feed = start({"old/deep/a.py": "1"})
        os.rename(root / "old", root / "new")
        assert news(feed) == {"old/deep/a.py": "deleted", "new/deep/a.py": "created"}
        write(root, {"new/deep/a.py": "2"})
        assert news(feed) == {"new/deep/a.py": "modified"}

    def test_same_size_writes_within_one_clock_tick(self, root, start, news, monkeypatch):
        real_status, tick = tree._status, 1_700_000_000_000_000_000

        def with_stopped_clock(path, follow=True):
            found = real_status(path, follow)
            kept = found and {name: getattr(found, name) for name in ("st_mode", "st_ino", "st_size")}
            return kept and SimpleNamespace(**kept, st_mtime_ns=tick, st_ctime_ns=tick)

        monkeypatch.setattr(tree, "_status", with_stopped_clock)
        monkeypatch.setattr(tree, "time", SimpleNamespace(time_ns=lambda: tick))
        feed = start({"a.py": "0"})
        for digit in "123":
            write(root, {"a.py": digit})
            assert news(feed) == {"a.py": "modified"}
            assert news(feed) == {}

    def test_a_branch_switch(self, root, start, news):
        commit_all(write(root, {"same.py": "", "both.py": "1", "old/a.py": "a"}))
        git(root, "switch", "--quiet", "--create", "other")
        shutil.rmtree(root / "old")
        commit_all(write(root, {"both.py": "2", "new/b.py": "b"}))
        feed = start()
        git(root, "switch", "--quiet", "main")
        assert news(feed) == {"both.py": "modified", "old/a.py": "created", "new/b.py": "deleted"}

    def test_a_deleted_workspace_and_its_return(self, root, start, news):
        feed = start({"sub/a.py": ""})
        held = os.open(root, os.O_RDONLY)
        shutil.rmtree(root)
        assert news(feed) == {"sub/a.py": "deleted"}
        write(root, {"b.py": ""})
        assert news(feed) == {"b.py": "created"}
        os.close(held)

    def test_a_renamed_parent_takes_the_files_away(self, root, start, news):
        feed = start({"a.py": ""}, root / "outer/inner")
        os.rename(root / "outer", root / "moved")
        assert news(feed) == {"outer/inner/a.py": "deleted"}

    def test_loops_fifos_and_odd_names(self, root, start, news, listed):
        os.mkfifo(root / "pipe.py")
        os.mkfifo(root / ".gitignore")
        (root / "self").symlink_to("self")
        (root / "up").symlink_to("..")
        write(root, {"a/x y#%é\n.py": "", "b/b.py": ""})
        (root / "a/to_b").symlink_to("../b")
        (root / "b/to_a").symlink_to("../a")
        feed = start()
        assert listed(feed) == ["a/x y#%é\n.py", "b/b.py"]
        assert news(feed) == {}

    def test_links_report_their_targets_wherever_those_lie(self, root, start, news, listed):
        write(root.parent, {"outside.py": "1", "shared/s.py": "1", "project/real.py": "1"})
        for name, target in {"in.py": "real.py", "out.py": "../outside.py", "shared": "../shared"}.items():
            (root / name).symlink_to(target)
        feed = start()
        assert listed(feed) == ["real.py"]
        write(root.parent, {"outside.py": "2"})
        assert news(feed) == {"out.py": "modified"}
        write(root.parent, {"shared/s.py": "2", "project/real.py": "2"})
        assert news(feed) == dict.fromkeys(["real.py", "in.py", "shared/s.py"], "modified")

    def test_an_unreadable_folder_is_empty_until_it_opens(self, root, start, news, monkeypatch):
        write(root, {"locked/a.py": ""})
        real_scandir = os.scandir

        def scandir(path):  # Permissions do not stop the superuser, who runs the tests in a container.
            if not os.stat(path).st_mode & 0o400:
                raise PermissionError(13, "Permission denied")
            return real_scandir(path)

        (root / "locked").chmod(0)
        with monkeypatch.context() as patch:
            patch.setattr(os, "scandir", scandir)
            feed = start()
            assert feed.files() == []
            (root / "locked").chmod(0o755)
            assert news(feed) == {"locked/a.py": "created"}


@pytest.mark.usefixtures("backend")
class TestWhatCounts:
    def test_generated_sources_are_reported_but_build_output_is_not(self, root, start, news, listed):
        feed = start({".gitignore": "gen/\n/build/\n*.pb.go\n", "src/build/a.go": ""})
        write(root, {"gen/x/a.go": "", "b.pb.go": "", "build/c.go": ""})
        assert news(feed) == {"gen/x/a.go": "created", "b.pb.go": "created"}
        assert listed(feed) == [".gitignore", "src/build/a.go"]
        assert feed.covers(f"{root}/gen/x/a.go") and not feed.covers(f"{root}/build/c.go")
        assert feed.is_ignored(f"{root}/build") and feed.is_ignored(f"{root}/gen/not/yet.go")
        assert not feed.is_ignored(f"{root}/src/not/yet.go") and not feed.is_ignored(str(root))

    def test_a_changed_gitignore_takes_effect(self, root, start, news, listed):
        feed = start({"a/b/c.py": "", "a/d.log": ""})
        write(root, {".gitignore": b"\xef\xbb\xbfb/\r\n*.log\r\n"})
        assert news(feed) == {".gitignore": "created"}
        assert listed(feed) == [".gitignore"]
        os.unlink(root / ".gitignore")
        feed.drain()
        assert listed(feed) == ["a/b/c.py", "a/d.log"]

    def test_a_subfolder_inherits_its_repositorys_rules_unless_they_ignore_it(self, root, start, listed):
        commit_all(write(root, {".gitignore": "*.log\n/scratch\n"}))
        write(root, {".git/info/exclude": "private.py"})
        assert listed(start({"a.log": "", "private.py": "", "a.py": ""}, root / "sub")) == ["sub/a.py"]
        assert listed(start({"a.log": ""}, root / "scratch")) == ["scratch/a.log"]

    def test_a_worktree_or_virtualenv_made_inside_is_left_out(self, root, start, listed):
        commit_all(write(root, {"a.py": ""}))
        feed = start({"env/lib/early.py": "", "cache/CACHEDIR.TAG": "", "cache/b.py": ""})
        git(root, "worktree", "add", "--quiet", "trees/one")
        write(root, {"env/pyvenv.cfg": ""})
        feed.drain()
        assert listed(feed) == ["a.py"]
        assert listed(start(workspace=root / "trees/one")) == ["trees/one/a.py"]

    def test_a_home_folder_is_followed_only_near_its_top(self, root, start, listed, monkeypatch):
        monkeypatch.setenv("HOME", str(root))
        monkeypatch.setattr(tree, "HOME_ENTRIES", 20)
        feed = start({"top.py": "", ".ssh/key": "", **{f"a/b/{n}.py": "" for n in range(50)}})
        assert "top.py" in listed(feed) and len(listed(feed)) == 18
        assert "home folder" in feed.truncated
        assert not feed.covers(f"{root}/.ssh/key") and not feed.covers(f"{root}/a/b/new.py")

    def test_a_huge_ignored_folder_takes_no_room_from_the_project(self, root, start, monkeypatch):
        monkeypatch.setattr(tree, "IGNORED_FOLDER_ENTRIES", 5)
        monkeypatch.setattr(limits, "WORKSPACE_FILES", 10)
        feed = start({".gitignore": "data", "a/b/c.py": "", **{f"data/{n}": "" for n in range(50)}})
        assert feed.truncated is None and feed.covers(f"{root}/a/b/c.py")
        assert sum(feed.covers(f"{root}/data/{n}") for n in range(50)) == 5


@pytest.mark.usefixtures("backend")
class TestPackages:
    def test_node_packages_come_and_go_but_caches_are_not_packages(self, root, start):
        feed, folder = start({"web/a.ts": ""}), root / "web/node_modules"
        write(folder, {".cache/x": ""})
        assert not feed.drain()
        for package in ("left", "@types/one", "@types/two"):
            write(folder, {f"{package}/package.json": "{}"})
            assert feed.drain().packages == {str(folder)}
        write(folder, {".vite/x": "", "left/.cache/x": ""})
        assert not feed.drain()
        shutil.rmtree(folder)
        assert feed.drain().packages == {str(folder)}
        assert not feed.drain()

    def test_a_real_virtualenv_made_later(self, root, start):
        feed = start()
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", root / "env"], check=True)
        assert not feed.drain()
        [folder] = root.glob("env/lib/*/site-packages")
        write(folder, {"six.py": "", "thing/__init__.py": "", "thing-1.dist-info/RECORD": ""})
        assert feed.drain().packages == {str(folder)}
        write(folder, {"__pycache__/six.pyc": "", "thing/__pycache__/x.pyc": ""})
        assert not feed.drain()

    def test_a_folder_outside_that_does_not_exist_yet(self, root, start):
        feed, folder = start(), root.parent / "elsewhere/site-packages"
        feed.watch_packages(str(folder))
        for _ in range(2):
            write(folder, {"thing/__init__.py": ""})
            assert feed.drain().packages == {str(folder)}
            shutil.rmtree(folder.parent)
            assert feed.drain().packages == {str(folder)}


@linux_only
class TestInotify:
    def test_a_quiet_drain_looks_at_nothing_but_the_root(self, root, start, monkeypatch):
        feed, looks = start({f"{n}/a.py": "" for n in range(20)}), []
        real_status = tree._status
        monkeypatch.setattr(
            tree, "_status", lambda path, **how: looks.append(path) or real_status(path, **how)
        )
        assert not feed.drain() and looks == [str(root)]
        assert select.select([feed], [], [], 0)[0] == []
        write(root, {"3/a.py": "x"})
        assert select.select([feed], [], [], 0)[0] == [feed]

    def test_no_watch_is_spent_inside_what_is_not_source(self, root, start):
        outsiders = [".git", "node_modules", "__pycache__", "env", "target"]
        feed = start(
            {".gitignore": "target", "env/pyvenv.cfg": "", **{f"{name}/a/b/c": "" for name in outsiders}}
        )
        assert watch_count(feed) == 3  # The workspace, and the tops of `node_modules` and `env`.
        os.rename(root / "env", root.parent / "env")
        feed.drain()
        assert watch_count(feed) == 2

    def test_a_real_overflow_loses_nothing(self, root, start, news):
        feed = start({"a": "", "b": "", "sub/late.py": "1", "sub/same.py": ""})
        with open("/proc/sys/fs/inotify/max_queued_events") as setting:
            for _ in range(int(setting.read()) // 2 + 1):
                os.utime(root / "a")
                os.utime(root / "b")
        write(root, {"sub/late.py": "2", "node_modules/new/package.json": ""})
        batch = feed.drain()
        assert batch.changes == {f"{root}/{name}": "modified" for name in ("a", "b", "sub/late.py")}
        assert batch.packages == {f"{root}/node_modules"}
