"""Importing a FinRL or Stable-Baselines3 agent."""

from datetime import date
from pathlib import Path

from textual import work
from textual.app import ComposeResult
from textual.widgets import Checkbox, Input

from glassdesk.desk.workspace import Workspace
from glassdesk.errors import GlassdeskError
from glassdesk.records.agent import AgentCard
from glassdesk.records.progress import Report
from glassdesk.tui.screens.dialog import DATE, ChoiceScreen, Dialog, field
from glassdesk.tui.screens.work import attempt

_FIELDS = (
    ("Zip", "zip", "from model.save"),
    ("Name", "name", "as the zip is named"),
    ("Trained until", "until", "unknown"),
    ("Tickers", "tickers", "all, in alphabetical order"),
    ("Indicators", "indicators", "FinRL's eight"),
    ("hmax", "hmax", "100"),
    ("Stop level", "stop", "no stop"),
    ("Stop on", "stop_on", "turbulence"),
    ("Statistics", "statistics", "VecNormalize's, as JSON or NPZ"),
    ("Check against", "recorded", "a file of your own run's actions"),
)


class AddAgentScreen(Dialog[AgentCard]):
    HINT = "Tab moves · Enter imports · Esc closes"

    def __init__(self, workspace: Workspace, data: str) -> None:
        super().__init__(f"Import an agent for {data}")
        self._workspace, self._data = workspace, data

    def body(self) -> ComposeResult:
        for name, key, default in _FIELDS:
            yield field(name, Input(placeholder=default, id=key, compact=True))
        yield field("", Checkbox("Observations were not normalised", compact=True))

    @work
    async def on_input_submitted(self) -> None:
        try:
            path = self.entry("zip", Path) or Path()
            name = self.entry("name", str) or path.stem
            lists = [
                self.entry(key, lambda text: text.replace(",", " ").split()) or () for key in ("tickers", "indicators")
            ]
            stop = self.entry("stop", float, "a number"), self.entry("stop_on", str) or "turbulence"
            scaling = self.entry("statistics", Path), self.query_one(Checkbox).value
            history = self.entry("until", date.fromisoformat, DATE), self.entry("recorded", Path)
            hmax = self.entry("hmax", int, "a whole number") or 100
        except GlassdeskError as error:
            self.complain(error)
            return

        def add(report: Report, _: object) -> tuple[AgentCard, list[str]]:
            from glassdesk.desk.adopting import Origin, adopt

            return adopt(
                self._workspace,
                path,
                self._data,
                name,
                Origin(lists[0], lists[1], hmax, *stop, *scaling, *history),
                report,
            )

        if added := await attempt(self, "Import an agent", add):
            card, lines = added
            await self.app.push_screen_wait(ChoiceScreen(f"Imported {card.name}", "\n".join(lines), ["Continue"]))
            self.dismiss(card)
