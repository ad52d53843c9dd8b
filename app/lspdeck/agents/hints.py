"""Which missing servers are worth telling a person about, unasked."""

from lspdeck.engine.languages.dialects import dialect_of
from lspdeck.install.needs import how_to_install, needed_servers
from lspdeck.model.server import ServerSpec
from lspdeck.routing.facts import Facts, current_facts


def install_hints(workspace: str) -> list[str]:
    """For the start of a conversation."""
    return [
        f"this project has files for {spec.id}, which is not installed; {how_to_install(spec)}"
        for spec in lacking_for_code(current_facts(workspace))
    ]


def lacking_for_code(facts: Facts) -> list[ServerSpec]:
    """Nearly every project has some Markdown or JSON, if only an agent's own settings."""
    return [spec for spec in needed_servers(facts) if not dialect_of(spec.file_types[0]).is_data]
