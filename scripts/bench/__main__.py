"""`make bench`, or `python -m scripts.bench [--only SECTION...]`."""

import argparse
import signal
import sys
import time

from scripts.bench import page, processes, results, scratch, tables
from scripts.bench.peers import PEERS
from scripts.bench.plan import Plan
from scripts.bench.projects import PROJECTS
from scripts.bench.results import SECTIONS
from scripts.bench.sheet import Sheet


def main() -> int:
    """Exits with 1 when lspdeck gave a wrong answer. A missed target is a figure, not a failure."""
    options = _parser().parse_args()
    if sys.platform != "linux":
        sys.exit("the benchmark runs on Linux only")
    projects = [one for one in PROJECTS[options.projects] if one.language.name in options.languages]
    plan = Plan(projects, [PEERS[name] for name in options.peers], options.effort)
    # Leaving by an exception ends the contenders' processes too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    scratch.claim()
    processes.adopt_orphans()
    judged = []
    for name in options.only:
        section, path, began = SECTIONS[name], results.path(options.projects, name), time.monotonic()
        if not options.saved:
            print(f"measuring {name}", file=sys.stderr)
            section.measure(plan, sheet := Sheet())
            sheet.save(path)
            print(f"saved {path} after {time.monotonic() - began:.0f} s", file=sys.stderr)
        if path.exists():
            sheet = Sheet.load_from(path)
            print(
                f"\n{section.TITLE} (load {sheet.load:.1f} at the start)\n\n{tables.figures(sheet)}\n",
                flush=True,
            )
            judged += section.judge(sheet)
    print(tables.verdicts(judged))
    if options.write_docs:
        page.write()
    return int(any(verdict.ours is None for verdict in judged))


def _parser() -> argparse.ArgumentParser:
    languages = [project.language.name for project in PROJECTS["main"]]
    parser = argparse.ArgumentParser(prog="python -m scripts.bench")
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS), help="these sections")
    parser.add_argument(
        "--projects", choices=PROJECTS, default="main", help="the set of third-party projects"
    )
    parser.add_argument(
        "--languages", nargs="+", choices=languages, default=languages, help="their projects only"
    )
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS), help="these peers, or none")
    parser.add_argument("--effort", type=float, default=1, help="a factor on the number of rounds")
    parser.add_argument("--saved", action="store_true", help="measure nothing, and show the last results")
    parser.add_argument(
        "--write-docs", action="store_true", help="put the last results in docs/performance.md"
    )
    return parser


if __name__ == "__main__":
    sys.exit(main())
