"""Laying out a server's sample, and running an engine on it with no other server in the way."""

import json
import os
import shutil
from pathlib import Path

from lspdeck.config import trust
from lspdeck.config.catalog import load_catalog
from lspdeck.engine.local import LocalEngine
from lspdeck.install.managed import is_managed
from lspdeck.model.request import Request
from lspdeck.model.server import Recipe, ServerSpec
from lspdeck.state.folders import managed_prefix
from scripts.conformance.examination import Examination
from scripts.conformance.installs import Installer
from scripts.conformance.results import Trial
from scripts.conformance.sample import Sample


async def try_server(trial: Trial, sample: Sample, installer: Installer, rounds: int) -> None:
    """With the managed install, else the server on PATH. With neither, the trial gets no verdicts."""
    spec = trial.spec
    command = f"{managed_prefix(spec.id)}/bin/{spec.command}" if is_managed(spec) else spec.command
    if shutil.which(command) is None:
        return
    root = _lay_out(spec, sample, command, installer)
    async with LocalEngine(str(root)) as engine:
        examination = Examination(trial, sample, engine, root)
        if not spec.diagnostics_only:
            await examination.navigate()
        await examination.diagnose(rounds)
        await examination.try_the_rest()
        inspection = (await engine.call(Request("logs", {"id": spec.id}))).inspection
    probed = (check.version for check in trial.installs.values())
    trial.version = _package_version(command) or next(probed, None) or (inspection and inspection.version)


def _package_version(command: str) -> str | None:
    """Most servers from npm tell their version neither to `--version` nor in the handshake."""
    manifests = (folder / "package.json" for folder in Path(command).resolve().parents)
    packages = (json.loads(path.read_bytes()) for path in manifests if path.exists())
    return next((package["version"] for package in packages if "bin" in package), None)


def _lay_out(spec: ServerSpec, sample: Sample, command: str, installer: Installer) -> Path:
    root = installer.home / "samples" / spec.id
    shutil.rmtree(root, ignore_errors=True)
    others = json.dumps([other for other in load_catalog() if other not in (spec.id, sample.beside)])
    settings = f"disabled = {others}\n[servers.{spec.id}]\ncommand = {json.dumps(command)}\n"
    if sample.helpers:
        programs = installer.add(Recipe("conda", sample.helpers), installer.home / "helpers" / spec.id)
        settings += f"env.PATH = {json.dumps(programs + os.pathsep + os.environ['PATH'])}\n"
    for name, text in {**sample.files, ".lspdeck.toml": settings}.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text.replace("$ROOT", str(root)), encoding="utf-8")
    if sample.packages:
        installer.add(Recipe("npm", sample.packages), root)
    trust.grant(str(root))
    return root
