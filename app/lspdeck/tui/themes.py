"""The dashboard's own colours, its stylesheets, and the theme that the user last chose."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from textual.theme import Theme

from lspdeck.model.errors import Invalid
from lspdeck.state.folders import data_folder
from lspdeck.state.stored import load_record, save_record

# The greys are nearly neutral, because a terminal of 256 colours shows a bluish grey as navy.
DARK = Theme(
    name="lspdeck-dark",
    primary="#7aa2f7",
    secondary="#56c2d6",
    accent="#bb9af7",
    success="#7fc97f",
    warning="#e5b567",
    error="#f2727f",
    foreground="#d6d8de",
    background="#17181c",
    surface="#1e1f25",
    panel="#272930",
)
_LIGHT_COLOURS: dict[str, Any] = {
    "primary": "#2f5fc4",
    "secondary": "#0b7488",
    "accent": "#7c47c2",
    "success": "#1a7f37",
    "warning": "#a86400",
    "error": "#cf2238",
}
LIGHT = Theme(
    name="lspdeck-light",
    **_LIGHT_COLOURS,
    foreground="#2a2c33",
    background="#fbfbfd",
    surface="#f3f3f5",
    panel="#e8e9ec",
    dark=False,
    # Textual darkens these for text until green, yellow and red are hard to tell apart.
    variables={f"text-{role}": colour for role, colour in _LIGHT_COLOURS.items()},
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
