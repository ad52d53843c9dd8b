"""The listing of what is installed, the catalog, and the result of a check or an install."""

from __future__ import annotations

from lspdeck.present.status import MARKS
from lspdeck.present.words import aligned, both_ends

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from lspdeck.model.server import Listed
    from lspdeck.model.status import InstallCheck
    from lspdeck.present.ink import Ink


_EVIDENCE_LINES = 10


def listing_lines(rows: Sequence[Listed], ink: Ink) -> list[str]:
    """One line for each server, with the found: and needs: column lined up."""
    width = max(len(ink(row.spec.id)) for row in rows)
    return [_listing_line(row, mark(row), width, ink) for row in rows]


def check_lines(row: Listed, check: InstallCheck, ink: Ink) -> list[str]:
    """A server's line of the listing, marked by how its check went, and what the check saw."""
    state = "ready" if check.passed else "failed" if row.binary else "missing"
    return [_listing_line(row, MARKS[state], 0, ink), *findings(check, ink)]


def findings(check: InstallCheck, ink: Ink) -> list[str]:
    probe = check.version_check
    if check.version:
        probe = f"{probe} ({check.version})"
    elif check.passed and probe not in (None, "ok"):
        probe = f"{probe} (many healthy servers do that; the handshake decides)"
    facts = [("path:", check.path), ("version check:", probe), ("handshake:", check.handshake)]
    evidence: list[str] = []
    if failure := check.failure:
        facts += [("cause:", None if check.handshake else failure.cause), ("cure:", failure.cure)]
        evidence = both_ends(failure.stderr, _EVIDENCE_LINES)
    lines = aligned(((name, value) for name, value in facts if value), indent="  ")
    return [*map(ink, lines), *(ink(f"  | {line}", "dim") for line in evidence)]


def catalog_lines(rows: Sequence[Listed], ink: Ink) -> list[str]:
    """Each server with its file types, and under it the ways to install it."""
    width = max(len(ink(row.spec.id)) for row in rows)
    lines = []
    for row in rows:
        spec = row.spec
        tagged = _bracketed(tags(row) + ["diagnostics only"] * spec.diagnostics_only, ink)
        lines.append(f"{ink(*mark(row))} {ink(spec.id):<{width}}  {ink(' '.join(spec.file_types))}{tagged}")
        ways = [f"lspdeck install {spec.id}"] * bool(spec.install) + [spec.install_hint]
        if any(ways):
            lines.append(ink(f"    {', or by hand: '.join(filter(None, ways))}", "dim"))
    return lines


def mark(row: Listed) -> tuple[str, str]:
    return MARKS["missing" if row.binary is None else "superseded" if row.superseded_by else "ready"]


def tags(row: Listed) -> list[str]:
    found = [
        row.superseded_by and f"superseded by {row.superseded_by}",
        row.spec.disabled and "disabled",
        row.binary and row.needs_trust and "needs trust",
        row.spec.origin != "builtin" and row.spec.origin,
    ]
    return [tag for tag in found if tag]


def _listing_line(row: Listed, marked: tuple[str, str], width: int, ink: Ink) -> str:
    fact = f"({'found' if row.binary else 'needs'}: {row.command})"
    return f"{ink(*marked)} {ink(row.spec.id):<{width}}  {ink(fact, 'dim')}{_bracketed(tags(row), ink)}"


def _bracketed(words: list[str], ink: Ink) -> str:
    return "".join(f" {ink(f'({word})')}" for word in words)
