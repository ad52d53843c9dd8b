"""Giving Python and Go servers the project's own environment, and keeping them off the network."""

import os
import sys

from lspdeck.model.nested import lookup
from lspdeck.routing.binaries import on_path, passed_over_note
from lspdeck.routing.facts import Facts
from lspdeck.routing.plan import Plan
from lspdeck.routing.project import names_in, nearest_virtualenv


def python(facts: Facts, plan: Plan) -> None:
    """The nearest virtualenv, else the caller's active one, else the interpreter on PATH."""
    if plan.spec.diagnostics_only:
        return
    own = nearest_virtualenv(facts, plan.root)
    active = plan.env.get("VIRTUAL_ENV") or plan.env.get("CONDA_PREFIX")
    if own and not facts.settings.trusted:
        plan.notes.append(passed_over_note(facts, own))
        # ty reads this one without running it, so packages installed there still matter.
        plan.package_folders += _site_packages(facts, own)
        own = None
    virtualenv = own or (active if active and not facts.is_off_limits(active) else None)
    if virtualenv:
        interpreter = f"{virtualenv}/bin/python"
        plan.package_folders += _site_packages(facts, virtualenv)
    else:
        # Left without an interpreter, basedpyright runs the one in the project's .venv.
        interpreter = on_path(facts, "python3") or on_path(facts, "python") or sys.executable
    if own:
        # ty takes its environment from this variable; the others each read their own section.
        plan.env["VIRTUAL_ENV"] = own
    if os.path.basename(plan.binary) == "ty" and not facts.settings.trusted:
        # ty can be set up to ask uv for the environment, and uv builds the project.
        plan.init_options["untrustedWorkspace"] = True
    plan.settings = {
        "python": {"pythonPath": interpreter},
        "pylsp": {"plugins": {"jedi": {"environment": interpreter}}},
    }
    if not facts.settings.trusted:
        # Where these are installed, they run the project's mypy plugins and its .ropeproject/config.py.
        plan.guards["pylsp"] = {
            "plugins": {name: {"enabled": False} for name in ("pylsp_mypy", "pylsp_rope")}
        }
    configured = lookup(plan.spec.settings, "python.pythonPath")
    plan.facts["interpreter"] = facts.shown(str(configured or interpreter))


def go(facts: Facts, plan: Plan) -> None:
    # Pushed analyzer findings come a second late; pulled ones come at once.
    plan.init_options["pullDiagnostics"] = True
    # Modules that match GOPRIVATE are fetched directly whatever GOPROXY says, unless GONOPROXY overrules it.
    plan.env |= {"GOPROXY": "off", "GONOPROXY": "none"}
    if not facts.settings.trusted:
        plan.env["GOTOOLCHAIN"] = "local"


def _site_packages(facts: Facts, virtualenv: str) -> list[str]:
    versions = sorted(names_in(facts, f"{virtualenv}/lib"))
    folders = (f"{virtualenv}/lib/{name}/site-packages" for name in versions if name.startswith("py"))
    return [folder for folder in folders if os.path.isdir(folder)]
