"""Starting a session: its data, dates, agents and account."""

from datetime import date
from pathlib import Path
from typing import Any, ClassVar

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Button, Checkbox, Input, Select, SelectionList

from glassdesk.desk.agents import list_traders
from glassdesk.desk.data import DEMO, list_datasets
from glassdesk.desk.planning import Plan, carry_out
from glassdesk.desk.workspace import Workspace
from glassdesk.errors import GlassdeskError
from glassdesk.formats import count
from glassdesk.records.agent import ALGORITHMS, DEFAULT, LINE_UP, PLAIN_ALGORITHMS, THESIS, AgentCard
from glassdesk.records.prices import DataSet
from glassdesk.records.session import Session
from glassdesk.tui.screens.add_agent import AddAgentScreen
from glassdesk.tui.screens.add_data import AddDataScreen
from glassdesk.tui.screens.dialog import AMOUNT, DATE, Dialog, amount, field
from glassdesk.tui.screens.work import attempt


class NewSessionScreen(Dialog[Session]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+s", "start", "Start")]
    HINT = "Tab moves · Space ticks · Ctrl+S starts · Esc closes"

    @classmethod
    async def ask(cls, parent: Dialog[Any], workspace: Workspace) -> Session | None:
        known = await attempt(parent, "New session", lambda *_: (list_datasets(workspace), list_traders(workspace)))
        return await parent.app.push_screen_wait(cls(workspace, *known)) if known else None

    def __init__(self, workspace: Workspace, datasets: dict[str, DataSet], agents: dict[str, AgentCard]) -> None:
        super().__init__("New session")
        self._workspace, self._datasets, self._agents = workspace, datasets, agents

    def body(self) -> ComposeResult:
        account = self._workspace.settings.account
        newest = max(self._datasets.values(), key=lambda dataset: (dataset.name != DEMO, dataset.snapshot))
        yield field("Data", Select(self._data_options(), allow_blank=False, value=newest.name, compact=True))
        adding = Button("Add data…", id="add", compact=True), Button("Import an agent…", id="adopt", compact=True)
        yield field("", Horizontal(*adding))
        new = [(f"a new {algorithm.upper()}", algorithm, algorithm in LINE_UP) for algorithm in ALGORITHMS]
        old = [(_describe(card), card.name) for card in self._agents.values()]
        yield field("Agents", SelectionList[str](*new, *reversed(old), compact=True))
        for name, key, default in (
            ("Train until", "until", "all but the last fifth of the days"),
            ("First day", "first", "the day after training; for paper, the newest"),
            ("Last day", "last", "the end of the data"),
            ("Cash", "cash", f"{account.cash:,.0f}"),
            ("Holdings file", "holdings", "none"),
            ("Fee, bp", "fee_bp", f"{account.fee_bp:g}"),
            ("Fee per order", "fee_per_order", f"{account.fee_per_order:g}"),
        ):
            yield field(name, Input(placeholder=default, id=key, compact=True))
        fractional = Checkbox("Fractional shares", account.fractional is True, id="fractional", compact=True)
        yield field("", Horizontal(Checkbox("Turbulence stop", account.stop, id="stop", compact=True), fractional))
        thesis = Checkbox("Portelli's thesis preset", id="thesis", compact=True)
        yield field("", Horizontal(Checkbox("Paper account", id="paper", compact=True), thesis))
        yield field("", Button("Start", id="start", variant="primary", compact=True))

    def _data_options(self) -> list[tuple[Text, str]]:
        return [
            (Text(f"{d.name}: {count(len(d.tickers), 'ticker')}, {d.first_date} to {d.last_date}"), d.name)
            for d in self._datasets.values()
        ]

    def on_input_submitted(self) -> None:
        self.action_start()

    def on_button_pressed(self, event: Button.Pressed) -> None:
        if event.button.id == "add":
            self.app.push_screen(AddDataScreen(self._workspace), self._choose)
        elif event.button.id == "adopt":
            self.app.push_screen(AddAgentScreen(self._workspace, str(self.query_one(Select).value)), self._tick)
        else:
            self.action_start()

    def _tick(self, card: AgentCard | None) -> None:
        if card:
            self._agents[card.name] = card
            self.query_one(SelectionList).deselect_all().add_option((_describe(card), card.name, True))
            self.query_one(SelectionList).action_last()

    def _choose(self, dataset: DataSet | None) -> None:
        if dataset:
            self._datasets[dataset.name] = dataset
            self.query_one(Select).set_options(self._data_options())
            self.query_one(Select).value = dataset.name

    @work
    async def action_start(self) -> None:
        try:
            workspace, plan = self._read()
        except GlassdeskError as error:
            self.complain(error)
            return
        trains = bool(plan.algorithms)
        if session := await attempt(
            self, "New session", lambda *how: carry_out(workspace, plan, *how), skippable=trains
        ):
            self.dismiss(session)

    def _read(self) -> tuple[Workspace, Plan]:
        until, first, last = (self.entry(key, date.fromisoformat, DATE) for key in ("until", "first", "last"))
        cash, fee_bp, per_order = (self.entry(key, amount, AMOUNT) for key in ("cash", "fee_bp", "fee_per_order"))
        fractional, stop = (self.query_one(f"#{key}", Checkbox).value for key in ("fractional", "stop"))
        account = {
            "fee_bp": fee_bp,
            "fee_per_order": per_order,
            "fractional": fractional or None,
            "stop": stop,
        }
        workspace = Workspace(self._workspace.settings.changed(account=account), self._workspace.database)
        ticked = self.query_one(SelectionList).selected
        algorithms, agents = ([name for name in names if name in ticked] for names in (ALGORITHMS, self._agents))
        preset = THESIS if self.query_one("#thesis", Checkbox).value else DEFAULT
        if preset == THESIS and tuple(algorithms) == LINE_UP:  # As they are ticked to begin with.
            algorithms = list(PLAIN_ALGORITHMS)
        holdings, paper = self.entry("holdings", Path, "a file"), self.query_one("#paper", Checkbox).value
        return workspace, Plan(
            str(self.query_one(Select).value), algorithms, agents, until, first, last, cash, holdings, preset, paper
        )


def _describe(card: AgentCard) -> Text:
    return Text(f"{card.name}, " + (f"trained until {card.split.last}" if card.training_known else "imported"))
