"""The chart of the performance page: a panel for each kind of work and project, a bar for each contender."""

from collections.abc import Callable
from html import escape

from scripts.bench.peers import PEERS
from scripts.bench.sections import cold, edit
from scripts.bench.sheet import Sheet
from scripts.bench.tables import number

Figure = Callable[[Sheet, str, str], float | None]

_PANELS: tuple[tuple[str, str, Figure], ...] = (
    ("edit", edit.TITLE, edit.break_and_fix),
    ("cold", cold.TITLE, lambda sheet, project, who: sheet.median(project, cold.WORK, who)),
    ("warm", "Warm references", lambda sheet, project, who: sheet.median(project, "references", who)),
)
_COLOURS = {"lspdeck": "#0969da", "floor": "#57606a"} | dict.fromkeys(PEERS, "#afb8c1")
_NAMES_WIDTH, _PANEL_WIDTH, _BAR_WIDTH, _LINE = 120, 240, 180, 20


def chart(sheets: dict[str, Sheet]) -> str:
    """As SVG. Each panel has a linear scale of its own."""
    parts, top, columns = [], _LINE // 2, 1
    for section, title, figure in (panel for panel in _PANELS if panel[0] in sheets):
        sheet = sheets[section]
        measured = {who for works in sheet.cells.values() for row in works.values() for who in row}
        names = [who for who in _COLOURS if who in measured]
        parts.append(_text(16, top + _LINE, f"{title}, in milliseconds", 'font-size="15" font-weight="600"'))
        top += 2 * _LINE
        parts += [_text(16, top + line * _LINE, who) for line, who in enumerate(names, 1)]
        for column, project in enumerate(sheet.cells):
            left = _NAMES_WIDTH + column * _PANEL_WIDTH
            parts.append(_text(left, top, project, 'fill="#57606a"'))
            parts += _bars(left, top, {who: figure(sheet, project, who) for who in names})
        top += (len(names) + 1) * _LINE
        columns = max(columns, len(sheet.cells))
    size = f'width="{_NAMES_WIDTH + columns * _PANEL_WIDTH}" height="{top}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    return "\n".join([opening, f'<rect {size} rx="6" fill="#fff"/>', *parts, "</svg>\n"])


def _bars(left: int, top: int, figures: dict[str, float | None]) -> list[str]:
    longest = max(filter(None, figures.values()), default=1)
    parts = []
    for line, (who, value) in enumerate(figures.items(), 1):
        baseline = top + line * _LINE
        if value is None:
            parts.append(_text(left, baseline, "gave wrong answers", 'fill="#cf222e"'))
            continue
        width = max(1, round(_BAR_WIDTH * value / longest))
        parts.append(
            f'<rect x="{left}" y="{baseline - 11}" width="{width}" height="14" fill="{_COLOURS[who]}"/>'
        )
        parts.append(_text(left + width + 5, baseline, number(value)))
    return parts


def _text(x: int, y: int, words: str, attributes: str = "") -> str:
    return f'<text x="{x}" y="{y}" {attributes}>{escape(words)}</text>'
