"""Taking a paper account up to date, and asking about whatever holds it up."""

from dataclasses import replace
from typing import TYPE_CHECKING

from glassdesk.desk.workspace import Workspace
from glassdesk.errors import CancelledError, GlassdeskError, RescaledError
from glassdesk.formats import count, listed, plain
from glassdesk.records.progress import Report
from glassdesk.tui.cursor import Cursor
from glassdesk.tui.screens.desk import DeskScreen
from glassdesk.tui.screens.dialog import ChoiceScreen
from glassdesk.tui.screens.work import perform

if TYPE_CHECKING:
    from glassdesk.desk.paper import Step

HEADING = "Paper step"


async def run(desk: DeskScreen, workspace: Workspace, cursor: Cursor) -> Cursor | None:
    app, card = desk.app, cursor.session.card
    if not card.is_paper:
        desk.notify(
            desk.with_keys("This is a backtest. For a paper account, press <sessions> and then n."), markup=False
        )
        return None
    delisted: list[str] = []
    rescaled: list[str] = []

    def step(report: Report, _: object) -> "Step":
        from glassdesk.desk import paper

        return paper.step(workspace, card.name, None, delisted, rescaled, report)

    while True:
        try:
            taken = await perform(app, HEADING, step)
        except RescaledError as doubt:
            choices = ["Stop here", "Carry on from the recorded prices"]
            if not await app.push_screen_wait(ChoiceScreen(HEADING, doubt.finding, choices)):
                return cursor
            rescaled += doubt.tickers
            continue
        except GlassdeskError as error:
            if not isinstance(error, CancelledError):
                await app.push_screen_wait(ChoiceScreen(HEADING, str(error), ["Close"]))
            return cursor
        new_days = len(taken.session.dates) - len(cursor.session.dates)
        cursor = replace(cursor, session=taken.session).moved(day=len(taken.session.dates) - 1)
        if not taken.waiting_for:
            news = count(new_days, "new day") if new_days else f"{card.dataset} has no later finished day"
            desk.notify(plain(f"{news}. The account is as of {taken.session.card.last_date}."), markup=False)
            return cursor
        choices = ["Wait for the prices", f"Delisted: cash {listed(taken.waiting_for[:5])} at the last close"]
        if not await app.push_screen_wait(ChoiceScreen(HEADING, taken.hold_up, choices)):
            return cursor
        delisted += taken.waiting_for[:5]
