"""The desk: five panes that follow one cursor."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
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
from glassdesk.tui.panes.words import WordsPane
from glassdesk.tui.prefetch import Prefetcher

PAGE_DAYS = 20


class Explained(Message):
    def __init__(self, question: Question | None, failure: str | None) -> None:
        super().__init__()
        self.question, self.failure = question, failure


class DeskScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,l", "step(1)", "Next day", id="next_day"),
        Binding("left,h", "step(-1)", "Previous day", id="previous_day"),
        Binding("pagedown", f"step({PAGE_DAYS})", f"{PAGE_DAYS} days on", id="page_on"),
        Binding("pageup", f"step({-PAGE_DAYS})", f"{PAGE_DAYS} days back", id="page_back"),
        Binding("home,g", "step(-1000000)", "First day", id="first_day"),
        Binding("end,G", "step(1000000)", "Last day", id="last_day"),
        Binding("n", "switch(1)", "Next switch", id="next_switch"),
        Binding("N", "switch(-1)", "Previous switch", id="previous_switch"),
        Binding("slash", "go_to", "Go to a date, ticker or agent", id="go_to"),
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
        Binding("w", "what_if", "What if an input were different", id="what_if"),
        Binding("u", "audit", "Audit the agent", id="audit"),
        Binding("e", "audience", "Novice or expert", id="audience"),
        Binding("z", "zoom", "Zoom the pane", id="zoom"),
        Binding("escape", "back", "Unzoom, or let go of the ticker", id="back"),
        Binding("b", "scoreboard", "Scoreboard", id="scoreboard"),
        Binding("x", "export", "Export", id="export"),
        Binding("s", "app.sessions", "Sessions", id="sessions"),
        Binding("question_mark,f1", "help", "Help", id="help"),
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
        self._panes: list[Pane] = [
            kind(self.cursor) for kind in (AgentsPane, ValuePane, OrdersPane, WhyPane, WordsPane)
        ]
        self._header, self._hints = Header(self.cursor), Hints(self.cursor)

    def compose(self) -> ComposeResult:
        yield self._header
        yield Horizontal(*self._panes[:2], id="top")
        yield Horizontal(*self._panes[2:4], id="middle")
        yield self._panes[4]
        yield self._hints

    def on_mount(self) -> None:
        self.call_after_refresh(lambda: self.move(self.cursor))

    async def on_unmount(self) -> None:
        await asyncio.to_thread(self._prefetcher.close)

    def on_resize(self) -> None:
        width, height = self.size
        accounts = len(self.cursor.session.tracks)
        top = 7 if height < 28 else max(min(accounts + 3, height // 3), 8, (height - 6) // 3)
        self.query_one("#top").styles.height = top
        self._panes[4].styles.height = 7 if width < 100 and height < 28 else 8 if width < 110 else 6

    def on_screen_suspend(self) -> None:
        self._pause()

    def move(self, cursor: Cursor) -> None:
        self.cursor = cursor
        self._show([self._header, *self._panes, self._hints], self._explainer.known(cursor.question))
        self._prefetcher.follow(cursor)

    def _show(self, parts: Sequence[Follower], explanation: Explanation | str | None) -> None:
        for part in parts:
            part.show(self.cursor, explanation)

    def on_moved(self, message: Moved) -> None:
        if message.cursor:
            self.move(message.cursor)

    def on_explained(self, message: Explained) -> None:
        if message.question is None:
            self.notify(message.failure or "", title="Not saved", severity="error", markup=False)
        elif message.question == self.cursor.question and not isinstance(self._panes[3].explanation, Explanation):
            self._show(self._panes[3:], message.failure or self._explainer.known(message.question))

    def action_step(self, days: int) -> None:
        self.move(self.cursor.stepped(days))

    def action_switch(self, direction: int) -> None:
        if found := self.cursor.next_switch(direction):
            self.move(found)
        else:
            self.notify(f"{self.cursor.label} has no {'later' if direction > 0 else 'earlier'} switch.", markup=False)

    def action_select(self, step: int) -> None:
        if moved := self._focused_pane.select(step):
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
            self.maximize(self._focused_pane, container=False)

    def action_back(self) -> None:
        self.move(self.cursor.moved(ticker=None))

    def action_play(self) -> None:
        if self._player:
            self._pause()
        else:
            self._player = self.set_interval(1 / self._pace, self._play_a_day)
            self._hints.pace = self._pace
            self._hints.redraw()

    def action_pace(self, factor: float) -> None:
        self._pace = min(max(self._pace * factor, 0.25), 32)
        if self._player:
            self._pause()
            self.action_play()
        else:
            self.notify(f"Space plays at {self._pace:g} days a second.")

    def _play_a_day(self) -> None:
        self.action_step(1)
        if self.cursor.day == len(self.cursor.session.dates) - 1:
            self._pause()

    def _pause(self) -> None:
        if self._player:
            self._player.stop()
            self._player = self._hints.pace = None
            self._hints.redraw()

    # Dialogs load when they are first asked for: their widgets would slow the first frame.

    def action_go_to(self) -> None:
        from glassdesk.tui.screens.go_to import GoToScreen

        self.app.push_screen(GoToScreen(self.cursor), self._follow)

    def action_export(self) -> None:
        from glassdesk.tui.screens.export import ExportScreen

        self.app.push_screen(ExportScreen(self._workspace, self.cursor.session))

    def action_scoreboard(self) -> None:
        from glassdesk.tui.screens.scoreboard import ScoreboardScreen

        self.app.push_screen(ScoreboardScreen(self.cursor.session))

    def action_help(self) -> None:
        from glassdesk.tui.screens.help import HelpScreen

        pane = self._focused_pane
        guide = f"{pane.GUIDE} For another pane, press its number and then ?."
        self.app.push_screen(HelpScreen(f"Pane {pane.NUMBER}: {pane.titles()[0]}", guide, self))

    @work(exclusive=True)
    async def action_audit(self) -> None:
        from glassdesk.desk.auditing import audit
        from glassdesk.tui.screens.audit import AuditScreen
        from glassdesk.tui.screens.work import attempt

        session, agent = self.cursor.session, self.cursor.agent
        subject = self._workspace, session, range(len(session.dates)), [agent]
        if audits := await attempt(self, "Audit", lambda report, _: audit(*subject, report=report)):
            self.app.push_screen(AuditScreen(self._workspace, self.cursor, audits), self._follow)

    @work(exclusive=True)
    async def action_what_if(self) -> None:
        from glassdesk.desk.supposing import Supposing
        from glassdesk.tui.screens.what_if import WhatIfScreen
        from glassdesk.tui.screens.work import attempt

        cursor = self.cursor
        subject = self._workspace, cursor.session, cursor.agent, cursor.day, cursor.ticker
        if supposing := await attempt(self, "What if", lambda *_: Supposing(*subject), about="Running the agent…"):
            self.app.push_screen(WhatIfScreen(cursor, supposing), self._follow)

    def _follow(self, cursor: Cursor | None) -> None:
        self.move(cursor or self.cursor)

    @property
    def _focused_pane(self) -> Pane:
        return self.focused if isinstance(self.focused, Pane) else self._panes[0]
