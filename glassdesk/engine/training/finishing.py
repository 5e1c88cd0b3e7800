"""What every proposer gets, however it was trained: a scaler, a controller and background days."""

from dataclasses import replace

import numpy as np

from glassdesk.engine.agent import Agent
from glassdesk.engine.dial import ETAS, try_etas
from glassdesk.engine.market import Market
from glassdesk.engine.mixes import best_mix
from glassdesk.engine.rollout import View, roll
from glassdesk.engine.simulator import Accounts
from glassdesk.engine.state import Scaler, State
from glassdesk.engine.training.job import Job
from glassdesk.engine.training.patience import with_controller
from glassdesk.engine.training.practice import RISK_AVERSION, Practice
from glassdesk.records.features import DAILY_RETURN, STATIC_WEIGHT

BACKGROUND_ROWS = 64
HISTORY_PER_ROW = 16


def with_static_mix(job: Job, market: Market) -> Job:
    """The single allocation with the best reward over the training days. A missing day counts as the average's."""
    returns = market.features.ticker[DAILY_RETURN][job.periods(market)[0]].astype(float) / 100
    returns = np.where(np.isnan(returns), np.ma.masked_invalid(returns).mean(axis=1).filled(0)[:, None], returns)
    mix = best_mix(returns.mean(axis=0), np.atleast_2d(np.cov(returns.T)), RISK_AVERSION).round(12)
    card = replace(job.card, mix=tuple(mix.tolist()), ticker_features=(*job.card.ticker_features, STATIC_WEIGHT))
    return replace(job, card=card)


def with_scaler(agent: Agent, view: View, days: range) -> Agent:
    scaler = Scaler.fit(view.ticker[days], view.conditions[days])
    return agent.amended({"scaler.mean": scaler.mean, "scaler.deviation": scaler.deviation})


def finish(agent: Agent, job: Job, view: View) -> Agent:
    learning, validation = job.periods(view.market)
    practice = Practice(view, learning, job.card.fee_bp, np.random.default_rng([job.card.seed, 1]))
    agent = with_controller(agent, job, practice, job.controller_updates)
    etas = ETAS if job.eta is None else np.array([job.eta])
    stays, _ = try_etas(agent, view, validation, etas)
    best = np.abs(stays - job.stay_share).argmin()
    agent = agent.amended(eta=float(etas[best]), stay_share=float(stays[best]))
    background, history = _visited(agent, practice, learning)
    tensors = {f"background.{name}": values for name, values in vars(background).items()}
    tensors |= {f"history.{name}": values for name, values in vars(history).items()}
    return agent.amended(tensors, responsiveness=_responsiveness(agent, background))


def _visited(agent: Agent, practice: Practice, days: range) -> tuple[State, State]:
    """States on days spread evenly over training, each reached by the agent's own trading, and those on the way."""
    view = practice.view
    settling = max(min(250 if view.in_shares else 60, len(days) // 4), 1)
    open_days = days.start + np.flatnonzero(view.available[days.start + settling - 1 : days.stop].any(axis=1))
    starts = open_days[np.linspace(0, len(open_days) - 1, BACKGROUND_ROWS).astype(int)]
    accounts = Accounts(view.market.quotes, practice.terms, starts)
    kept = set(np.linspace(settling - 1, settling // 2, HISTORY_PER_ROW).astype(int))
    evenings = roll(agent, view, accounts, agent.card.eta, settling)
    states = [evening.state for day, evening in enumerate(evenings) if day in kept]
    by_part = zip(*(state.parts for state in states), strict=True)
    history = State(*(np.concatenate(np.stack(parts, axis=1), dtype=np.float32) for parts in by_part))
    return states[-1], history.rows(np.flatnonzero(history.available.any(axis=1)))


def _responsiveness(agent: Agent, background: State) -> float:
    """Each day keeps its holdings and its masks, and takes its features from the other half of training."""
    other = background.rows(np.roll(np.arange(BACKGROUND_ROWS), BACKGROUND_ROWS // 2))
    both = background.available & other.available
    swapped = replace(
        background, ticker=np.where(both[..., None], other.ticker, background.ticker), market=other.market
    )
    before, after = (agent.proposer.propose(state).instruction for state in (background, swapped))
    return float((np.abs(after - before)[both] > 1e-6).sum() / max(both.sum(), 1))
