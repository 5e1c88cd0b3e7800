"""The desk: five panes that follow one cursor."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.message import Message
from textual.screen import Screen
from textual.timer import Timer

from glassdesk.desk.explaining import Explainer
from glassdesk.desk.workspace import Workspace
from glassdesk.records.explanation import LAST_SWITCH, TYPICAL, Explanation, Question
from glassdesk.records.session import Place, Session
from glassdesk.tui.cursor import Cursor
from glassdesk.tui.panes.agents import AgentsPane
from glassdesk.tui.panes.base import Follower, Moved, Pane
from glassdesk.tui.panes.orders import OrdersPane
from glassdesk.tui.panes.status import Header, Hints
from glassdesk.tui.panes.value import ValuePane
from glassdesk.tui.panes.why import WhyPane
from glassdesk.tui.panes.words import LONGEST_LINE, WordsPane
from glassdesk.tui.prefetch import Prefetcher
from glassdesk.tui.telling import Teller

Parts = tuple[type[Header], type[Pane], type[Pane], type[Pane], type[Hints]]
PAGE_DAYS = 20
LONG_NOTE = 760
"""Characters in an expert's note on a day with orders."""


class Explained(Message):
    def __init__(self, question: Question | None, failure: str | None) -> None:
        super().__init__()
        self.question, self.failure = question, failure


class Told(Message):
    """The teller has new words."""


