"""The patience dial: how often an agent may act, against what it then achieves."""

from dataclasses import dataclass, replace

import numpy as np

from glassdesk.desk.agents import find_agent, load_agent
from glassdesk.desk.training import save_all
from glassdesk.desk.workspace import Workspace
from glassdesk.engine.agent import Agent
from glassdesk.engine.dial import ETAS, try_etas
from glassdesk.engine.goal.paths import World
from glassdesk.engine.goal.planner import Planner
from glassdesk.engine.goal.scenarios import VALIDATION
from glassdesk.engine.market import build_market, tradable
from glassdesk.engine.rollout import View as MarketView
from glassdesk.engine.training.job import Job
from glassdesk.errors import GlassdeskError
from glassdesk.formats import number, percent
from glassdesk.records.agent import ALL_ACTOR, JOINT_ALGORITHMS, AgentCard
from glassdesk.records.progress import Progress, Report, silent
from glassdesk.records.views import Plot, Series, View
from glassdesk.store import datasets

GOAL_ETAS = np.concatenate([[0], np.geomspace(0.01, 10, 13).round(2)])


@dataclass(frozen=True)
class Notch:
    eta: float
    stay_share: float
    result: float
    """The return after fees, or the share of scenarios that reach the goal."""


@dataclass(frozen=True)
class PatienceDial:
    """Always on validation days or scenarios, so that choosing a notch spends no test."""

    agent: Agent
    notches: list[Notch]

    @property
    def current(self) -> Notch:
        return min(self.notches, key=lambda notch: abs(notch.eta - self.agent.card.eta))

    def nearest(self, stay_share: float) -> Notch:
        if not 0 <= stay_share <= 1:
            raise GlassdeskError(f"A share of stays is from 0 to 1, such as 0.9, not {stay_share:g}.")
        return min(self.notches, key=lambda notch: abs(notch.stay_share - stay_share))

    def view(self, chosen: Notch) -> View:
        card, split = self.agent.card, self.agent.card.split
        points = 100 * np.array([(notch.stay_share, notch.result) for notch in (*self.notches, chosen)]).T
        series = [Series("", *points[:, :-1]), Series(f"η = {number(chosen.eta, 2)} {card.unit}", *points[:, -1:])]
        if card.goal:
            caption, step = "Percent of validation scenarios that reach the goal", "years"
            result = f"reaches the goal in {percent(chosen.result)} of the scenarios"
        else:
            caption, step = f"Return after fees in percent, {split.validation} to {split.last}", "days"
            result = f"returns {percent(chosen.result)}. That is one stretch of history, so small gaps are mostly luck"
        reading = (
            f"η is the penalty for a switch: the higher it is, the more the agent stays. At {number(chosen.eta, 2)} "
            f"{card.unit}{', its own,' * (chosen == self.current)} it stays on {percent(chosen.stay_share, 0)} of "
            f"{step} and {result}."
        )
        return View(f"The patience of {card.name}", [Plot(caption, series, f"percent of {step} it stays")], reading)


def patience_dial(workspace: Workspace, name: str, report: Report = silent) -> PatienceDial:
    card = find_agent(workspace, name.removesuffix(ALL_ACTOR))
    if card.flat or (card.goal and card.algorithm not in JOINT_ALGORITHMS):
        raise GlassdeskError(f"{card.name} does as it proposes whatever η is. Choose an agent such as regime.")
    agent, etas = load_agent(workspace, card), np.union1d(GOAL_ETAS if card.goal else ETAS, [card.eta])
    report(Progress("Trying each η", 0, 1))
    if isinstance(agent, Planner):
        world, results = World(agent.goal, agent.source.scenarios(agent.goal.years).only(VALIDATION)), []
        for done, eta in enumerate(etas):
            report(Progress("Trying each η", done, len(etas)))
            reached, moves = world.outcomes(agent.amended(eta=eta))
            results.append((1 - moves.mean(), reached.mean()))
        figures = np.array(results).T
    else:
        with workspace.database.reading() as connection:
            prices = datasets.load_prices(connection, datasets.find_snapshot(connection, card.snapshot))
        market = build_market(tradable(prices, np.datetime64(card.split.last)))
        figures = np.array(try_etas(agent, MarketView(market, card), Job(card, 0).periods(market)[1], etas))
    report(Progress("Trying each η", 1, 1))
    return PatienceDial(agent, [Notch(*row) for row in np.vstack([etas, figures]).T.tolist()])


def keep(workspace: Workspace, dial: PatienceDial, notch: Notch) -> str:
    """Store the agent with this η as a new version, and say what to do next. Agents themselves never change."""
    card: AgentCard = dial.agent.card
    if card.goal:
        return f"To plan with it, train for it: glassdesk goal --eta {notch.eta:g}"
    stem = card.name.rpartition(f"-{card.algorithm}")[0]
    [saved] = save_all(
        workspace, stem, [replace(dial.agent, card=replace(card, eta=notch.eta, stay_share=notch.stay_share))]
    )
    return f"Stored {saved.name}. Next: glassdesk backtest --data {card.dataset} --agents {saved.name}"
