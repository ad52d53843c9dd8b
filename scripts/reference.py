"""Writes the reference pages that follow from the catalog and the key bindings."""

from pathlib import Path

from lspdeck.config.catalog import load_catalog
from lspdeck.model.server import ServerSpec
from lspdeck.tui.dashboard import Dashboard
from lspdeck.tui.reference import key_reference

DOCS = Path(__file__).parents[1] / "docs"


def servers_page() -> str:
    rows = (
        [
            f"[{spec.id}]({spec.homepage})",
            _code([" ".join([spec.command, *spec.all_args])]),
            ", ".join(spec.file_types),
            _code(spec.root_markers),
            str(spec.weight or ""),
            ", ".join(_traits(spec)),
        ]
        for spec in load_catalog().values()
    )
    return (
        "# Servers\n\n`make docs` writes this page from `catalog/`. [Routing](routing.md) explains\n"
        "markers and weights, and [Supported servers](support.md) says which entries have been tried.\n\n"
        + _table(["Server", "Command", "File types", "Root markers", "Weight", "Notes"], list(rows))
    )


def keys_page() -> str:
    sections = (
        f"\n## {section}\n\n"
        + _table(["Keys", "Action"], [[_code(keys.split()), does] for keys, does in rows])
        for section, rows in key_reference(Dashboard)
    )
    return "# Keys\n\n`make docs` writes this page from the dashboard's bindings.\n" + "".join(sections)


PAGES = {"servers.md": servers_page, "keys.md": keys_page}


def _traits(spec: ServerSpec) -> list[str]:
    traits = {
        "diagnostics only": spec.diagnostics_only,
        "needs a marker": spec.strict,
        "needs trust": spec.runs_project_code,
        "installable": spec.install,
        f"also called {_code(spec.aliases)}": spec.aliases,
    }
    return [trait for trait, applies in traits.items() if applies]


def _code(items: list[str] | tuple[str, ...]) -> str:
    return ", ".join(f"`{item}`" for item in items)


def _table(heading: list[str], rows: list[list[str]]) -> str:
    lines = (heading, ["---"] * len(heading), *rows)
    return "".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |\n" for line in lines)


if __name__ == "__main__":
    for name, page in PAGES.items():
        (DOCS / name).write_text(page())
