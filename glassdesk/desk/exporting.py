"""A session's decisions as a file for review."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from glassdesk.desk.explaining import Explainer
from glassdesk.desk.provenance import provenance
from glassdesk.desk.workspace import Workspace
from glassdesk.errors import GlassdeskError, check_choice
from glassdesk.records.explanation import BUILT_IN, Explanation, Question
from glassdesk.records.progress import Progress, Report, silent
from glassdesk.records.session import Session
from glassdesk.records.telling import Request, Telling
from glassdesk.store.exports import tables
from glassdesk.store.exports.records import decision_record, telling_record
from glassdesk.store.exports.session_file import write_session_file
from glassdesk.store.files import whole_file
from glassdesk.store.tellings import load_tellings

_TABLES = {"jsonl": tables.write_jsonl, "csv": tables.write_csv, "parquet": tables.write_parquet}
FORMATS = (*_TABLES, "duckdb", "md", "html")
_ALIASES = {"markdown": "md", "htm": "html", "ndjson": "jsonl"}
SAVE_EVERY = 500
"""Decisions. What has been explained then survives an interruption."""


@dataclass(frozen=True)
class Selection:
    """What goes into an export."""

    agents: Sequence[str] = ()
    first: date | None = None
    last: date | None = None
    flagged: bool = False
    explained: bool = True
    """With the bars and words for the preference and for each day's leading ticker."""
    audited: bool = True
    """For a report."""
    notes: bool = False


EVERYTHING = Selection()


def export(
    workspace: Workspace,
    session: Session,
    path: Path,
    file_format: str | None = None,
    selection: Selection = EVERYTHING,
    overwrite: bool = False,
    report: Report = silent,
) -> int:
    """Return how many decisions were written. The format defaults to the file's ending."""
    path = workspace.check_target(path, overwrite)
    named = (file_format or path.suffix.removeprefix(".")).lower()
    file_format = check_choice("export format", _ALIASES.get(named, named), FORMATS)
    if file_format not in (*_TABLES, "duckdb"):
        session.card.check_trading("A report")
    agents = [session.card.agent(name).name for name in selection.agents] or [a.name for a in session.card.agents]
    agents, days = list(dict.fromkeys(agents)), session.days_between(selection.first, selection.last)
    chosen = [(a, day) for day in days for a in agents if session.mark(a, day).flagged or not selection.flagged]
    if not chosen:
        raise GlassdeskError("None of those decisions is flagged, so there is nothing to export.")
    origin = provenance(workspace, session.card)
    decisions = _explained(workspace, session, chosen, selection.explained and file_format != "duckdb", report)
    retold = _retold(workspace, session, selection.notes)
    with whole_file(path) as partial:
        if file_format in _TABLES:
            origins = {agent: origin | {"agents": {agent: origin["agents"][agent]}} for agent in agents}
            records = (
                decision_record(session, agent, day, found, selection.notes)
                | ({"retold": [telling_record(*each) for each in retold[agent, day]]} if found else {})
                | {"provenance": origins[agent]}
                for agent, day, found in decisions
            )
            _TABLES[file_format](partial, records)
        elif file_format == "duckdb":
            if len(chosen) < len(session.dates) * len(session.card.agents):
                raise GlassdeskError(
                    "A DuckDB export is a whole session, so that it can be verified. Drop the filters."
                )
            write_session_file(workspace.database, session.card, partial, origin, selection.notes)
        else:
            from glassdesk.desk import auditing, reporting, reviewing
            from glassdesk.store.exports import markdown, page

            entries = [
                reporting.decision_entry(session, *each, retold[each[:2]], selection.notes) for each in decisions
            ]
            audits = auditing.audit(workspace, session, days, agents, report=report) if selection.audited else {}
            reviewer = reviewing.Reviewer(workspace, replace(session, marks={}))
            document = reporting.document(reviewer, agents, days, audits, entries, origin)
            (page.write_page if file_format == "html" else markdown.write_markdown)(partial, document)
    report(Progress("Exporting", 1, 1))
    return len(chosen)


def _retold(
    workspace: Workspace, session: Session, notes: bool
) -> dict[tuple[str, int], list[tuple[Request, Telling]]]:
    """The checked texts that models have already written. The user's questions are as private as their notes."""
    found = defaultdict(list)
    with workspace.database.reading() as connection:
        for request, telling in load_tellings(connection, session):
            if telling.author != BUILT_IN and (notes or not request.asked):
                found[request.question.agent, request.question.day].append((request, telling))
    return found


def _explained(
    workspace: Workspace, session: Session, chosen: list[tuple[str, int]], explained: bool, report: Report
) -> Iterator[tuple[str, int, list[Explanation]]]:
    explainer = Explainer(workspace, session, days_at_once=256)
    method = session.card.usual_method
    for done, (agent, day) in enumerate(chosen):
        report(Progress("Exporting", done, len(chosen)))
        subjects = (session.card.tickers[session.ranked(agent, day)[0]], None) if explained else ()
        yield agent, day, [explainer.explain(Question(agent, day, subject, method=method)) for subject in subjects]
        if done % SAVE_EVERY == SAVE_EVERY - 1:
            explainer.save()
    explainer.save()
