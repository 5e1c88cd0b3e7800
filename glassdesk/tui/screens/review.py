"""The review: profit by ticker and by day, and the decisions behind it."""

from typing import ClassVar

from textual import work
from textual.binding import BindingType
from textual.screen import Screen

from glassdesk.desk.reviewing import Reviewer, search
from glassdesk.desk.workspace import Workspace
from glassdesk.records.session import YOU
from glassdesk.records.views import View
from glassdesk.tui.cursor import Cursor, cycled
from glassdesk.tui.drawing import Line, tab_line
from glassdesk.tui.fast_typing import hold_keys
from glassdesk.tui.keys import Hint, bind, numbered
from glassdesk.tui.screens.dialog import QuestionScreen
from glassdesk.tui.screens.period import PeriodScreen
from glassdesk.tui.screens.sheet import Sheet
from glassdesk.tui.screens.work import attempt

SEARCH = "Search"


async def run(desk: Screen[None], workspace: Workspace, cursor: Cursor) -> Cursor | None:
    reviewer = await attempt(desk, "Review", lambda *_: Reviewer(workspace, cursor.session))
    return await desk.app.push_screen_wait(ReviewScreen(cursor, reviewer)) if reviewer else None


class ReviewScreen(Sheet):
    GUIDE = (
        "The review looks back at a range of days, from the close before the first to the close of the last. Profit "
        "by ticker and by day is net of fees, and sums to the cent. <open> on a row opens its decision on the desk: "
        "for a gain or a loss, the one that opened the position."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("next_view", "right,l", "turn(1)", "Next tab"),
        bind("previous_view", "left,h", "turn(-1)", "Previous tab"),
        bind("open", "enter", "open", "Open the decision"),
        bind("next_agent", "a", "account(1)", "Next agent"),
        bind("previous_agent", "A", "account(-1)", "Previous agent"),
        bind("period", "d", "period", "Choose the days"),
        bind("go_to", "slash", "search", "Search by ticker, date or note"),
        *numbered("tab", [f"tab {number}" for number in range(1, 7)]),
    ]
    READING_FIRST = True

    def __init__(self, cursor: Cursor, reviewer: Reviewer) -> None:
        super().__init__(cursor)
        self._reviewer, self._account, self._tab = reviewer, cursor.agent, "Summary"
        self._look(cursor.hindsight)

    def view(self) -> View:
        return self._views[self._tab]

    def heading(self, width: int) -> Line:
        return tab_line("Review", list(self._views), self._tab, self.cursor.period(self._days), width)

    def own_hints(self) -> list[Hint]:
        rows = [(1, "up down", "select"), (0, "open", "open")] * bool(self.view().links)
        return [
            (0, "previous_view next_view", "tab"),
            *rows,
            (1, "next_agent", "agent"),
            (0, "period", "days"),
            (1, "go_to", "search"),
        ]

    def action_turn(self, step: int) -> None:
        self._tab = cycled(list(self._views), self._tab, step)
        self.show(from_top=True)

    def action_tab(self, position: int) -> None:
        self._tab = list(self._views)[min(position, len(self._views) - 1)]
        self.show(from_top=True)

    def action_account(self, step: int) -> None:
        self._account = cycled(self.cursor.session.card.players, self._account, step)
        self._look(self._days)
        self.show(from_top=True)

    def action_open(self) -> None:
        if link := self.link:
            agent = self.cursor.agent if link.agent == YOU else link.agent
            self.dismiss(
                self.cursor.moved(agent=agent, day=link.day, ticker=link.ticker, on_preference=not link.ticker)
            )

    async def action_period(self) -> None:
        await hold_keys(self.app, self._choose_days())

    async def action_search(self) -> None:
        await hold_keys(self.app, self._search())

    @work
    async def _choose_days(self) -> None:
        if days := await self.app.push_screen_wait(PeriodScreen("Review", self.cursor.session, self._days)):
            self._look(days)
            self.show(from_top=True)

    @work
    async def _search(self) -> None:
        question = QuestionScreen(SEARCH, "A ticker, words in a note, or a day, month or year.")
        if text := await self.app.push_screen_wait(question):
            self._views[SEARCH], self._tab = search(self.cursor.session, text, self._days)[1], SEARCH
            self.show(from_top=True)

    def _look(self, days: range) -> None:
        self._days, self._views = days, self._reviewer.views(self._account, days)
        self._tab, self.cursor = self._tab if self._tab in self._views else "Summary", self.cursor.having_seen(days)
