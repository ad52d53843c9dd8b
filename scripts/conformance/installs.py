"""Real installs into a scratch home, one recipe at a time."""

import subprocess
from dataclasses import replace
from pathlib import Path

from lspdeck.config.settings import SettingsSource
from lspdeck.install.managed import install
from lspdeck.install.recipes import find_installer, plan_steps
from lspdeck.model.errors import Unavailable
from lspdeck.model.server import Recipe, ServerSpec
from lspdeck.model.status import InstallCheck
from lspdeck.routing.facts import Facts


class Installer:
    def __init__(self, home: Path, environment: dict[str, str], kinds: list[str]) -> None:
        self.home = home
        self._environment = environment
        self._kinds = kinds

    async def install(self, spec: ServerSpec) -> dict[str, InstallCheck]:
        """By the kind of each recipe that could be tried. The best recipe goes last, so its server stays."""
        workspace = self.home / "empty"
        workspace.mkdir(parents=True, exist_ok=True)
        facts = Facts(str(workspace), SettingsSource(str(workspace)).current(), self._environment)
        checks = {}
        for recipe in reversed(spec.install):
            if recipe.via in self._kinds:
                try:
                    checks[recipe.via] = await install(
                        facts, replace(spec, install=(recipe,)), lambda _: None
                    )
                except Unavailable as error:
                    print(f"{spec.id}: skipped the {recipe.via} recipe: {error}")
        return dict(reversed(checks.items()))

    def add(self, recipe: Recipe, folder: Path) -> str:
        """Install what a sample needs beside its server, and return the folder of its programs."""
        steps = plan_steps(recipe, find_installer(recipe, None) or recipe.via, str(folder))
        for command in steps.commands:
            subprocess.run(command, cwd=self.home, env=self._environment, check=True, capture_output=True)
        return steps.programs
