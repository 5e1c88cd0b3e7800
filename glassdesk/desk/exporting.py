"""A session's decisions as a file for review."""

from collections.abc import Iterator
from pathlib import Path

from glassdesk.desk.explaining import Explainer
from glassdesk.desk.workspace import Workspace
from glassdesk.errors import GlassdeskError, UnknownNameError
from glassdesk.records.explanation import Question
from glassdesk.records.progress import Progress, Report, silent
from glassdesk.records.session import Session
from glassdesk.store.exports import FORMATS, Record, decision_record, write_records

__all__ = ["FORMATS", "export"]


def export(
    workspace: Workspace,
    session: Session,
    path: Path,
    file_format: str | None = None,
    explained: bool = True,
    overwrite: bool = False,
    report: Report = silent,
) -> int:
    """Write a record per agent and day, and return how many. The format defaults to the file's ending.

    An explained record has the bars and words for the preference and for the day's leading ticker.
    """
    path = path.expanduser()
    file_format = (file_format or path.suffix.removeprefix(".")).lower()
    if file_format not in FORMATS:
        raise UnknownNameError("export format", file_format, FORMATS)
    if path.is_dir() or path.resolve() == workspace.database.path.resolve():
        raise GlassdeskError(f"{path} is {'a folder' if path.is_dir() else 'the store itself'}. Name another file.")
    if path.exists() and not overwrite:
        raise GlassdeskError(f"{path} exists. Choose another name, or ask to overwrite it (--overwrite).")
    explainer, days = Explainer(workspace, session), len(session.dates)

    def records() -> Iterator[Record]:
        for day in range(days):
            report(Progress("Exporting", day, days))
            for agent in (card.name for card in session.card.agents):
                subjects = (session.card.tickers[session.ranked(agent, day)[0]], None) if explained else ()
                yield decision_record(
                    session, agent, day, [explainer.explain(Question(agent, day, s)) for s in subjects]
                )
        explainer.save()

    write_records(path, file_format, records())
    report(Progress("Exporting", days, days))
    return days * len(session.card.agents)
