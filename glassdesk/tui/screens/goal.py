"""Setting a wealth goal, comparing its agents, and choosing a scenario."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.screen import Screen
from textual.widgets import Input

from glassdesk.desk import goals
from glassdesk.desk.planners import Brief, load_planners, planners
from glassdesk.desk.workspace import Workspace
from glassdesk.errors import GlassdeskError
from glassdesk.records.goal import Goal
from glassdesk.records.progress import Report
from glassdesk.records.session import Place, Session
from glassdesk.records.views import View
from glassdesk.tui.cursor import Cursor
from glassdesk.tui.keys import Hint, bind
from glassdesk.tui.screens.dialog import AMOUNT, Dialog, amount, field, words
from glassdesk.tui.screens.sheet import StillSheet
from glassdesk.tui.screens.work import attempt

LISTED = 200


async def compare(desk: Screen[None], workspace: Workspace, cursor: Cursor) -> Cursor | None:
    def work_out(report: Report, _: object) -> View:
        agents = load_planners(workspace, list(cursor.session.card.agents))
        return goals.comparison_view(goals.compare(agents, report=report))

    view = await attempt(desk, "Compare", work_out)
    guide = "Each agent lives through the same scenarios, none of which it has seen."
    return await desk.app.push_screen_wait(StillSheet(cursor, "Compare", guide, lambda _: view)) if view else None


async def scenarios(desk: Screen[None], workspace: Workspace, cursor: Cursor) -> Cursor | None:
    agents = await attempt(desk, "Scenarios", lambda *_: load_planners(workspace, list(cursor.session.card.agents)))
    if not agents:
        return None
    agent = agents[cursor.agents.index(cursor.agent)]
    if not (ranked := await attempt(desk, "Scenarios", lambda *_: goals.rank(agent)[:LISTED])):
        return None
    view = goals.importance_view(cursor.label, agent.goal, ranked, cursor.agent)
    sheet = ScenariosSheet(cursor, "Scenarios", view.reading, lambda _: view)
    cursor = await desk.app.push_screen_wait(sheet)
    if (row := sheet.chosen) is None:
        return cursor
    opened = await attempt(desk, "Scenarios", lambda *_: goals.open_goal(workspace, agents, ranked[row].scenario))
    return Cursor(*opened).moved(agent=cursor.agent, audience=cursor.place.audience) if opened else cursor


class ScenariosSheet(StillSheet):
    BINDINGS: ClassVar[list[BindingType]] = [bind("open", "enter", "choose", "Open the scenario")]
    chosen: int | None = None

    def own_hints(self) -> list[Hint]:
        return [(0, "up down", "select"), (0, "open", "open")]

    def action_choose(self) -> None:
        self.chosen = self.row
        self.action_close()


class NewGoalScreen(Dialog[tuple[Session, Place]]):
    HINT = "Tab moves · Enter starts · Esc closes"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__("A wealth goal")
        self._workspace = workspace

    def body(self) -> ComposeResult:
        yield words("Five agents learn to reach it, in about a minute. Money is after inflation.", "paragraph")
        for name, key, default in (
            ("Start with", "wealth", f"{Goal.wealth:,.0f}"),
            ("Goal", "target", f"{Goal.target:,.0f}"),
            ("Years", "years", str(Goal.years)),
            ("Each year", "flow", "0; negative to withdraw"),
            ("Returns file", "returns", "none: made-up, independent years"),
            ("History file", "history", "none: live through a scenario"),
            ("History from", "first", "as early as the plan's years allow"),
            ("History to", "last", "the file's last year"),
        ):
            yield field(name, Input(placeholder=default, id=key, compact=True))

    @work
    async def on_input_submitted(self) -> None:
        try:
            money = {key: self.entry(key, amount, AMOUNT) for key in ("wealth", "target", "flow")}
            years, first, last = (self.entry(key, int, "a whole number") for key in ("years", "first", "last"))
        except GlassdeskError as error:
            self.complain(error)
            return
        given: dict[str, Any] = {key: value for key, value in (money | {"years": years}).items() if value is not None}
        brief, history = Brief(Goal(**given), self.entry("returns", Path)), self.entry("history", Path)

        def start(report: Report, hurried: Callable[[], bool]) -> tuple[Session, Place]:
            goals.check(brief, which := goals.Past.read(history, first, last) if history else 1)
            return goals.open_goal(self._workspace, planners(self._workspace, brief, report, hurried), which)

        if opened := await attempt(self, "A wealth goal", start, skippable=True):
            self.dismiss(opened)
