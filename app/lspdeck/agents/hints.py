"""What the person hears at the start of a conversation."""

from lspdeck.engine.languages.dialects import dialect_of
from lspdeck.install.needs import how_to_install, needed_servers
from lspdeck.routing.facts import current_facts


def install_hints(workspace: str) -> list[str]:
    """For the project's languages that have no server. Nearly every project has some Markdown or JSON."""
    return [
        f"this project has files for {spec.id}, which is not installed; {how_to_install(spec)}"
        for spec in needed_servers(current_facts(workspace))
        if not dialect_of(spec.file_types[0]).is_data
    ]
