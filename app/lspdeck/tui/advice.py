"""A server's state in plain words, with the key that comes next."""

from textual.content import Content

from lspdeck.install.needs import manual_command
from lspdeck.model.server import ServerSpec
from lspdeck.model.status import ServerRow
from lspdeck.present.status import retry
from lspdeck.present.words import both_ends, homely
from lspdeck.tui.text import BAD, GOOD, MUTED, WARNING, Paragraph, facts, hint, plain

_LAST_LINES = 5
_LINE_CHARACTERS = 300


def advice(row: ServerRow, spec: ServerSpec | None, elapsed: float) -> list[Paragraph]:
    if row.failure:
        cure: list[Paragraph] = [(plain("→ ", GOOD), plain(row.failure.cure))] if row.failure.cure else []
        then = plain(f"{retry(row.failure, elapsed).capitalize()}. ", MUTED) + hint("{r} restarts it now.")
        return [(plain("! ", WARNING), plain(row.failure.cause, f"bold {WARNING}")), *cure, then]
    if row.state == "missing":
        return [
            plain(f"{row.command} is not installed.", f"bold {BAD}"),
            *([how_to_install(spec)] if spec else []),
        ]
    if row.state == "superseded":
        return [
            plain(f"Installed, but {row.superseded_by} takes all its files here.", "bold"),
            hint("To use this one instead, disable that one with {d}."),
        ]
    if row.needs_trust:
        return [
            plain("It runs the project's own code, so it waits for your trust.", f"bold {WARNING}"),
            hint("{t} shows what would run, and asks."),
        ]
    if row.state == "ready":
        return [plain(f"Running: {row.progress}" if row.progress else "Running.", f"bold {GOOD}")]
    if row.state == "starting":
        return [plain(f"Starting: {row.progress}" if row.progress else "Starting…", "bold")]
    return [
        plain("Installed, and idle." if row.state == "idle" else "Stopped.", "bold"),
        hint("It starts when a call needs it. {s} starts it now."),
    ]


def how_to_install(spec: ServerSpec) -> Content:
    if spec.install:
        return hint("{i} installs it into lspdeck's own folder.")
    return plain("Install it by hand: ", MUTED) + plain(manual_command(spec))


def last_words(row: ServerRow) -> list[Content]:
    lines = both_ends(row.failure.stderr, _LAST_LINES) if row.failure else []
    return [plain(line[:_LINE_CHARACTERS], MUTED) for line in lines]


def describe_row(row: ServerRow, spec: ServerSpec | None) -> list[Paragraph]:
    return facts(
        [
            ("name", spec.name if spec and spec.name != spec.id else None),
            (
                "serves",
                ", ".join(spec.file_types) + " (diagnostics only)" * row.diagnostics_only if spec else None,
            ),
            ("root", row.root if row.root != "." else "the workspace"),
            ("process", str(row.pid) if row.pid else None),
            *((name.replace("_", " "), homely(value)) for name, value in row.facts.items()),
            ("by hand", row.install_hint if spec and spec.install else None),
            ("homepage", spec.homepage if spec else None),
        ]
    )
