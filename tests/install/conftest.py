import os

import pytest

from lspdeck.config.settings import SettingsSource
from lspdeck.routing.facts import Facts
from tests.support.files import write


class Machine:
    """A workspace, the user's settings, and a folder of programs at the front of PATH."""

    def __init__(self, root, programs):
        self.root = root
        self.programs = programs

    def script(self, name, body):
        write(self.programs, {name: f"#!/bin/sh\n{body}\n"})
        (self.programs / name).chmod(0o755)

    def facts(self, environment=os.environ):
        return Facts(str(self.root), SettingsSource(str(self.root)).current(), environment)

    def spec(self, name):
        return self.facts().settings.server(name)


@pytest.fixture
def machine(root, tmp_path, monkeypatch):
    programs = tmp_path / "programs"
    programs.mkdir()
    monkeypatch.setenv("PATH", f"{programs}{os.pathsep}{os.environ['PATH']}")
    return Machine(root, programs)
