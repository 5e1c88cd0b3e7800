"""Adding prices from files or from Yahoo, and answering any question that they raise."""

from pathlib import Path

from textual import work
from textual.app import ComposeResult
from textual.widgets import Input

from glassdesk.desk.importing import Added, Options, QuestionError, fetch, import_files
from glassdesk.desk.workspace import Workspace
from glassdesk.errors import GlassdeskError
from glassdesk.formats import count
from glassdesk.records.prices import DataSet
from glassdesk.records.progress import Report
from glassdesk.tui.screens.dialog import ChoiceScreen, Dialog, field, words
from glassdesk.tui.screens.work import perform


class AddDataScreen(Dialog[DataSet]):
    HINT = "Tab moves · Enter adds · Esc closes"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__("Add data")
        self._workspace = workspace

    def body(self) -> ComposeResult:
        yield words("Give a file or folder of daily prices, or tickers to download from Yahoo Finance.", "paragraph")
        yield field("File or folder", Input(placeholder="CSV, TSV, gzip, Parquet or xlsx", id="path", compact=True))
        yield field("Or tickers", Input(placeholder="AAPL MSFT KO, or dow30", id="tickers", compact=True))
        yield field("Name", Input(placeholder="mine", id="name", compact=True))

    @work(exclusive=True)
    async def on_input_submitted(self) -> None:
        path, tickers, name = (self.query_one(f"#{key}", Input).value.strip() for key in ("path", "tickers", "name"))
        if bool(path) == bool(tickers):
            self.complain("Fill in either a file or some tickers.")
            return
        options = Options()

        def add(report: Report, _: object) -> Added:
            if path:
                return import_files(self._workspace, [Path(path.strip("'\""))], name or "mine", options, report)
            return fetch(self._workspace, [tickers], name or "mine", options, report)

        while True:
            try:
                added = await perform(self.app, "Add data", add)
                break
            except QuestionError as doubt:
                labels = [answer.label for answer in doubt.answers]
                choice = await self.app.push_screen_wait(ChoiceScreen("Add data", doubt.question, labels))
                if choice is None:
                    return
                options = doubt.answers[choice].options
            except GlassdeskError as error:
                self.complain(error)
                return
        dataset = added.dataset
        summary = f"{count(len(dataset.tickers), 'ticker')}, {dataset.first_date} to {dataset.last_date}."
        await self.app.push_screen_wait(
            ChoiceScreen(f"Added {dataset.name}", "\n".join([summary, *added.lines]), ["Continue"])
        )
        self.dismiss(dataset)
