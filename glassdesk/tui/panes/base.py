"""What every pane shares: it draws plain lines for the cursor, so no text can act as markup."""

from typing import ClassVar

from rich.segment import Segment
from rich.style import Style
from textual.content import Content
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from glassdesk.formats import plain
from glassdesk.records.explanation import Explanation
from glassdesk.tui.cursor import Cursor
from glassdesk.tui.drawing import Line

AGENT_COLOURS = 6
ROLES = {"faint", "strong", "accent", "up", "down", "alert", *(f"agent{n}" for n in range(AGENT_COLOURS))}


def agent_role(position: int) -> str:
    return f"agent{position % AGENT_COLOURS}"


class Moved(Message):
    """A pane asks for the cursor to move."""

    def __init__(self, cursor: Cursor | None) -> None:
        super().__init__()
        self.cursor = cursor


class Lines(Widget):
    COMPONENT_CLASSES: ClassVar[set[str]] = ROLES
    ALLOW_SELECT = False

    def __init__(self, cursor: Cursor) -> None:
        super().__init__()
        self.cursor = cursor
        self.explanation: Explanation | str | None = None
        """For the cursor's question: None while it is being worked out, and a message if that failed."""
        self._strips: list[Strip] | None = None

    def draw(self, width: int, height: int) -> list[Line]:
        raise NotImplementedError

    def show(self, cursor: Cursor, explanation: Explanation | str | None) -> None:
        self.cursor, self.explanation = cursor, explanation
        self.redraw()

    def redraw(self) -> None:
        self._strips = None
        self.refresh()

    def on_resize(self) -> None:
        self.redraw()

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._strips = None

    def render_line(self, y: int) -> Strip:
        width, height = self.size
        if self._strips is None:
            styles: dict[str, Style] = {"": self.rich_style}
            lines = self.draw(width, height)[:height]
            for role in {role for line in lines for _, role in line} - {""}:
                styles[role] = self.get_component_rich_style(role)
            rows = ([Segment(plain(text), styles[role]) for text, role in line if text] for line in lines)
            self._strips = [Strip(row).adjust_cell_length(width, styles[""]) for row in rows]
        return self._strips[y] if y < len(self._strips) else Strip.blank(width, self.rich_style)


class Pane(Lines, can_focus=True):
    NUMBER: ClassVar[int]
    GUIDE: ClassVar[str]
    """How to read the pane, for the help screen."""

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
        title, footnote = self.titles()
        self.border_title = Content(plain(f"{self.NUMBER} {title}"))
        self.border_subtitle = Content(plain(footnote))