class DeskScreen(Screen[None]):
    PARTS: ClassVar[Parts] = Header, AgentsPane, ValuePane, OrdersPane, Hints
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,l", "step(1)", "Next day", id="next_day"),
        Binding("left,h", "step(-1)", "Previous day", id="previous_day"),
        Binding("pagedown", f"step({PAGE_DAYS})", f"{PAGE_DAYS} days on", id="page_on"),
        Binding("pageup", f"step({-PAGE_DAYS})", f"{PAGE_DAYS} days back", id="page_back"),
        Binding("home,g", "step(-1000000)", "First day", id="first_day"),
        Binding("end,G", "step(1000000)", "Last day", id="last_day"),
        Binding("n", "switch(1)", "Next switch", id="next_switch"),
        Binding("N", "switch(-1)", "Previous switch", id="previous_switch"),
        Binding("slash", "tool('go_to')", "Go to a date, ticker or agent", id="go_to"),
        Binding("space", "play", "Play or pause", id="play"),
        Binding("plus,equals_sign", "pace(2)", "Play faster", id="faster"),
        Binding("minus", "pace(0.5)", "Play slower", id="slower"),
        Binding("down,j", "select(1)", "Next row in the pane", id="down"),
        Binding("up,k", "select(-1)", "Previous row in the pane", id="up"),
        Binding("a", "agent(1)", "Next agent", id="next_agent"),
        Binding("A", "agent(-1)", "Previous agent", id="previous_agent"),
        Binding("t", "ticker(1)", "Next ticker", id="next_ticker"),
        Binding("T", "ticker(-1)", "Previous ticker", id="previous_ticker"),
        Binding("p", "subject", "Explain the ticker or the preference", id="subject"),
        Binding("r", "reference", "Compare with typical or the last switch", id="reference"),
        Binding("m", "method(1)", "Next method for the bars", id="next_method"),
        Binding("M", "method(-1)", "Previous method for the bars", id="previous_method"),
        Binding("w", "tool('what_if')", "What if an input were different", id="what_if"),
        Binding("u", "tool('audit')", "Audit the agent", id="audit"),
        Binding("e", "audience", "Novice or expert", id="audience"),
        Binding("c", "tool('narration')", "How the decision is told, and by whom", id="narration"),
        Binding("i", "tool('narration', 'ask')", "Ask about this decision", id="ask"),
        Binding("z", "zoom", "Zoom the pane", id="zoom"),
        Binding("escape", "back", "Unzoom, or let go of the ticker", id="back"),
        Binding("b", "tool('scoreboard')", "Scoreboard", id="scoreboard"),
        Binding("x", "tool('export')", "Export", id="export"),
        Binding("v", "tool('review')", "Review the profit, and search", id="review"),
        Binding("o", "tool('notes')", "Notes on this decision", id="notes"),
        Binding("f", "tool('notes', 'flag')", "Flag or unflag this decision", id="flag"),
        Binding("y", "tool('play_along')", "Play along: your own choice", id="play_along"),
        Binding("d", "tool('advice')", "Ask the agent about your own allocation", id="advise"),
        Binding("D", "tool('patience')", "The patience dial: how often it acts", id="patience"),
        Binding("P", "tool('paper_step')", "Bring the paper account up to date", id="paper_step"),
        Binding("V", "tool('export', 'verify')", "Verify the session", id="verify"),
        Binding("R", "tool('rating')", "Rate this explanation", id="rate"),
        Binding("s", "app.sessions", "Sessions", id="sessions"),
        Binding("question_mark,f1", "tool('help')", "Help", id="help"),
        *(Binding(str(number), f"pane({number})", show=False) for number in range(1, 6)),
    ]

    def __init__(self, workspace: Workspace, session: Session, place: Place) -> None:
        super().__init__()
        self._workspace = workspace
        self.cursor = Cursor(session, replace(place, audience=place.audience or workspace.settings.app.audience))
        self._explainer = Explainer(workspace, session)
        self._prefetcher = Prefetcher(self._explainer, lambda *news: self.post_message(Explained(*news)))
        self._pace = workspace.settings.app.days_per_second
        self._player: Timer | None = None
        self.teller = Teller(workspace, self._explainer, lambda: self.post_message(Told()))
        self._why, self._words = WhyPane(self.cursor), WordsPane(self.cursor)
        self._panes: list[Pane] = [kind(self.cursor) for kind in self.PARTS[1:4]]
        self._panes += [self._why, self._words]
        self._header, self._hints = self.PARTS[0](self.cursor), self.PARTS[4](self.cursor)

    def compose(self) -> ComposeResult:
        yield self._header
        yield Horizontal(*self._panes[:2], id="top")
        yield Horizontal(*self._panes[2:4], id="middle")
        yield self._panes[4]
        yield self._hints

    def on_mount(self) -> None:
        self.call_after_refresh(lambda: self.move(self.cursor))

    async def on_unmount(self) -> None:
        self.teller.follow(None)
        await asyncio.to_thread(self._prefetcher.close)

    def on_resize(self) -> None:
        width, height = self.size
        accounts = len(self.cursor.session.tracks)
        rows = len(self.cursor.agents) + (not self.cursor.session.card.goal)
        top = min(max(rows + 2, 7), 8) if height < 28 else max(min(accounts + 3, height // 3), 8, (height - 6) // 3)
        self.query_one("#top").styles.height = top
        self._panes[4].styles.height = (
            7 if height < 28 else min(2 - LONG_NOTE // -min(width, LONGEST_LINE), height // 4)
        )

    def on_screen_suspend(self) -> None:
        self._pause()
        self.teller.follow(None)

    def on_screen_resume(self) -> None:
        self.teller.follow(self.cursor.request)

    def move(self, cursor: Cursor) -> None:
        self.cursor, self._explainer.session = cursor, cursor.session
        self._show([self._header, *self._panes[:4], self._hints], self._explainer.known(cursor.question))
        self._prefetcher.follow(cursor)
        self.teller.follow(cursor.request, may_ask=not self._player)

    def use_writer(self, workspace: Workspace) -> None:
        """The one that this workspace's settings name."""
        self.teller.follow(None)
        self.teller = Teller(workspace, self._explainer, lambda: self.post_message(Told()))

    def _show(self, parts: Sequence[Follower], explanation: Explanation | str | None) -> None:
        self._words.telling = self.teller.known(self.cursor.request)
        self._words.show(self.cursor, explanation)
        self._why.marked = self._words.chosen_features
        for part in parts:
            part.show(self.cursor, explanation)

    def on_told(self) -> None:
        self._show([self._why], self._why.explanation)

    def on_moved(self, message: Moved) -> None:
        if message.cursor:
            self.move(message.cursor)

    def on_explained(self, message: Explained) -> None:
        if message.question is None:
            self.notify(message.failure or "", title="Not saved", severity="error", markup=False)
        elif message.question == self.cursor.question and not isinstance(self._why.explanation, Explanation):
            self._show([self._why], message.failure or self._explainer.known(message.question))

    def action_step(self, days: int) -> None:
        self.move(self.cursor.stepped(days))

    def action_switch(self, direction: int) -> None:
        if found := self.cursor.next_switch(direction):
            self.move(found)
        else:
            self.notify(f"{self.cursor.label} has no {'later' if direction > 0 else 'earlier'} switch.", markup=False)

    def action_select(self, step: int) -> None:
        if moved := self.focused_pane.select(step):
            self.move(moved)

    def action_agent(self, step: int) -> None:
        self.move(self.cursor.next_agent(step))

    def action_ticker(self, step: int) -> None:
        self.move(self.cursor.next_ticker(step))

    def action_subject(self) -> None:
        self.move(self.cursor.moved(on_preference=not self.cursor.place.on_preference))

    def action_reference(self) -> None:
        self.move(self.cursor.moved(reference=LAST_SWITCH if self.cursor.place.reference == TYPICAL else TYPICAL))
        if self.cursor.question.reference != self.cursor.place.reference:
            self.notify("The bars compare with a typical day before the first switch, and for conditional values.")

    def action_audience(self) -> None:
        self.move(self.cursor.for_other_audience())

    def action_method(self, step: int) -> None:
        self.move(self.cursor.next_method(step))

    def action_pane(self, number: int) -> None:
        self.minimize()
        self._panes[number - 1].focus()

    def action_zoom(self) -> None:
        if self.maximized:
            self.minimize()
        else:
            self.maximize(self.focused_pane, container=False)

    def action_back(self) -> None:
        self.move(self.cursor.moved(ticker=None))

    def action_play(self) -> None:
        if self._player:
            self._pause()
            self.teller.follow(self.cursor.request)
        else:
            self.teller.follow(None)
            self._player = self.set_interval(1 / self._pace, self._play_a_day)
            self._hints.pace = self._pace
            self._hints.redraw()

    def action_pace(self, factor: float) -> None:
        self._pace = min(max(self._pace * factor, 0.25), 32)
        if self._player:
            self._pause()
            self.action_play()
        else:
            self.notify(f"Space plays {self._pace:g} step{'s' * (self._pace != 1)} a second.")

    def _play_a_day(self) -> None:
        self.action_step(1)
        if self.cursor.day == len(self.cursor.session.dates) - 1:
            self._pause()

    def _pause(self) -> None:
        if self._player:
            self._player.stop()
            self._player = self._hints.pace = None
            self._hints.redraw()

    @work(exclusive=True)
    async def action_tool(self, module: str, function: str = "run") -> None:
        """Hand over to another screen's module, which may move the cursor. Loading it sooner would slow the start."""
        tool = getattr(import_module(f"{__package__}.{module}"), function)
        before = self.cursor
        after = await tool(self, self._workspace, before)
        if after and after.session.card.name != before.session.card.name:
            self.app.switch_screen(type(self)(self._workspace, after.session, after.place))
        elif after:
            # Keys may have moved on while a quick tool was at work.
            self.move(replace(after, place=self.cursor.place if after.place == before.place else after.place))

    @property
    def focused_pane(self) -> Pane:
        return self.focused if isinstance(self.focused, Pane) else self._panes[0]
