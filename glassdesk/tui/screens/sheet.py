"""Full screens that show one view: its charts, and beneath them its reading."""

from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import BindingType
from textual.content import Content
from textual.events import Click

from glassdesk.formats import plain
from glassdesk.records.views import Link, Table, View
from glassdesk.tui.charts import draw_charts, paragraph
from glassdesk.tui.cursor import Cursor
from glassdesk.tui.drawing import Line
from glassdesk.tui.keys import Hint, KeyedScreen, bind
from glassdesk.tui.panes.base import Lines
from glassdesk.tui.panes.hints import HintBar

LONGEST_LINE = 150


class Canvas(Lines):
    def __init__(self, draw: Callable[[int, int], list[Line]], classes: str = "") -> None:
        super().__init__(classes=classes)
        self._draw = draw

    def draw(self, width: int, height: int) -> list[Line]:
        return self._draw(width, height)


class Sheet(KeyedScreen[Cursor]):
    """It hands back the cursor, which its keys may have moved."""

    GUIDE: str
    READING_FIRST = False
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("down", "down,j", "scroll(1)", "Scroll down"),
        bind("up", "up,k", "scroll(-1)", "Scroll up"),
        bind("page_on", "pagedown", "scroll(10)", "A page down"),
        bind("page_back", "pageup", "scroll(-10)", "A page up"),
        bind("audience", "e", "audience", "Novice or expert"),
        bind("help", "question_mark,f1", "help", "Help"),
        bind("back", "escape", "close", "Back to the desk"),
    ]

    def __init__(self, cursor: Cursor) -> None:
        super().__init__()
        self.cursor, self._view, self._top = cursor, View("", [], ""), 0
        self.row = self._first_link = 0
        self._tab_bar = Canvas(lambda width, _: [self.heading(width)])
        self._charts, self._reading = Canvas(self._draw_charts, "charts"), Canvas(self._draw_reading, "reading")

    def view(self) -> View:
        raise NotImplementedError

    def heading(self, width: int) -> Line:
        raise NotImplementedError

    def own_hints(self) -> list[Hint]:
        raise NotImplementedError

    def hints(self) -> list[Hint]:
        audience = 3, "audience", "novice" if self.cursor.expert else "expert"
        return [*self.own_hints(), audience, (5, "palette", "all actions"), (0, "help", "help"), (0, "back", "back")]

    def compose(self) -> ComposeResult:
        yield self._tab_bar
        yield from (self._charts, self._reading)[:: -1 if self.READING_FIRST else 1]
        yield HintBar()

    def on_mount(self) -> None:
        self.show()

    def on_resize(self) -> None:
        self._reading.styles.height = 2 + max(len(self._draw_reading(self.size.width - 4, 0)), 3)

    def on_click(self, event: Click) -> None:
        """On a tab, or on a row. A second click on the row opens it."""
        if (tab := f"tab_{self._tab_bar.text_at(event)[:1]}") in self.actions:
            self.perform(tab)
        elif event.screen_offset in self._charts.content_region:
            row = event.screen_y - self._charts.content_region.y + self._top - self._first_link
            if self._view.links and row == self.row and "open" in self.actions:
                self.perform("open")
            elif 0 <= row < len(self._view.links):
                self.action_scroll(row - self.row)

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
        for canvas in self.query(Lines):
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

        self.app.push_screen(HelpScreen(self._view.title, self.GUIDE, self, self.cursor))

    def _draw_charts(self, width: int, height: int) -> list[Line]:
        view = self._view
        if view.links and isinstance(table := view.charts[-1], Table):
            view = replace(view, charts=[*view.charts[:-1], replace(table, marked=frozenset([1 + self.row]))])
        lines = draw_charts(view, width, height)
        self._first_link = len(lines) - len(view.links)
        if view.links:
            chosen = self._first_link + self.row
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

    def own_hints(self) -> list[Hint]:
        return [(1, "up down", "scroll")]
