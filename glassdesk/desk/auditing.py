"""Audits of a session's agents: from the store, or worked out and then stored."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from glassdesk.desk.agents import load_agent
from glassdesk.desk.sessions import session_market
from glassdesk.desk.workspace import Workspace
from glassdesk.errors import CancelledError
from glassdesk.narrate.audit.lens import GROUPINGS, Lens
from glassdesk.narrate.audit.summary import summarise
from glassdesk.narrate.audit.views import LAYERS, VIEWS
from glassdesk.narrate.vocabulary import term
from glassdesk.records.agent import AgentCard
from glassdesk.records.audit import Audit
from glassdesk.records.explanation import KERNEL_SHAP, SHAPLEY
from glassdesk.records.progress import Progress, Report, silent
from glassdesk.records.session import Session
from glassdesk.store import audits, sessions

__all__ = ["AUDIT_METHODS", "GROUPINGS", "LAYERS", "VIEWS", "Lens", "audit", "summarise"]

_USUAL_METHODS = (SHAPLEY, "integrated-gradients", "gradient-shap", "saliency")
AUDIT_METHODS = (*_USUAL_METHODS, KERNEL_SHAP)
THREADS = 2
"""NumPy and torch let go of the interpreter for about half of the work, so more would only queue."""


def audit(
    workspace: Workspace,
    session: Session,
    days: range,
    agents: Sequence[str] = (),
    kernel: bool = False,
    report: Report = silent,
) -> dict[str, Audit]:
    """Of the agents named, or all. Each is stored when it is done, so an interrupted audit carries on."""
    cards = [session.card.agent(name) for name in agents] or list(session.card.agents)
    with workspace.database.reading() as connection:
        found = audits.load_audits(connection, session, days)
    wanted = [c for c in cards if c.name not in found or (kernel and KERNEL_SHAP not in found[c.name].methods)]
    if wanted:
        for card in wanted:
            report(Progress(card.name, 0, 1, "waiting"))
        found |= _work_out(workspace, session, days, {card: found.get(card.name) for card in wanted}, kernel, report)
    return {card.name: found[card.name] for card in cards}


def _work_out(
    workspace: Workspace,
    session: Session,
    days: range,
    wanted: dict[AgentCard, Audit | None],
    kernel: bool,
    report: Report,
) -> dict[str, Audit]:
    from glassdesk.explain.attribution import STATES
    from glassdesk.explain.audit.run import Auditor

    market, stopped = session_market(workspace, session), threading.Event()

    def watch(step: Progress) -> None:
        if stopped.is_set():
            raise CancelledError("Cancelled.")
        report(step)

    def one(card: AgentCard) -> Audit:
        auditor = Auditor(load_agent(workspace, card, STATES), session, days, lambda name: term(name).motif, watch)
        result = wanted[card] or auditor.audit(market, _USUAL_METHODS)
        result = auditor.extended(result, KERNEL_SHAP) if kernel else result
        with workspace.database.writing() as connection:
            sessions.current_card(connection, session.card)
            audits.save_audit(connection, session, result, summarise(session, result))
        watch(Progress(card.name, 1, 1))
        return result

    with ThreadPoolExecutor(THREADS) as pool:
        try:
            return {result.agent: result for result in pool.map(one, wanted)}
        finally:
            stopped.set()  # After a failure or Ctrl+C, the other agents' work need not be waited for.
