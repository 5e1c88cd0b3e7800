"""What each penalty for switching makes of an agent."""

import numpy as np

from glassdesk.engine.agent import Agent
from glassdesk.engine.rollout import View, roll
from glassdesk.engine.simulator import Accounts
from glassdesk.records.arrays import Floats
from glassdesk.records.orders import Terms
from glassdesk.records.track import Action

ETAS = np.concatenate([[0], np.geomspace(0.05, 300, 39).round(2)])


def try_etas(agent: Agent, view: View, days: range, etas: Floats) -> tuple[Floats, Floats]:
    """For each η, the share of its choices that the controller stays on, and the return after fees."""
    terms = Terms(fee_bp=agent.card.fee_bp, fractional=not view.in_shares)
    accounts = Accounts(view.market.quotes, terms, np.full(len(etas), days.start))
    actions = np.array([evening.action for evening in roll(agent, view, accounts, etas, len(days))])
    stays = (actions == Action.STAY).sum(axis=0)
    return stays / np.maximum(stays + (actions == Action.SWITCH).sum(axis=0), 1), accounts.value() / terms.cash - 1
