"""Charts that lead up to the desk's day, and follow the same keys."""

import asyncio
from typing import ClassVar

from textual import work
from textual.binding import BindingType

from glassdesk.desk import picturing
from glassdesk.desk.explaining import Explainer
from glassdesk.desk.workspace import Workspace
from glassdesk.errors import GlassdeskError
from glassdesk.records.views import View
from glassdesk.tui.cursor import Cursor, cycled
from glassdesk.tui.drawing import Line, tab_line
from glassdesk.tui.keys import Hint, bind, numbered
from glassdesk.tui.screens.desk import DeskScreen
from glassdesk.tui.screens.sheet import Sheet

ALLOCATION, SIDE_BY_SIDE, PRICE = TABS = "Allocation", "Side by side", "Price"
LEAST_SPAN = 15


async def run(desk: DeskScreen, workspace: Workspace, cursor: Cursor, tab: str) -> Cursor:
    return await desk.app.push_screen_wait(ChartsScreen(cursor, desk.explainer, tab))


class ChartsScreen(Sheet):
    GUIDE = (
        "Nothing here comes from after the day in the heading. Allocation has a row for each holding, taller "
        "where it was larger. Side by side sets two agents' bars for the same question on one scale. Price marks the "
        "days when the agent's orders filled, ▲ for a buy and ▼ for a sale, between the Bollinger bands: prices "
        "spend most days inside those, and they widen when the price swings."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("next_day", "right,l", "step(1)", "Next day"),
        bind("previous_day", "left,h", "step(-1)", "Previous day"),
        bind("next_switch", "n", "switch(1)", "Next switch"),
        bind("previous_switch", "N", "switch(-1)", "Previous switch"),
        bind("next_agent", "a", "agent(1)", "Next agent"),
        bind("previous_agent", "A", "agent(-1)", "Previous agent"),
        bind("other_agent", "o", "other", "Set another agent beside it"),
        bind("next_ticker", "t", "ticker(1)", "Next ticker"),
        bind("previous_ticker", "T", "ticker(-1)", "Previous ticker"),
        bind("subject", "p", "subject", "Compare the ticker or the preference"),
        bind("fewer_days", "plus,equals_sign", "span(0.5)", "Show fewer days"),
        bind("more_days", "minus", "span(2)", "Show more days"),
        *numbered("tab", TABS),
    ]

    def __init__(self, cursor: Cursor, explainer: Explainer, tab: str) -> None:
        # Or the chart would jump to each day's biggest change.
        super().__init__(cursor.moved(ticker=cursor.ticker))
        self._followed = None if cursor.place.ticker else cursor.ticker
        self._explainer, self._tab, self._span = explainer, tab, picturing.SPAN
        self._tabs, self._other = TABS[:2] if cursor.session.card.goal else TABS, cursor.next_agent(1).agent
        self._compared = View(SIDE_BY_SIDE, [], "Working it out…")

    def on_mount(self) -> None:
        if self._tab == SIDE_BY_SIDE:
            self._compare(self.cursor)

    def view(self) -> View:
        cursor, days = self.cursor, picturing.days_up_to(self.cursor.day, self._span)
        if self._tab == PRICE:
            return picturing.price_view(cursor.session, cursor.agent, cursor.ticker, days, cursor.expert)
        if self._tab == ALLOCATION:
            return picturing.allocation_view(cursor.session, cursor.agent, days, cursor.expert)
        return self._compared

    def heading(self, width: int) -> Line:
        return tab_line("Charts", self._tabs, self._tab, str(self.cursor.session.date_of(self.cursor.day)), width)

    def own_hints(self) -> list[Hint]:
        paired = self._tab == SIDE_BY_SIDE
        return [
            (0, "previous_day next_day", "year" if self.cursor.session.card.goal else "day"),
            (1, "next_agent", "agent"),
            *[(0, "other_agent", "other"), (2, "subject", "stay/switch")] * paired,
            *[(1, "next_ticker", "ticker")] * (self._tab != ALLOCATION),
            *[(2, "fewer_days more_days", "zoom")] * (not paired),
        ]

    def action_tab(self, position: int) -> None:
        self._tab = self._tabs[min(position, len(self._tabs) - 1)]
        self._look(self.cursor)

    def action_step(self, days: int) -> None:
        self._look(self.cursor.stepped(days))

    def action_switch(self, direction: int) -> None:
        self._look(self.cursor.next_switch(direction) or self.cursor)

    def action_agent(self, step: int) -> None:
        self._look(self.cursor.next_agent(step))

    def action_other(self) -> None:
        self._other = cycled(self.cursor.agents, self._other, 1)
        self._look(self.cursor)

    def action_ticker(self, step: int) -> None:
        self._look(self.cursor.next_ticker(step))

    def action_subject(self) -> None:
        self._look(self.cursor.on_other_subject())

    def action_audience(self) -> None:
        self._look(self.cursor.for_other_audience())

    def action_span(self, factor: float) -> None:
        most = self.cursor.day + 1 if factor < 1 else len(self.cursor.session.dates)
        self._span = max(int(min(self._span, most) * factor), LEAST_SPAN)
        self.show()

    def action_close(self) -> None:
        self.dismiss(self.cursor.moved(ticker=None) if self.cursor.place.ticker == self._followed else self.cursor)

    def _look(self, cursor: Cursor) -> None:
        self.cursor = cursor
        if self._other == cursor.agent:
            self._other = cursor.next_agent(1).agent
        if self._tab == SIDE_BY_SIDE:
            self._compare(cursor)
        self.show(from_top=True)

    @work(exclusive=True)
    async def _compare(self, cursor: Cursor) -> None:
        subject = self._explainer, cursor.question, self._other, cursor.expert
        try:
            self._compared = await asyncio.to_thread(picturing.side_by_side, *subject)
        except GlassdeskError as error:
            self._compared = View(SIDE_BY_SIDE, [], str(error))
        self.show()
