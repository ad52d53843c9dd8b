"""The dashboard's own colours, its stylesheets, and the theme that the user last chose."""

import os
from contextlib import suppress
from pathlib import Path

from textual.theme import Theme

from lspdeck.model.errors import Invalid
from lspdeck.state.folders import data_folder
from lspdeck.state.stored import load_record, save_record

DARK = Theme(
    name="lspdeck-dark",
    primary="#7aa2f7",
    secondary="#56c2d6",
    accent="#bb9af7",
    success="#7fc97f",
    warning="#e5b567",
    error="#f2727f",
    foreground="#d3d8e5",
    background="#14161d",
    surface="#1b1e28",
    panel="#222633",
)
LIGHT = Theme(
    name="lspdeck-light",
    primary="#2f5fc4",
    secondary="#0b7488",
    accent="#7c47c2",
    success="#22793c",
    warning="#9a6200",
    error="#c62f43",
    foreground="#262b38",
    background="#fbfbfd",
    surface="#f3f4f8",
    panel="#e7e9f0",
    dark=False,
)


def stylesheet(name: str) -> str:
    """A file of `styles/`. Each is parsed when its widget first shows, which keeps the launch short."""
    return (Path(__file__).parents[1] / "styles" / f"{name}.tcss").read_text("utf-8")


def remembered_theme() -> str:
    with suppress(Invalid):
        return str(load_record(_preferences_file()).get("theme"))
    return DARK.name


def remember_theme(name: str) -> None:
    """Raises OSError."""
    save_record(_preferences_file(), {"theme": name})


def _preferences_file() -> str:
    return os.path.join(data_folder(), "dashboard.json")
