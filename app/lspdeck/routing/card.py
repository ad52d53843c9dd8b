"""The status card: the servers that run, merged with those that apply to the workspace."""

import os
from dataclasses import replace

from lspdeck.model.server import ServerSpec
from lspdeck.model.status import ServerRow, Status
from lspdeck.routing.binaries import binary_of, is_ruled_out, locate, passed_over_note, shown_command
from lspdeck.routing.choice import choose, has_claim, matching_ranks
from lspdeck.routing.facts import Facts, remembered
from lspdeck.routing.launch import caveats, plan_launch
from lspdeck.routing.listing import superseder
from lspdeck.routing.plan import Assignment
from lspdeck.routing.project import VIRTUALENV_NAMES
from lspdeck.routing.roots import find_root
from lspdeck.routing.survey import marked_folders, survey
from lspdeck.state.failures import load_failures

_INCIDENTAL_MARKERS = (".git", "package.json")
_CUT_SHORT = "this workspace is too large to scan whole, so some servers appear only once they are used"
_GROUPS = {"stopped": 1, "idle": 1, "superseded": 1, "missing": 2}


def build_status(facts: Facts, live: list[ServerRow]) -> Status:
    """Active rows come first, then installed ones, then missing ones."""
    settings = facts.settings
    rows = [replace(row) for row in live]
    failures = load_failures(facts.workspace)
    notes = list(settings.notes)
    if settings.enabled:
        if survey(facts).cut_short:
            notes.append(_CUT_SHORT)
        rows += _detected_rows(facts, {row.id for row in live})
        shown = {(row.id, row.root) for row in rows}
        rows += _rows_for_old_failures(facts, [key for key in failures if key not in shown])
    for row in rows:
        if row.failure is None and row.last_failure is None:
            row.last_failure = failures.get((row.id, row.root))
        if spec := settings.servers.get(row.id):
            row.origin, row.diagnostics_only = spec.origin, spec.diagnostics_only
            row.needs_trust = facts.needs_trust(spec)
    rows.sort(key=lambda row: (_GROUPS.get(row.state, 0), row.id, row.root))
    return Status(facts.workspace, rows, settings.enabled, settings.trusted, settings.error, notes)


def detected(facts: Facts, spec: ServerSpec) -> list[Assignment]:
    """Where to start a server that was asked for by name, best root first. Empty without a binary."""
    samples = [path for path in survey(facts).samples.values() if spec.file_type(path)]
    deeper = [root.folder for path in samples if (root := find_root(facts, spec.id, os.path.dirname(path)))]
    roots = _marked_roots(facts, spec) or dict.fromkeys(deeper) or [facts.workspace]
    return [Assignment(spec, root, binary) for root in roots if (binary := binary_of(facts, spec, root))]


def applying(facts: Facts) -> list[Assignment]:
    """Every installed server that applies to the workspace, at each of its roots."""
    places = ((spec, root) for spec in facts.settings.ranked for root in _roots(facts, spec))
    return [
        Assignment(spec, root, binary) for spec, root in places if (binary := binary_of(facts, spec, root))
    ]


def _detected_rows(facts: Facts, live_ids: set[str]) -> list[ServerRow]:
    rows = []
    for spec in facts.settings.ranked:
        roots = [] if spec.id in live_ids else _roots(facts, spec)
        installed = [root for root in roots if binary_of(facts, spec, root)]
        if installed:
            winners = [_winner_over(facts, spec, root) for root in installed]
            row = _row(facts, spec, installed[0])
            if all(winners):
                row.state, row.superseded_by, row.notes = "superseded", winners[0], []
            rows.append(row)
        elif roots:
            rows.append(_row(facts, spec, roots[0]))
    return rows


def _rows_for_old_failures(facts: Facts, keys: list[tuple[str, str]]) -> list[ServerRow]:
    rows = []
    for server_id, shown_root in keys:
        spec = facts.settings.servers.get(server_id)
        root = os.path.normpath(os.path.join(facts.workspace, shown_root))
        if spec and not spec.disabled and os.path.isdir(root):
            rows.append(_row(facts, spec, root))
    return rows


def _row(facts: Facts, spec: ServerSpec, root: str) -> ServerRow:
    located = locate(facts, spec.id, root)
    row = ServerRow(spec.id, "idle", shown_command(spec, located.path), facts.shown(root))
    if located.path:
        launch = plan_launch(facts, Assignment(spec, root, located.path))
        row.notes, row.facts = caveats(launch), launch.facts
        return row
    row.state, row.install_hint = "missing", spec.install_hint or None
    if located.passed_over:
        row.notes.append(passed_over_note(facts, located.passed_over))
    elif located.unusable:
        row.notes.append(located.unusable)
    telling = [marker for marker in spec.root_markers if marker not in _INCIDENTAL_MARKERS]
    has_reason = spec.id in _servers_with_files(facts) or any(marked_folders(facts, name) for name in telling)
    row.incidental = bool(spec.root_markers) and not has_reason
    return row


def _roots(facts: Facts, spec: ServerSpec) -> list[str]:
    roots = [] if spec.disabled else _marked_roots(facts, spec) or _unmarked_roots(facts, spec)
    return [root for root in roots if not is_ruled_out(facts, spec, root)]


def _marked_roots(facts: Facts, spec: ServerSpec) -> list[str]:
    """In the order of the server's markers. A marker at the top claims the folders below it."""
    folders = [folder for marker in spec.root_markers for folder in marked_folders(facts, marker)]
    if folders and spec.toolchain == "python":
        folders += [
            folder for name in VIRTUALENV_NAMES for folder in marked_folders(facts, f"{name}/pyvenv.cfg")
        ]
    folders.sort(key=lambda folder: folder != facts.workspace)
    roots = (find_root(facts, spec.id, folder) for folder in folders)
    return list(dict.fromkeys(root.folder for root in roots if root))


def _unmarked_roots(facts: Facts, spec: ServerSpec) -> list[str]:
    """With no marker in reach, a server applies if it asks for none, or is the one that some file needs."""
    sample = _servers_with_files(facts).get(spec.id)
    if not spec.root_markers and (sample or spec.origin != "builtin"):
        return [facts.workspace]
    root = find_root(facts, spec.id, os.path.dirname(sample)) if sample else None
    if sample is None or root is None or root.marker:
        return []
    choice = choose(facts, sample)
    wanted = [choice.missing, *(found.spec for found in (choice.main, *choice.linters) if found)]
    return [root.folder] if spec in wanted else []


@remembered
def _servers_with_files(facts: Facts) -> dict[str, str]:
    """The ids of the servers whose file types occur here, each with one such file."""
    ranked = facts.settings.ranked
    paths = reversed(survey(facts).samples.values())
    return {ranked[rank].id: path for path in paths for rank in matching_ranks(facts, os.path.basename(path))}


def _winner_over(facts: Facts, spec: ServerSpec, folder: str) -> str | None:
    """The server that takes all of this one's files in the folder."""
    contenders = []
    for rank in facts.settings.ranks_by_file_type[spec.file_types[0].lower()]:
        other = facts.settings.ranked[rank]
        root = None if other.disabled else find_root(facts, other.id, folder)
        usable = root and binary_of(facts, other, root.folder) and (other.id, root.folder) not in facts.broken
        if root and (usable or other is spec):
            contenders.append((not has_claim(other, root), rank, other))
    ordered = [other for _, _, other in sorted(contenders)]
    return superseder(spec, ordered[: ordered.index(spec)]) if spec in ordered else None
