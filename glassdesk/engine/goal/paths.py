"""Living through scenarios, a year at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from glassdesk.engine.agent import Agent, Verdict
from glassdesk.engine.controller import Fees
from glassdesk.engine.state import State
from glassdesk.records.arrays import Floats, Ints, Mask
from glassdesk.records.goal import Goal, Scenarios

RUINED = 0.01
"""What is left once withdrawals have used everything up. Nothing at all would have no mix."""
NO_FEES = Fees(0.0)


@dataclass(frozen=True)
class Year:
    state: State
    verdict: Verdict
    switched: Mask
    mix: Floats
    """What it holds through the year."""

    @property
    def moved(self) -> Mask:
        return abs(self.mix - self.verdict.proposal.kept).sum(axis=1) > 1e-6


class World:
    def __init__(self, goal: Goal, scenarios: Scenarios) -> None:
        self.goal, self.scenarios, self.growth = goal, scenarios, scenarios.growth
        self.rows, self.years = np.arange(len(self.growth)), min(goal.years, self.growth.shape[1] - 1)

    @property
    def draws(self) -> Floats:
        """(rows, N) every year's growth."""
        return self.growth[:, 1:].reshape(-1, self.growth.shape[-1])

    def state(self, rows: Ints, year: Ints | int, wealth: Floats, mix: Floats) -> State:
        market = np.column_stack(
            [wealth, self.goal.years - year + 0 * wealth, 100 * self.scenarios.inflation[rows, year]]
        )
        return State(100 * self.scenarios.returns[rows, year][..., None], market, mix, 0 * wealth)

    def grown(self, rows: Ints, year: Ints | int, wealth: Floats, mix: Floats) -> Floats:
        return np.maximum(wealth * (mix * self.growth[rows, year + 1]).sum(axis=-1) + self.goal.flow, RUINED)

    def reached(self, choose: Callable[[int, Floats], Floats]) -> Mask:
        """For a rule that gives a mix from the year and the wealth."""
        wealth = np.full(len(self.rows), self.goal.wealth)
        for year in range(self.years):
            wealth = self.grown(self.rows, year, wealth, choose(year, wealth))
        return wealth >= self.goal.target

    def live(self, agent: Agent) -> Iterator[Year]:
        """Each year's decision, and last of all the state at the end. Every agent starts from the static mix."""
        wealth, mix = np.full(len(self.rows), self.goal.wealth), np.tile(agent.card.mix, (len(self.rows), 1))
        for year in range(self.years + 1):
            state = self.state(self.rows, year, wealth, mix)
            verdict = agent.judge(state, NO_FEES)
            switched = (verdict.preference(agent.card.eta) < 0) | agent.card.all_actor
            mix = np.where(switched[:, None], verdict.proposal.wanted, verdict.proposal.kept)
            yield Year(state, verdict, switched, mix)
            if year < self.years:
                wealth = self.grown(self.rows, year, wealth, mix)

    def outcomes(self, agent: Agent) -> tuple[Mask, Floats]:
        """Whether each scenario reaches the goal, and the share of its years in which the agent leaves its default."""
        moves = np.zeros(len(self.rows))
        for number, year in enumerate(self.live(agent)):
            moves += year.moved * (number < self.years)
        return year.state.market[:, 0] >= self.goal.target, moves / self.years
