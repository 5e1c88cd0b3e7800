"""What a newcomer sees first: five agents on the sample prices."""

from collections.abc import Callable
from datetime import date

from glassdesk.desk.agents import list_agents
from glassdesk.desk.data import DEMO
from glassdesk.desk.planning import Plan, carry_out
from glassdesk.desk.workspace import Workspace
from glassdesk.records.agent import DEFAULT, LINE_UP
from glassdesk.records.progress import Report
from glassdesk.records.session import Session

TRAINED_UNTIL = date(2020, 6, 30)


def demo_session(workspace: Workspace, report: Report, hurried: Callable[[], bool]) -> Session:
    """Agents left by an earlier, interrupted first run are used again."""
    known = list_agents(workspace).values()
    ready = {
        card.algorithm: card.name
        for card in known
        if (card.dataset, card.origin, card.split.last) == (DEMO, DEFAULT, TRAINED_UNTIL)
    }
    missing = [algorithm for algorithm in LINE_UP if algorithm not in ready]
    return carry_out(workspace, Plan(DEMO, missing, list(ready.values()), TRAINED_UNTIL), report, hurried)
