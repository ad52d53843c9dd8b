"""`make conformance`, or `python -m scripts.conformance [ID...] [--home FOLDER]`."""

import argparse
import asyncio
import os
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path

from lspdeck.config.catalog import load_catalog
from scripts.conformance.installs import Installer
from scripts.conformance.page import support_page
from scripts.conformance.results import Trial
from scripts.conformance.samples import SAMPLES
from scripts.conformance.trials import try_server
from tests.support.servers import TOOLS

REPOSITORY = Path(__file__).parents[2]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m scripts.conformance")
    parser.add_argument("ids", nargs="*", metavar="ID", help="only these servers; the page is left as it is")
    parser.add_argument("--home", type=Path, help="keep the installs and samples in this folder")
    parser.add_argument(
        "--via",
        nargs="*",
        default=["npm", "pip", "conda"],
        help="the kinds of recipe to try; none reuses --home",
    )
    parser.add_argument("--rounds", type=int, default=5, help="how often to break and mend each sample")
    options = parser.parse_args()
    if unknown := set(options.ids) - load_catalog().keys():
        parser.error(f"not in the catalog: {', '.join(sorted(unknown))}")
    with nullcontext(options.home) if options.home else tempfile.TemporaryDirectory() as home:
        return asyncio.run(_run(Path(home).resolve(), options))


async def _run(home: Path, options: argparse.Namespace) -> int:
    os.environ["PATH"] = f"{TOOLS / 'bin'}{os.pathsep}{os.environ['PATH']}"
    # Package managers keep the real home folder, which holds their registry settings and caches.
    installer = Installer(home, dict(os.environ), options.via)
    os.environ["HOME"] = str(home)
    for kind in ("CONFIG", "DATA", "STATE", "CACHE"):
        os.environ[f"XDG_{kind}_HOME"] = str(home / kind.lower())

    trials: list[Trial] = []
    for server_id in options.ids or load_catalog():
        spec = load_catalog()[server_id]
        trial = Trial(spec, await installer.install(spec))
        if server_id in SAMPLES:
            await try_server(trial, SAMPLES[server_id], installer, options.rounds)
        if trial.was_run:
            print("\n".join(trial.report()), flush=True)
        trials.append(trial)
    if not options.ids:
        page = support_page(trials, options.rounds)
        (REPOSITORY / "docs" / "support.md").write_text(page, encoding="utf-8")
    tried = [trial for trial in trials if trial.was_run]
    failed = sum(trial.has_failed for trial in tried)
    print(f"{len(tried) - failed} passed, {failed} failed, {len(trials) - len(tried)} skipped")
    return int(failed > 0)


sys.exit(main())
