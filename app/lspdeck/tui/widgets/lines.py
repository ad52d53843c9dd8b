"""The base of every scrolling view. Only the lines on screen are drawn, however many there are."""

from typing import ClassVar, NamedTuple

from rich.segment import Segment
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.style import Style
from textual.widget import Widget

from lspdeck.tui.guard import Guarded


class _Painted(NamedTuple):
    content: Content
    backdrop: str
    strip: Strip


class Lines(Guarded, ScrollView, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "move(1)", "Down", show=False),
        Binding("up,k", "move(-1)", "Up", show=False),
        Binding("pagedown,ctrl+d", "page(1)", "A page down", show=False),
        Binding("pageup,ctrl+u", "page(-1)", "A page up", show=False),
        Binding("home,g", "first", "To the top", show=False),
        Binding("end,G", "last", "To the end", show=False),
    ]

    def __init__(self, *, id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.count = 0
        self.placeholder: list[Content] = []
        """What to say while there are no lines."""
        self._painted: dict[int, _Painted] = {}

    def line(self, index: int, width: int) -> Content:
        raise NotImplementedError

    def backdrop(self, index: int) -> str:
        """The style behind a whole line."""
        return ""

    @property
    def top(self) -> int:
        return self.scroll_offset.y

    @property
    def page_height(self) -> int:
        return max(self.size.height, 1)

    def set_count(self, count: int, top: int | None = None) -> None:
        """Announce new lines, and scroll so that line `top` comes first."""
        self.count = count
        self.virtual_size = Size(0, count)
        self.scroll_top_to(self.top if top is None else top)
        self.redraw()

    def scroll_top_to(self, top: int) -> None:
        self.scroll_y = self.scroll_target_y = max(0, min(top, self.count - self.page_height))

    def reveal(self, index: int) -> None:
        """Scroll as little as shows this line and its neighbours."""
        if self.size.height:
            margin = min(2, (self.page_height - 1) // 2)
            self.scroll_top_to(max(index + margin + 1 - self.page_height, min(self.top, index - margin)))

    def redraw_line(self, index: int) -> None:
        self._painted.pop(index, None)
        self.refresh_line(index)

    def redraw(self) -> None:
        """Repaint the lines that have changed. Comparing one costs a fraction of painting it."""
        painted, self._painted = self._painted, {}
        if not painted or not self.count:
            self.refresh()
            return
        for index in range(self.top, self.top + self.page_height):
            old = painted.get(index)
            if old and index < self.count and self._still_holds(index, old):
                self._painted[index] = old
            elif old or index < self.count:
                self.refresh_line(index)

    def action_move(self, lines: int) -> None:
        self.scroll_top_to(self.top + lines)

    def action_page(self, pages: int) -> None:
        self.action_move(pages * max(self.page_height - 1, 1))

    def action_first(self) -> None:
        self.action_move(-self.count)

    def action_last(self) -> None:
        self.action_move(self.count)

    def watch_has_focus(self, has_focus: bool) -> None:
        super().watch_has_focus(has_focus)
        self.redraw()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._painted.clear()

    def render_lines(self, crop: Region) -> list[Strip]:
        try:
            return super().render_lines(crop)
        except Exception as error:
            self.app._handle_exception(error)
            return [Strip.blank(crop.width, self.rich_style)] * crop.height

    def render_line(self, y: int) -> Strip:
        width, index = self.scrollable_content_region.width, self.top + y
        if not self.count:
            return self._paint(self._placeholder_line(y, width), width)
        if index >= self.count:
            return Strip.blank(width, self.rich_style)
        if index not in self._painted or self._painted[index].strip.cell_length != width:
            if len(self._painted) > 4 * self.page_height:
                self._painted = {
                    at: old for at, old in self._painted.items() if abs(at - index) < self.page_height
                }
            content, backdrop = self.line(index, width), self.backdrop(index)
            self._painted[index] = _Painted(content, backdrop, self._paint(content, width, backdrop))
        return self._painted[index].strip

    def _still_holds(self, index: int, old: _Painted) -> bool:
        return old.backdrop == self.backdrop(index) and old.content.is_same(
            self.line(index, old.strip.cell_length)
        )

    def _placeholder_line(self, y: int, width: int) -> Content:
        lines = [part for line in self.placeholder for part in line.wrap(max(width - 4, 1))]
        index = y - max(self.page_height - len(lines), 0) // 2
        return (
            lines[index].pad_left((width - lines[index].cell_length) // 2)
            if 0 <= index < len(lines)
            else Content()
        )

    def _paint(self, content: Content, width: int, backdrop: str = "") -> Strip:
        base = self.visual_style + Style.parse(backdrop) if backdrop else self.visual_style
        if content.cell_length > width:
            content = content.truncate(width, ellipsis=True)
        parts = content.render(base, end="")
        strip = Strip([Segment(text, style.rich_style) for text, style in parts])
        return strip.adjust_cell_length(width, base.rich_style)


def set_title(panel: Widget, title: Content) -> None:
    """Textual repaints the whole panel for every assignment, changed or not."""
    if panel.border_title != title.markup:
        panel.border_title = title


def set_caption(panel: Widget, caption: Content) -> None:
    """The text in the lower border."""
    if panel.border_subtitle != caption.markup:
        panel.border_subtitle = caption
