import os
import shutil
import tempfile

import pytest
from hypothesis import settings

from tests.support.servers import TEST_PATH

pytest_plugins = ["tests.support.command", "tests.support.deck", "tests.support.shop"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """An empty home folder and a known PATH, so that no test sees or changes the user's own set-up."""
    folder = tmp_path_factory.mktemp("home")
    runtime = tempfile.mkdtemp(prefix="deck-")
    # Go compiles its standard library into this cache, which is too slow to repeat for each test.
    monkeypatch.setenv("GOCACHE", os.path.join(tempfile.gettempdir(), f"lspdeck-go-cache-{os.getuid()}"))
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("XDG_RUNTIME_DIR", runtime)
    monkeypatch.setenv("PATH", TEST_PATH)
    for kind in ("CONFIG", "DATA", "STATE", "CACHE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(folder / kind.lower()))
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX", "NO_COLOR", "FORCE_COLOR", "CLAUDE_PROJECT_DIR"):
        monkeypatch.delenv(name, raising=False)
    yield folder
    shutil.rmtree(runtime, ignore_errors=True)


@pytest.fixture
def root(tmp_path):
    """An empty workspace."""
    folder = tmp_path.resolve() / "project"
    folder.mkdir()
    return folder


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("LSPDECK_TEST_NO_SKIPS"):
        report.outcome = "failed"
        report.longrepr = f"A skip is a failure in CI: {report.longrepr}"
    return report
