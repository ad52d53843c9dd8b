import json

import pytest

from lspdeck.config.settings import SettingsSource
from lspdeck.routing import binaries
from lspdeck.routing.choice import choose
from lspdeck.routing.facts import Facts
from lspdeck.routing.launch import plan_launch
from tests.support.files import write


class Machine:
    """A workspace and a PATH that holds only what a test puts there. Routing never runs these programs."""

    def __init__(self, root):
        self.root = root
        self.bin = root.parent / "bin"
        self.environment = {"PATH": str(self.bin)}

    def files(self, *names):
        write(self.root, dict.fromkeys(names, ""))

    def install(self, *names, into=None):
        for name in names:
            (write(into or self.bin, {name: ""}) / name).chmod(0o755)

    def package(self, prefix, name, version="1.0.0", program=None):
        """A Node package, with its program linked where npm links it."""
        folder = write(prefix / "node_modules" / name, {"package.json": json.dumps({"version": version})})
        if name == "typescript" and version < "7":
            write(folder, {"lib/tsserver.js": ""})
        if program:
            self.install(program, into=folder / "bin")
            (links := prefix / "node_modules/.bin").mkdir(exist_ok=True)
            (links / program).symlink_to(folder / "bin" / program)
            if not prefix.is_relative_to(self.root):
                self.environment["PATH"] += f":{links}"
        return folder

    def facts(self, **state):
        return Facts(str(self.root), SettingsSource(str(self.root)).current(), self.environment, **state)

    def choice(self, name, **state):
        return choose(self.facts(**state), str(self.root / name))

    def route(self, name, **state):
        main = self.choice(name, **state).main
        return main and (main.spec.id, self.facts().shown(main.root))

    def launch(self, name):
        return plan_launch(self.facts(), self.choice(name).main)


@pytest.fixture
def machine(root, monkeypatch):
    monkeypatch.setattr(binaries, "_OWN_FOLDERS", [str(root.parent / "own")])
    return Machine(root)
