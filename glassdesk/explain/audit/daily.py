"""Layer 1: Shapley values of every proposal and of the preference, on every day."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from glassdesk.engine.agent import Agent
from glassdesk.explain.attribution import Scene, seed_of
from glassdesk.explain.methods import solve
from glassdesk.records.arrays import Floats
from glassdesk.records.audit import mean
from glassdesk.records.explanation import HOLDINGS, SHAPLEY, Question
from glassdesk.records.session import Session


@dataclass(frozen=True)
class Daily:
    """Along the second axis come the players' bars and then the base value. Tickers are the session's."""

    explained: Floats
    """(days, Q + 1, N + 1): each proposal in the agent's own unit, NaN if it is masked, and then the preference."""
    weights: Floats
    """(days, Q + 1, N): each proposal as a share of the account."""


def players_of(agent: Agent) -> tuple[str, ...]:
    return (*agent.card.ticker_features, *agent.card.market_features, HOLDINGS)


def every_day(agent: Agent, session: Session, days: Sequence[int], tick: Callable[[], None] = lambda: None) -> Daily:
    shape = len(days), len(players_of(agent)) + 1
    explained = np.full((*shape, len(session.card.tickers) + 1), np.nan, np.float32)
    weights = np.zeros((*shape, len(session.card.tickers)))
    for row, day in enumerate(days):
        scene = Scene.of(agent, session, day)
        found = solve(SHAPLEY, scene.portfolio(), seed_of(session, Question(agent.card.name, day)))
        table, count, available = np.vstack([found.values, found.base_value]), len(scene.columns), scene.today.available
        explained[row][:, scene.columns] = np.where(available, table[:, -count - 1 : -1], np.nan)
        explained[row, :, -1], weights[row][:, scene.columns] = table[:, -1], table[:, :count] / 100
        tick()
    return Daily(explained, weights)


def across_checkpoints(agent: Agent, session: Session, days: Sequence[int]) -> Floats:
    """(stages, Q, 2). Each checkpoint's proposer is put in the recorded states, beside the final controller."""
    importance = np.empty((len(agent.card.checkpoints), len(players_of(agent)), 2))
    for stage in range(len(importance)):
        sizes = np.abs(every_day(agent.at_checkpoint(stage), session, days).explained[:, :-1])
        importance[stage] = np.column_stack([mean(sizes[..., :-1], axis=(0, 2)), mean(sizes[..., -1], axis=0)])
    return importance
