"""A list with a cursor, which keeps its selection and its scroll when the items are replaced."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from textual import events
from textual.content import Content
from textual.message import Message

from lspdeck.tui.widgets.lines import Lines

T = TypeVar("T")


class Rows(Lines, Generic[T]):
    """One line an item. An item that is plain `Content` is a heading or a note, which the cursor skips."""

    @dataclass
    class Moved(Message):
        """The cursor is on another item."""

        rows: "Rows[Any]"

    @dataclass
    class Chosen(Message):
        """A click on the selected item, which stands for Enter."""

        rows: "Rows[Any]"

    def __init__(
        self,
        draw: Callable[[T, int], Content],
        key: Callable[[T], Hashable],
        *,
        follow: bool = False,
        id: str | None = None,
        classes: str | None = None,
    ) -> None:
        """`draw` gets an item and the width. With `follow`, a cursor on the last item stays on the last."""
        super().__init__(id=id, classes=classes)
        self._draw = draw
        self._key = key
        self._follow = follow
        self.items: Sequence[T | Content] = ()
        self.cursor = 0

    @property
    def selected(self) -> T | None:
        item = self.items[self.cursor] if self.items else None
        return None if isinstance(item, Content) else item

    @property
    def following(self) -> bool:
        at_end = not self.size.height or self.top + self.page_height >= self.count
        return self._follow and self.cursor >= self.count - 1 and at_end

    def show(self, items: Sequence[T | Content], *, from_top: bool = False) -> None:
        following, selected, top = self.following, self._key_at(self.cursor), self.top
        anchor = self._nearest(top, 1)
        anchor_key = self._key_at(anchor)
        self.items = items
        if from_top:
            self.cursor, top = self._nearest(0, 1), 0
        elif following:
            self.cursor, top = max(len(items) - 1, 0), len(items)
        else:
            self.cursor = self._nearest(self._find(selected, self.cursor), 1)
            top = top and top + self._find(anchor_key, anchor) - anchor
        self.set_count(len(items), top)
        if self._key_at(self.cursor) != selected:
            self.post_message(self.Moved(self))

    def select(self, key: Hashable) -> None:
        self.move_to(self._find(key, self.cursor))

    def move_to(self, index: int, direction: int = 1) -> None:
        before, self.cursor = self.cursor, self._nearest(index, direction)
        self.reveal(self.cursor)
        if self.cursor != before:
            self.redraw_line(before)
            self.redraw_line(self.cursor)
            self.post_message(self.Moved(self))

    def action_move(self, lines: int) -> None:
        self.move_to(self.cursor + lines, 1 if lines > 0 else -1)

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is None or self.top + offset.y >= self.count:
            return
        if self.top + offset.y == self.cursor:
            self.post_message(self.Chosen(self))
        else:
            self.move_to(self.top + offset.y, -1)

    def on_resize(self) -> None:
        self.reveal(self.cursor)

    def line(self, index: int, width: int) -> Content:
        item = self.items[index]
        if isinstance(item, Content):
            return item.pad_left(1)
        pointer = ("▌", "$primary") if index == self.cursor else " "
        return Content.assemble(pointer, self._draw(item, width - 2))

    def backdrop(self, index: int) -> str:
        if index != self.cursor or self.selected is None:
            return ""
        return "on $foreground 14%" if self.has_focus or not self.can_focus else "on $foreground 6%"

    def _key_at(self, index: int) -> Hashable:
        item = self.items[index] if index < len(self.items) else None
        return None if item is None or isinstance(item, Content) else self._key(item)

    def _find(self, key: Hashable, likely: int) -> int:
        """Where the item with this key is now; `likely` when it is gone."""
        if key is None or self._key_at(likely) == key:
            return likely
        return next((index for index in range(len(self.items)) if self._key_at(index) == key), likely)

    def _nearest(self, index: int, direction: int) -> int:
        """The closest item that can be selected, looking in `direction` first."""
        count = len(self.items)
        index = max(0, min(index, count - 1))
        for step in (direction, -direction) if count else ():
            for candidate in range(index, count if step > 0 else -1, step):
                if not isinstance(self.items[candidate], Content):
                    return candidate
        return index
