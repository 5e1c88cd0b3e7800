"""The audit: its layers as tabs, and their views one after another."""

from dataclasses import replace
from typing import Any, ClassVar

from textual import work
from textual.binding import BindingType
from textual.screen import Screen

from glassdesk.desk.auditing import AUDIT_METHODS, GROUPINGS, LAYERS, VIEWS, Lens, audit
from glassdesk.desk.workspace import Workspace
from glassdesk.records.audit import Audit
from glassdesk.records.explanation import KERNEL_SHAP, METHODS
from glassdesk.records.views import View
from glassdesk.tui.cursor import Cursor, cycled
from glassdesk.tui.drawing import Line, tab_line
from glassdesk.tui.fast_typing import hold_keys
from glassdesk.tui.keys import Hint, bind, numbered
from glassdesk.tui.screens.period import PeriodScreen
from glassdesk.tui.screens.sheet import Sheet
from glassdesk.tui.screens.work import attempt

_WITH_TICKER = ("decisions", "tree", "portfolio-tree")


async def run(desk: Screen[None], workspace: Workspace, cursor: Cursor) -> Cursor | None:
    subject = workspace, cursor.session, cursor.hindsight, [cursor.agent]
    audits = await attempt(desk, "Audit", lambda report, _: audit(*subject, report=report))
    if not audits:
        return None
    return await desk.app.push_screen_wait(AuditScreen(workspace, cursor.having_seen(cursor.hindsight), audits))


class AuditScreen(Sheet):
    GUIDE = (
        "The audit looks at a range of days with hindsight. Drivers are the inputs that move the agent most. Trust "
        "tests the bars by hiding inputs. Rules are a small tree that copies the agent. Money splits the profit "
        "exactly. Controller checks whether the gains that it expected from switching came true."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        bind("next_view", "right,l", "turn(1)", "Next view"),
        bind("previous_view", "left,h", "turn(-1)", "Previous view"),
        bind("next_method", "m", "method(1)", "Next method"),
        bind("previous_method", "M", "method(-1)", "Previous method"),
        bind("grouping", "g", "grouping", "Group by indicator, motif, feature or ticker"),
        bind("subject", "p", "subject", "The proposals or the preference"),
        bind("feature", "f", "feature", "Next feature in the dependence plot"),
        bind("next_agent", "a", "agent(1)", "Next agent"),
        bind("previous_agent", "A", "agent(-1)", "Previous agent"),
        bind("audit_all", "enter", "everyone", "Audit all of the agents"),
        bind("next_ticker", "t", "ticker(1)", "Next ticker"),
        bind("previous_ticker", "T", "ticker(-1)", "Previous ticker"),
        bind("later", "right_square_bracket", "day(1)", "Highlight the next day"),
        bind("earlier", "left_square_bracket", "day(-1)", "Highlight the previous day"),
        bind("period", "d", "period", "Choose the days"),
        *numbered("tab", list(LAYERS)),
    ]

    def __init__(self, workspace: Workspace, cursor: Cursor, audits: dict[str, Audit]) -> None:
        super().__init__(cursor)
        self._workspace, self._page = workspace, next(iter(VIEWS))
        self._lens = Lens(cursor.session, audits, cursor.agent, cursor.day, cursor.ticker)

    def view(self) -> View:
        cursor = self.cursor
        self._lens = replace(self._lens, day=cursor.day, ticker=cursor.ticker, expert=cursor.expert)
        view, layer = VIEWS[self._page](self._lens), list(LAYERS[self._layer])
        return replace(view, title=f"{view.title} · {layer.index(self._page) + 1}/{len(layer)}")

    @property
    def _layer(self) -> str:
        return next(layer for layer, views in LAYERS.items() if self._page in views)

    def heading(self, width: int) -> Line:
        return tab_line("Audit", list(LAYERS), self._layer, self.cursor.period(self._lens.audit.days), width)

    def own_hints(self) -> list[Hint]:
        lens, page = self._lens, self._page
        some = len(lens.audits) < len(self.cursor.agents)
        return [
            (0, "previous_view next_view", "view"),
            *[(0, "audit_all", "audit all")] * (page == "agents" and some),
            *[(1, "feature", "feature")] * (page == "dependence"),
            *[(1, "next_ticker", "ticker"), (2, "earlier later", "day")] * (page in _WITH_TICKER),
            (1, "next_agent", "agent"),
            (2, "next_method", METHODS[lens.method]),
            *[(2, "grouping", f"by {lens.grouping}"), (4, "subject", "stay/switch")] * (self._layer == "Drivers"),
            (3, "period", "days"),
        ]

    def action_turn(self, step: int) -> None:
        self._page = cycled(list(VIEWS), self._page, step)
        self.show(from_top=True)

    def action_tab(self, position: int) -> None:
        self._page = next(iter(list(LAYERS.values())[position]))
        self.show(from_top=True)

    def action_method(self, step: int) -> None:
        self._look(method=cycled(AUDIT_METHODS, self._lens.method, step))

    def action_grouping(self) -> None:
        self._look(grouping=cycled(GROUPINGS, self._lens.grouping, 1))

    def action_subject(self) -> None:
        self._look(on_preference=not self._lens.on_preference)

    def action_feature(self) -> None:
        self._page, players = "dependence", self._lens.audit.players
        self._look(feature=cycled(players, self._lens.feature, 1) if self._lens.feature in players else players[0])

    def action_agent(self, step: int) -> None:
        self._look(agent=self.cursor.next_agent(step).agent)

    def action_everyone(self) -> None:
        self._fetch(self._lens, self._lens.audit.days, self.cursor.agents)

    def action_ticker(self, step: int) -> None:
        self.cursor = self.cursor.next_ticker(step)
        self.show()

    def action_day(self, step: int) -> None:
        self.cursor = self.cursor.stepped(step)
        self.show()

    async def action_period(self) -> None:
        await hold_keys(self.app, self._choose_days())

    @work
    async def _choose_days(self) -> None:
        if days := await self.app.push_screen_wait(PeriodScreen("Audit", self.cursor.session, self._lens.audit.days)):
            self._fetch(replace(self._lens, audits={}), days, [self._lens.agent])

    def _look(self, **changes: Any) -> None:
        lens = replace(self._lens, **changes)
        if lens.agent in lens.audits and lens.method in lens.audit.methods:
            self._adopt(lens)
        else:
            self._fetch(lens, self._lens.audit.days, [lens.agent])

    def _adopt(self, lens: Lens) -> None:
        self._lens, self.cursor = lens, self.cursor.moved(agent=lens.agent).having_seen(lens.audit.days)
        self.show()

    @work
    async def _fetch(self, lens: Lens, days: range, agents: list[str]) -> None:
        kernel = lens.method == KERNEL_SHAP
        if found := await attempt(
            self, "Audit", lambda report, _: audit(self._workspace, lens.session, days, agents, kernel, report)
        ):
            audits = {**lens.audits, **found}
            self._adopt(replace(lens, audits={name: audits[name] for name in self.cursor.agents if name in audits}))
