"""The desk: five panes that follow one cursor."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal
from textual.message import Message
from textual.timer import Timer

from glassdesk.desk.explaining import Explainer
from glassdesk.desk.workspace import Workspace
from glassdesk.records.explanation import LAST_SWITCH, TYPICAL, Explanation, Question
from glassdesk.records.session import Place, Session
from glassdesk.tui.cursor import Cursor
from glassdesk.tui.fast_typing import hold_keys
from glassdesk.tui.keys import Hint, KeyedScreen
from glassdesk.tui.panes.agents import AgentsPane
from glassdesk.tui.panes.base import Follower, Moved, Pane
from glassdesk.tui.panes.header import Header
from glassdesk.tui.panes.hints import HintBar
from glassdesk.tui.panes.orders import OrdersPane
from glassdesk.tui.panes.tour import ROWS, Tour
from glassdesk.tui.panes.value import ValuePane
from glassdesk.tui.panes.why import WhyPane
from glassdesk.tui.panes.words import LONGEST_LINE, WordsPane
from glassdesk.tui.prefetch import Prefetcher
from glassdesk.tui.screens.desk_actions import ACTIONS, trading_hints
from glassdesk.tui.telling import Teller

Parts = tuple[type[Header], type[Pane], type[Pane], type[Pane]]
LONG_NOTE = 760
"""Characters in an expert's note on a day with orders."""


class Explained(Message):
    def __init__(self, question: Question | None, failure: str | None) -> None:
        super().__init__()
        self.question, self.failure = question, failure


class Told(Message):
    """The teller has new words."""


