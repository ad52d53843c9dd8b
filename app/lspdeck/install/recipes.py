"""What each package manager is told, and how the program that it installs is run."""

import os
import shlex
import shutil
import sys
from dataclasses import dataclass, field

from lspdeck.model.server import Recipe

# By `via`: the programs that can follow such a recipe, best first, and what a person installs to get one.
_INSTALLERS = {
    "npm": (("npm",), "npm (Node.js)"),
    "pip": ((sys.executable,), "Python"),
    "go": (("go",), "go"),
    "cargo": (("cargo",), "cargo (Rust)"),
    "gem": (("gem",), "gem (Ruby)"),
    "conda": (("micromamba", "mamba", "conda"), "micromamba or conda"),
}


@dataclass(frozen=True, slots=True)
class Steps:
    """The commands that put a recipe's packages into one folder."""

    commands: list[list[str]]
    programs: str
    """The folder where the programs appear."""
    env: dict[str, str] = field(default_factory=dict)
    preamble: tuple[str, ...] = ()
    """Shell lines without which the programs do not run."""


def find_installer(recipe: Recipe, search_path: str | None) -> str | None:
    found = (shutil.which(program, path=search_path) for program in _INSTALLERS[recipe.via][0])
    return next(filter(None, found), None)


def toolchain_name(recipe: Recipe) -> str:
    return _INSTALLERS[recipe.via][1]


def plan_steps(recipe: Recipe, installer: str, folder: str) -> Steps:
    packages = recipe.packages
    programs = os.path.join(folder, "bin")
    quoted = shlex.quote(folder)
    match recipe.via:
        case "npm":
            # At its usual log level npm is silent until it has finished.
            options = ["--prefix", folder, "--no-audit", "--no-fund", "--loglevel", "http"]
            programs = os.path.join(folder, "node_modules", ".bin")
            return Steps([[installer, "install", *options, *packages]], programs)
        case "pip":
            pip = [os.path.join(programs, "python"), "-m", "pip", "install", "--no-input", *packages]
            return Steps([[installer, "-m", "venv", folder], pip], programs)
        case "go":
            commands = [[installer, "install", "-v", package] for package in packages]
            return Steps(commands, programs, env={"GOBIN": programs})
        case "cargo":
            return Steps([[installer, "install", "--locked", "--root", folder, *packages]], programs)
        case "gem":
            options = ["--no-document", "--install-dir", folder, "--bindir", programs]
            # The empty last entry keeps Ruby's own gem folders, which hold the project's gems.
            preamble = (f'export GEM_PATH={quoted}:"$GEM_PATH"',)
            return Steps([[installer, "install", *options, *packages]], programs, preamble=preamble)
        case _:
            options = ["--yes", "--prefix", folder, "--override-channels", "--channel", "conda-forge"]
            activation = (
                # Last on PATH, so that the server still sees the user's own Python or Go first.
                f'export CONDA_PREFIX={quoted} PATH="$PATH":{shlex.quote(programs)}',
                'for hook in "$CONDA_PREFIX"/etc/conda/activate.d/*.sh; do',
                '    [ -f "$hook" ] && . "$hook" >&2',
                "done",
            )
            return Steps([[installer, "create", *options, *packages]], programs, preamble=activation)


def expose(steps: Steps, program: str, entry: str) -> None:
    """Make `entry` run the installed program, whatever the caller's environment."""
    if not steps.preamble:
        os.symlink(program, entry)
        return
    with open(entry, "x", encoding="utf-8", errors="surrogateescape") as launcher:
        # conda's activation scripts are not always POSIX.
        lines = ("#!/usr/bin/env bash", *steps.preamble, f'exec {shlex.quote(program)} "$@"')
        print(*lines, sep="\n", file=launcher)
    os.chmod(entry, 0o755)
