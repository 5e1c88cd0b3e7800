"""Full screens that show one view: its charts, and beneath them its reading."""

from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.screen import Screen

from glassdesk.formats import plain
from glassdesk.records.views import Link, Table, View
from glassdesk.tui.charts import draw_charts, paragraph
from glassdesk.tui.cursor import Cursor
from glassdesk.tui.drawing import Hint, Line, hint_line
from glassdesk.tui.panes.base import Lines

LONGEST_LINE = 150


class Canvas(Lines):
    def __init__(self, draw: Callable[[int, int], list[Line]], classes: str = "") -> None:
        super().__init__(classes=classes)
        self._draw = draw

    def draw(self, width: int, height: int) -> list[Line]:
        return self._draw(width, height)


class Sheet(Screen[Cursor]):
    """It hands back the cursor, which its keys may have moved."""

    GUIDE: str
    READING_FIRST = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "scroll(1)", "Scroll down", id="down"),
        Binding("up,k", "scroll(-1)", "Scroll up", id="up"),
        Binding("pagedown", "scroll(10)", "A page down", id="page_on"),
        Binding("pageup", "scroll(-10)", "A page up", id="page_back"),
        Binding("e", "audience", "Novice or expert", id="audience"),
        Binding("question_mark,f1", "help", "Help", id="help"),
        Binding("escape", "close", "Back to the desk", id="back"),
    ]

    def __init__(self, cursor: Cursor) -> None:
        super().__init__()
        self.cursor, self._view, self._top = cursor, View("", [], ""), 0
        self.row = 0
        self._charts, self._reading = Canvas(self._draw_charts, "charts"), Canvas(self._draw_reading, "reading")

    def view(self) -> View:
        raise NotImplementedError

    def heading(self, width: int) -> Line:
        raise NotImplementedError

    def hints(self) -> list[Hint]:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        always = [(3, "e", "novice" if self.cursor.expert else "expert"), (0, "?", "help"), (0, "esc", "back")]
        yield Canvas(lambda width, _: [self.heading(width)])
        yield from (self._charts, self._reading)[:: -1 if self.READING_FIRST else 1]
        yield Canvas(lambda width, _: [hint_line([*self.hints(), *always], width)])

    def on_mount(self) -> None:
        self.show()

    def on_resize(self) -> None:
        self._reading.styles.height = 2 + max(len(self._draw_reading(self.size.width - 4, 0)), 3)

    def on_mouse_scroll_down(self) -> None:
        self.action_scroll(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_scroll(-1)

    def show(self, from_top: bool = False) -> None:
        self._view, self._top = self.view(), self._top * (not from_top)
        self.row *= not from_top
        self._charts.border_title = Content(plain(self._view.title))
        self._reading.border_title = Content(f"In words · {self.cursor.place.audience}")
        self.on_resize()
        for canvas in self.query(Canvas):
            canvas.redraw()

    @property
    def link(self) -> Link | None:
        """The chosen row's."""
        return self._view.links[self.row] if self._view.links else None

    def action_scroll(self, rows: int) -> None:
        if self._view.links:
            self.row = min(max(self.row + rows, 0), len(self._view.links) - 1)
        self._top += rows * (not self._view.links or not self.row)
        self._charts.redraw()

    def action_audience(self) -> None:
        self.cursor = self.cursor.for_other_audience()
        self.show()

    def action_close(self) -> None:
        self.dismiss(self.cursor)

    def action_help(self) -> None:
        from glassdesk.tui.screens.help import HelpScreen

        self.app.push_screen(HelpScreen(self._view.title, self.GUIDE, self))

    def _draw_charts(self, width: int, height: int) -> list[Line]:
        view = self._view
        if view.links and isinstance(table := view.charts[-1], Table):
            view = replace(view, charts=[*view.charts[:-1], replace(table, marked=frozenset([1 + self.row]))])
        lines = draw_charts(view, width, height)
        if view.links:
            chosen = len(lines) - len(view.links) + self.row
            self._top = max(min(self._top, chosen - 1), chosen - height + 1)
        self._top = max(min(self._top, len(lines) - height), 0)
        self._charts.border_subtitle = Content("more: ↓" * (len(lines) - self._top > height))
        return lines[self._top :]

    def _draw_reading(self, width: int, height: int) -> list[Line]:
        return paragraph(self._view.reading, min(width, LONGEST_LINE))


class StillSheet(Sheet):
    """A view that changes only with the audience."""

    def __init__(self, cursor: Cursor, name: str, guide: str, for_expert: Callable[[bool], View]) -> None:
        super().__init__(cursor)
        self._heading, self.GUIDE, self._for_expert = name, guide, for_expert

    def view(self) -> View:
        return self._for_expert(self.cursor.expert)

    def heading(self, width: int) -> Line:
        return [(f" {self._heading}", "strong")]

    def hints(self) -> list[Hint]:
        return [(1, "↑↓", "scroll")]
