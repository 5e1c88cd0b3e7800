"""What every pane shares: it draws plain lines for the cursor, so no text can act as markup."""

from typing import ClassVar

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.content import Content
from textual.events import Click
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from glassdesk.formats import plain
from glassdesk.records.explanation import Explanation
from glassdesk.tui.cursor import Cursor
from glassdesk.tui.drawing import AGENT_COLOURS, Line

ROLES = {"faint", "strong", "accent", "up", "down", "alert", "chosen", *(f"agent{n}" for n in range(AGENT_COLOURS))}


class Moved(Message):
    """A pane asks for the cursor to move."""

    def __init__(self, cursor: Cursor | None) -> None:
        super().__init__()
        self.cursor = cursor


class Lines(Widget):
    COMPONENT_CLASSES: ClassVar[set[str]] = ROLES

    def __init__(self, classes: str = "") -> None:
        super().__init__(classes=classes)
        self._lines: list[Line] = []
        self._width = 0
        self._strips: dict[int, Strip] = {}
        self._role_styles: dict[str, Style] = {}

    def draw(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def redraw(self) -> None:
        """Repaint only the rows that changed."""
        width, height = self.size
        lines = [*self.draw(width, height), *[[]] * height][:height] if width and height else []
        if len(lines) != len(self._lines):
            self._strips.clear()
            self.refresh()
        elif changed := [row for row, line in enumerate(lines) if line != self._lines[row]]:
            for row in changed:
                self._strips.pop(row, None)
            self.refresh(*(Region(0, row, width, 1) for row in changed))
        self._lines, self._width = lines, width

    def text_at(self, event: Click) -> str:
        """Of the span that was clicked, if it is one of these lines'."""
        x, y = event.screen_offset - self.content_region.offset
        for text, _ in self._lines[y] if 0 <= y < len(self._lines) else ():
            if (x := x - cell_len(text)) < 0:
                return text
        return ""

    def on_resize(self) -> None:
        self._lines = []
        self.redraw()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._strips, self._role_styles = {}, {}

    def render_line(self, y: int) -> Strip:
        if y not in self._strips:
            line = self._lines[y] if y < len(self._lines) else []
            segments = [Segment(plain(text), self._style(role)) for text, role in line if text]
            self._strips[y] = Strip(segments).adjust_cell_length(self._width, self._style(""))
        return self._strips[y]

    def _style(self, role: str) -> Style:
        if role not in self._role_styles:
            self._role_styles[role] = self.get_component_rich_style(role) if role else self.rich_style
        return self._role_styles[role]


class Follower(Lines):
    """A part of the desk."""

    def __init__(self, cursor: Cursor) -> None:
        super().__init__()
        self.cursor = cursor
        self.explanation: Explanation | str | None = None
        """For the cursor's question: None while it is being worked out, and a message if that failed."""

    def show(self, cursor: Cursor, explanation: Explanation | str | None) -> None:
        self.cursor, self.explanation = cursor, explanation
        self.redraw()


class Pane(Follower, can_focus=True):
    NUMBER: ClassVar[int]
    GUIDE: ClassVar[str]
    """How to read the pane, for the help screen. `<id>` stands for that action's key."""
    _titles = "", ""

    def titles(self) -> tuple[str, str]:
        """For the top and the bottom border."""
        raise NotImplementedError

    def select(self, step: int) -> Cursor | None:
        """Where up or down leads while this pane has the focus."""
        return self.cursor.next_ticker(step)

    def on_mouse_scroll_down(self) -> None:
        self.post_message(Moved(self.select(1)))

    def on_mouse_scroll_up(self) -> None:
        self.post_message(Moved(self.select(-1)))

    def redraw(self) -> None:
        super().redraw()
        if (titles := self.titles()) != self._titles:
            self._titles = titles
            self.border_title = Content(plain(f"{self.NUMBER} {titles[0]}"))
            self.border_subtitle = Content(plain(titles[1]))
