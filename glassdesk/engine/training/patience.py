"""Teaching a controller when a switch is worth it."""

import copy
from dataclasses import dataclass, replace

import numpy as np
import torch

from glassdesk.engine.agent import Agent
from glassdesk.engine.controller import DISTANCE, EXPOSURE_GAP, GAMMA, UNIT, Fees
from glassdesk.engine.simulator import Accounts
from glassdesk.engine.training.job import Job
from glassdesk.engine.training.policies import Narrow
from glassdesk.engine.training.practice import Practice
from glassdesk.records.arrays import Floats, Ints

DAYS, BATCH = 48, 1024
PASSES = 6.25
"""About how often the updates see each day that was played out."""
RETREATS = 0.04


@dataclass(frozen=True)
class Branches:
    """Days on which both staying and switching were played out. Axis 1 is the branch; amounts are in `UNIT`."""

    choices: Floats
    costs: Floats
    reward_gap: Floats
    """Switching's reward less staying's, before fees."""
    next_choices: Floats
    next_costs: Floats


def with_controller(agent: Agent, job: Job, practice: Practice, updates: int) -> Agent:
    """One that it already has is the starting point."""
    return fit_controller(agent, play_both_branches(agent, practice, updates), job, updates)


def play_both_branches(agent: Agent, practice: Practice, updates: int) -> Branches:
    """Prices do not depend on the agent, so each day shows what either choice would have earned."""
    fees = Fees(practice.terms.fee_bp)

    def look(accounts: Accounts) -> tuple[Floats, Floats, Floats]:
        proposal = agent.proposer.propose(practice.view.state(agent, accounts))
        costs = [fees.to_move(proposal.held, weights) / UNIT for weights in (proposal.kept, proposal.wanted)]
        choices = agent.choices(proposal.observation, proposal.kept, proposal.wanted)
        return np.stack([proposal.staying, proposal.instruction], axis=1), choices, np.stack(costs, axis=1)

    # A flat agent always trades, and takes months to reach its usual holdings.
    always = practice.view.in_shares
    count = round(updates * BATCH / PASSES / DAYS)
    count, length = (count // 8, 4 * DAYS) if always else (count, DAYS)
    accounts = practice.open(count, length)
    accounts = Accounts(accounts.quotes, replace(practice.terms, fee_bp=0), accounts.days, accounts.columns)
    rows = np.arange(count)
    restlessness = 1 if always else practice.rng.uniform(0.03, 0.3, count)
    instruction, choices, cost = look(accounts)
    days = []
    for day in range(min(length, practice.last_day + 1 - accounts.days.max())):
        both = accounts.take(rows.repeat(2))
        reward = practice.step(both, instruction.reshape(2 * count, -1)).reshape(-1, 2) * (10_000 / UNIT)
        after = look(both)
        paired = (part.reshape(count, 2, *part.shape[1:]) for part in after[1:])
        days.append((choices, cost, reward[:, 1] - reward[:, 0], *paired))
        taken = 2 * rows + (practice.rng.random(count) < (restlessness if day else 0.9))
        accounts = both.take(taken)
        instruction, choices, cost = (part[taken] for part in after)
        if not always and len(retreating := _retreat(accounts, practice.rng)):
            instruction[retreating], choices[retreating], cost[retreating] = look(accounts.take(retreating))
    return Branches(*(np.concatenate(parts, dtype=np.float32) for parts in zip(*days, strict=True)))


def _retreat(accounts: Accounts, rng: np.random.Generator) -> Ints:
    """Move a few accounts partly or wholly into cash, or the controller would never learn what cash costs."""
    rows = np.flatnonzero(rng.random(len(accounts.days)) < RETREATS)
    kept = rng.uniform(-0.5, 1, (len(rows), 1)).clip(min=0)
    value = accounts.value()
    accounts.shares[rows] *= kept
    accounts.cash[rows] += (value - accounts.value())[rows]
    return rows


def fit_controller(agent: Agent, branches: Branches, job: Job, updates: int) -> Agent:
    """Fit the gap between the branches' values, with double-Q targets. Most market noise cancels in the gap.

    Without an η in the job, the penalty follows the level that gives its share of stays on these days.
    """
    torch.manual_seed(job.card.seed)
    tensors = [torch.from_numpy(values) for values in vars(branches).values()]
    value = Narrow(branches.choices.shape[-1], 32, 1)
    if "controller.0.weight" in agent.tensors:
        value.load_state_dict({name: torch.tensor(agent.tensors[f"controller.{name}"]) for name in value.state_dict()})
    settled = copy.deepcopy(value)
    optimiser = torch.optim.AdamW(value.parameters(), lr=5e-3, weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.02, updates)
    penalty = (job.eta or 0) / UNIT
    for update in range(updates):
        batch = torch.randint(len(branches.costs), (BATCH,))
        choices, costs, reward_gap, next_choices, next_costs = (tensor.index_select(0, batch) for tensor in tensors)
        with torch.no_grad():
            toll = next_costs + torch.tensor([0, penalty])
            best = (value(next_choices)[..., 0] - toll).argmax(-1, keepdim=True)
            future = (settled(next_choices)[..., 0] - toll).gather(-1, best)[..., 0]
        gain = value(choices)[..., 0].diff()[:, 0]
        # Branches far apart have noisier gaps, which would drown the near ones where most calls are close.
        noise = 1 + 12 * choices[:, 0, EXPOSURE_GAP] ** 2 + 3 * choices[:, 0, DISTANCE] ** 2
        loss = ((gain - reward_gap - GAMMA * future.diff()[:, 0]).square() / noise).mean()
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        if update % 15 == 0:
            settled.load_state_dict(value.state_dict())
            if job.eta is None:
                penalty = max(float((gain.detach() - costs.diff()[:, 0]).quantile(job.stay_share)), 0.0)
    learned = {f"controller.{name}": tensor.numpy() for name, tensor in value.state_dict().items()}
    return agent.amended(learned, eta=UNIT * penalty)
