"""The sections, and where the last results of each are kept."""

from pathlib import Path

from scripts.bench.scratch import SCRATCH
from scripts.bench.sections import (
    changed,
    cold,
    commands,
    edit,
    endings,
    flood,
    idle,
    launch,
    memory,
    scale,
    warm,
)
from scripts.bench.sheet import Sheet

SECTIONS = {
    section.__name__.rpartition(".")[2]: section
    for section in (edit, cold, warm, commands, changed, scale, launch, flood, idle, memory, endings)
}


def path(projects: str, section: str) -> Path:
    return SCRATCH / "results" / projects / f"{section}.json"


def saved(projects: str) -> dict[str, Sheet]:
    return {name: Sheet.load_from(path(projects, name)) for name in SECTIONS if path(projects, name).exists()}
