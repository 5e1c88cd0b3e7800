"""Charts that lead up to one decision."""

from dataclasses import replace

from glassdesk.desk.explaining import Explainer, nearest_question
from glassdesk.errors import GlassdeskError
from glassdesk.narrate.pictures import allocation_view, price_view, side_by_side_view
from glassdesk.records.explanation import TYPICAL, Question
from glassdesk.records.views import View

__all__ = ["SPAN", "allocation_view", "days_up_to", "price_view", "side_by_side"]

SPAN = 120
"""Days on show, unless the user asks for more or fewer."""


def days_up_to(day: int, span: int) -> range:
    return range(day + 1)[-span:]


def side_by_side(explainer: Explainer, question: Question, other: str, expert: bool) -> View:
    """Where one agent orders shares and the other proposes weights, their preferences are compared."""
    session, card = explainer.session, explainer.session.card
    if other == question.agent:
        raise GlassdeskError(f"It takes two different agents, and {card.name} has {', '.join(card.players)}.")
    questions = [replace(question, agent=agent, reference=TYPICAL) for agent in (question.agent, other)]
    if len(set(map(card.unit, questions))) > 1:
        questions = [replace(each, ticker=None) for each in questions]
    return side_by_side_view(session, [explainer.explain(nearest_question(session, q)) for q in questions], expert)
