"""docs/support.md, from the trials of one whole run."""

import platform
import re
import subprocess
from datetime import date

from scripts.conformance.results import Trial

_JUDGED = ("definition", "references", "hover", "symbols", "diagnostics", "imports")
_CELLS = {"right": "✓", "complete": "answers", "partial": "partial", "unsupported": "–"}

_PAGE = """\
# Supported servers

`make conformance` writes this page. It installs each recipe into an empty data folder, then takes each
server through lspdeck's operations on a sample of a few files. This run: {today}, {system}, Node {node}.

## Tried ({tried_count})

| Mark | Meaning |
| --- | --- |
| ✓ | The answer was `complete`, and was checked against the sample |
| answers | The answer was `complete`; the sample has nothing to check it against |
| partial 1/11 | So many answers were `partial`: the server gave no sign of being done. None was wrong |
| – | The server does not offer it |
| ✗ | The answer was wrong, or the operation failed |
| (empty) | Not asked |

- **Recipe**: the recipes whose server passed its handshake; with none, it came from PATH.
- **References**: the first question after a cold start, asked from the declaration.
- **Diagnostics**: a file is broken and mended on disk {rounds} times, and asked about at once each time.
- **Imports**: the same, but the change is to a file that it imports.
- **Also**: operations that gave a `complete` answer, whose content was not checked.

| Server | Version | Recipe | Definition | References | Hover | Symbols | Diagnostics | Imports | Also |
| --- | --- | --- | --- | --- | --- | --- | --- | --- | --- |
{tried}

## Not tried ({untried_count})

These entries were not run. Their commands and options may be out of date; `lspdeck check ID` tests one on
your machine.

| Server | File types | Recipe |
| --- | --- | --- |
{untried}

## Running it

| Command | What it does |
| --- | --- |
| `make conformance` | Everything, and rewrites this page |
| `make conformance ARGS="gopls ty"` | Only these servers |
| `make conformance ARGS="--via npm pip conda go gem"` | Tries the Go and RubyGems recipes too |
| `make conformance ARGS="ty --home DIR"` | Keeps everything in `DIR`; a bare `--via` reuses it |
"""


def support_page(trials: list[Trial], rounds: int) -> str:
    tried = [_tried_row(trial) for trial in trials if trial.was_run]
    untried = [_untried_row(trial) for trial in trials if not trial.was_run]
    node = subprocess.run(["node", "--version"], capture_output=True, text=True, check=True).stdout
    return _PAGE.format(
        today=date.today(),
        system=f"{platform.system()} {platform.machine()}",
        node=node.strip().removeprefix("v"),
        rounds=rounds,
        tried="\n".join(tried),
        tried_count=len(tried),
        untried="\n".join(untried),
        untried_count=len(untried),
    )


def _tried_row(trial: Trial) -> str:
    installs = [via if check.passed else f"✗ {via}" for via, check in trial.installs.items()]
    judged = [_cell(trial, operation) for operation in _JUDGED]
    others = [
        name if verdict == "complete" else f"{name} ({_CELLS.get(verdict, '✗')})"
        for name, verdict in trial.verdicts.items()
        if name not in _JUDGED and verdict != "unsupported"
    ]
    version = re.search(r"\d+(?:[.-]\d+)+", trial.version or "")
    return _row(trial, version[0] if version else "", ", ".join(installs), *judged, ", ".join(others))


def _cell(trial: Trial, operation: str) -> str:
    verdict = trial.verdicts.get(operation)
    if verdict == "partial":
        tally = trial.tallies[operation]
        return f"partial {tally['partial']}/{tally.total()}"
    return _CELLS.get(verdict, "✗") if verdict else ""


def _untried_row(trial: Trial) -> str:
    return _row(trial, " ".join(trial.spec.file_types), ", ".join(way.via for way in trial.spec.install))


def _row(trial: Trial, *cells: str) -> str:
    return f"| [{trial.spec.id}]({trial.spec.homepage}) | {' | '.join(cells)} |"
