"""A proposer that practises under its own controller (Lek, 2023).

A step runs from one switch to the next, so a proposal is judged over all the days that it is kept.
"""

import numpy as np

from glassdesk.engine.agent import Agent
from glassdesk.engine.controller import GAMMA, Fees
from glassdesk.engine.training.environment import WeightsEnv
from glassdesk.engine.training.exploration import Exploration
from glassdesk.engine.training.practice import RISK_AVERSION
from glassdesk.records.arrays import Floats

LONGEST_WAIT = 8
"""Days. By then the discount has halved."""
NOISE_SHARE = 0.3
"""Of the usual Dirichlet noise, since TD3 adds noise of its own."""


class GatedEnv(WeightsEnv):
    def rehearse(self, agent: Agent, progress: float, stay_share: float) -> None:
        """For the next stage, this agent chooses when to switch. Until it has a controller, chance does."""
        self.agent, self._progress, self._stay_share = agent, progress, stay_share
        self.practice.aversion = RISK_AVERSION * Exploration(progress, self.practice.rng).caution

    def live(self, wanted: Floats) -> Floats:
        accounts, practice, agent = self.accounts, self.practice, self.agent
        exploration, fees = Exploration(self._progress, practice.rng), Fees(practice.terms.fee_bp)
        reward = practice.step(accounts, exploration.stirred(wanted, self.available, NOISE_SHARE))
        rows = np.arange(self.num_envs)
        for day in range(1, LONGEST_WAIT):
            if not len(rows := rows[accounts.days[rows] <= practice.last_day]):
                break
            waiting = accounts.take(rows)
            state = practice.view.state(agent, waiting)
            if "controller.0.weight" in agent.tensors:
                verdict = agent.judge(state, fees)
                staying, switches = verdict.proposal.staying, verdict.preference(agent.card.eta) < 0
            else:
                staying = agent.proposer.propose(state).staying
                switches = practice.rng.random(len(rows)) > self._stay_share
            stays = np.flatnonzero(~exploration.flipped(switches))
            rows, waiting = rows[stays], waiting.take(stays)
            reward[rows] += GAMMA**day * practice.step(waiting, staying[stays])
            accounts.days[rows], accounts.cash[rows], accounts.shares[rows] = waiting.days, waiting.cash, waiting.shares
        return reward