class DeskScreen(KeyedScreen[None]):
    PARTS: ClassVar[Parts] = Header, AgentsPane, ValuePane, OrdersPane
    BINDINGS: ClassVar[list[BindingType]] = ACTIONS

    def __init__(self, workspace: Workspace, session: Session, place: Place, with_tour: bool = False) -> None:
        super().__init__()
        self._workspace = workspace
        self.cursor = Cursor(session, replace(place, audience=place.audience or workspace.settings.app.audience))
        self.explainer = Explainer(workspace, session)
        self._prefetcher = Prefetcher(self.explainer, lambda *news: self.post_message(Explained(*news)))
        self._pace = workspace.settings.app.days_per_second
        self._player: Timer | None = None
        self.teller = Teller(workspace, self.explainer, lambda: self.post_message(Told()))
        self._why, self._words = WhyPane(self.cursor), WordsPane(self.cursor)
        self._panes: list[Pane] = [kind(self.cursor) for kind in self.PARTS[1:]]
        self._panes += [self._why, self._words]
        self._header, self._tour, self._hints = self.PARTS[0](self.cursor), Tour(), HintBar()
        self._tour.go_to(0 if with_tour else None)

    def compose(self) -> ComposeResult:
        yield self._header
        yield Horizontal(*self._panes[:2], id="top")
        yield Horizontal(*self._panes[2:4], id="middle")
        yield self._panes[4]
        yield self._tour
        yield self._hints

    def own_hints(self) -> list[Hint]:
        return trading_hints(self.cursor)

    def hints(self) -> list[Hint]:
        touring = [(0, "open", "go on"), (0, "back", "end the tour")] * (self._tour.stop is not None)
        return [
            *touring,
            *self.own_hints(),
            (2, "audience", "novice" if self.cursor.expert else "expert"),
            *[(0, "play", "pause"), (0, "faster slower", f"{self._pace:g} a second")] * bool(self._player),
            *[(4, "play", "play")] * (not self._player),
            (8, "sessions", "sessions"),
            (1, "palette", "all actions"),
            (0, "help", "help"),
            (1, "quit", "quit"),
        ]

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
        roomy = min(2 - LONG_NOTE // -min(width, LONGEST_LINE), height // 4)
        self._panes[4].styles.height = 7 - ROWS * (self._tour.stop is not None) if height < 28 else roomy
        self._header.redraw()

    def on_screen_suspend(self) -> None:
        self._pause()
        self.teller.follow(None)

    def on_screen_resume(self) -> None:
        self.teller.follow(self.cursor.request)

    def move(self, cursor: Cursor) -> None:
        self.cursor, self.explainer.session = cursor, cursor.session
        self._show([self._header, *self._panes[:4]], self.explainer.known(cursor.question))
        self._hints.redraw()
        self._prefetcher.follow(cursor)
        self.teller.follow(cursor.request, may_ask=not self._player)

    def use_writer(self, workspace: Workspace) -> None:
        """The one that this workspace's settings name."""
        self.teller.follow(None)
        self.teller = Teller(workspace, self.explainer, lambda: self.post_message(Told()))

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
            self._show([self._why], message.failure or self.explainer.known(message.question))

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
        self.move(self.cursor.on_other_subject())

    def action_reference(self) -> None:
        self.move(self.cursor.moved(reference=LAST_SWITCH if self.cursor.place.reference == TYPICAL else TYPICAL))
        if self.cursor.question.reference != self.cursor.place.reference:
            self.notify("The bars compare with a typical day before the first switch, and for conditional values.")

    def action_audience(self) -> None:
        self.move(self.cursor.for_other_audience())

    def action_method(self, step: int) -> None:
        self.move(self.cursor.next_method(step))

    def action_pane(self, position: int) -> None:
        self.minimize()
        self.set_focus(self._panes[position])

    def action_tour(self, stop: int | None = 0) -> None:
        self._tour.go_to(stop)
        self.action_pane(self._tour.pane - 1)
        self.on_resize()
        self._hints.redraw()

    def action_onward(self) -> None:
        if self._tour.stop is not None:
            self.action_tour(self._tour.stop + 1)

    def action_zoom(self) -> None:
        if self.maximized:
            self.minimize()
        else:
            self.maximize(self.focused_pane, container=False)

    def action_back(self) -> None:
        if self._tour.stop is None:
            self.move(self.cursor.moved(ticker=None))
        else:
            self.action_tour(None)

    def action_play(self) -> None:
        if self._player:
            self._pause()
            self.teller.follow(self.cursor.request)
        else:
            self.teller.follow(None)
            self._player = self.set_interval(1 / self._pace, self._play_a_day)
            self._hints.redraw()

    def action_pace(self, factor: float) -> None:
        self._pace = min(max(self._pace * factor, 0.25), 32)
        if self._player:
            self._pause()
            self.action_play()
        else:
            self.notify(f"It will play {self._pace:g} step{'s' * (self._pace != 1)} a second.")

    def _play_a_day(self) -> None:
        self.action_step(1)
        if self.cursor.day == len(self.cursor.session.dates) - 1:
            self._pause()

    def _pause(self) -> None:
        if self._player:
            self._player.stop()
            self._player = None
            self._hints.redraw()

    async def action_tool(self, module: str, function: str = "run", *arguments: str) -> None:
        await hold_keys(self.app, self._use(module, function, arguments))

    @work
    async def _use(self, module: str, function: str, arguments: Sequence[str]) -> None:
        """Hand over to another screen's module, which may move the cursor. Loading it sooner would slow the start."""
        tool = getattr(import_module(f"{__package__}.{module}"), function)
        before = self.cursor
        after = await tool(self, self._workspace, before, *arguments)
        if after and after.session.card.name != before.session.card.name:
            while not self.is_active:  # A quick key has opened something on the desk that is about to go.
                await self.app.pop_screen()
            self.app.switch_screen(type(self)(self._workspace, after.session, after.place))
        elif after:
            # Keys may have moved on while a quick tool was at work.
            self.move(replace(after, place=self.cursor.place if after.place == before.place else after.place))

    @property
    def focused_pane(self) -> Pane:
        return self.focused if isinstance(self.focused, Pane) else self._panes[0]
