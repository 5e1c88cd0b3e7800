"""A new session in one go: train what is missing, then backtest or open a paper account."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

from glassdesk.desk.data import find_dataset
from glassdesk.desk.workspace import Workspace
from glassdesk.errors import GlassdeskError
from glassdesk.records.agent import DEFAULT
from glassdesk.records.progress import Report
from glassdesk.records.session import Session


@dataclass(frozen=True)
class Plan:
    data: str
    algorithms: Sequence[str]
    """To train afresh."""
    agents: Sequence[str] = ()
    """Already trained."""
    until: date | None = None
    first: date | None = None
    last: date | None = None
    cash: float | None = None
    holdings: Path | None = None
    preset: str = DEFAULT
    paper: bool = False


def carry_out(workspace: Workspace, plan: Plan, report: Report, hurried: Callable[[], bool]) -> Session:
    """Given a first day and no end to training, new agents learn up to the day before it."""
    if not (plan.algorithms or plan.agents):
        raise GlassdeskError("Choose at least one agent.")
    names = list(plan.agents)
    if plan.algorithms:
        from glassdesk.desk.training import Course, train

        until = plan.until or (plan.first - timedelta(1) if plan.first else None)
        end = min(plan.last or date.max, find_dataset(workspace, plan.data).last_date)
        if until and (plan.first or until) >= end:
            raise GlassdeskError(f"That leaves no days to step through: they end on {end}. Choose earlier dates.")
        course = Course(plan.data, plan.algorithms, until, preset=plan.preset)
        names += [card.name for card in train(workspace, course, report, hurried)]
    from glassdesk.desk import paper
    from glassdesk.desk.backtests import Opening, backtest

    if plan.paper:
        return paper.start(
            workspace, Opening(plan.data, names, plan.first, None, None, plan.holdings, plan.cash), report
        )
    return backtest(workspace, plan.data, names, plan.first, plan.last, None, plan.holdings, plan.cash, report)
