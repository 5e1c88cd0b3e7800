"""Agents: training them, and finding them by name."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from datetime import date
from itertools import count
from typing import TYPE_CHECKING

import numpy as np

from glassdesk.desk.data import find_dataset, load_prices
from glassdesk.desk.workspace import Workspace, check_name
from glassdesk.errors import GlassdeskError, UnknownNameError
from glassdesk.records.agent import ALGORITHMS, AgentCard
from glassdesk.records.features import SHOCK
from glassdesk.records.progress import Progress, Report, silent
from glassdesk.store import agents

if TYPE_CHECKING:
    from glassdesk.engine.agent import Agent


def list_agents(workspace: Workspace) -> dict[str, AgentCard]:
    with workspace.database.reading() as connection:
        return agents.list_agents(connection)


def find_agents(workspace: Workspace, names: Sequence[str], dataset: str) -> list[AgentCard]:
    """Agents by name. An algorithm's name stands for the newest such agent trained on the data set."""
    known = list_agents(workspace)
    newest = {card.algorithm: card for card in known.values() if card.dataset == dataset}
    found = {}
    for name in names:
        if not (card := known.get(name) or newest.get(name.lower())):
            raise UnknownNameError("agent", name, known, f"Train one with `glassdesk train --data {dataset}`.")
        found[card.name] = card
    if not found:
        raise GlassdeskError(f"No agents were named. Train some with `glassdesk train --data {dataset}`.")
    return list(found.values())


def load_agent(workspace: Workspace, card: AgentCard) -> "Agent":
    from glassdesk.engine.agent import Agent

    with workspace.database.reading() as connection:
        return Agent(card, agents.load_tensors(connection, card.name))


def train(
    workspace: Workspace,
    data: str,
    algorithms: Sequence[str] = ALGORITHMS,
    until: date | None = None,
    name: str | None = None,
    report: Report = silent,
    hurried: Callable[[], bool] = lambda: False,
) -> list[AgentCard]:
    """Train one agent per algorithm and store them together. Once `hurried`, they make do with fewer steps."""
    from glassdesk.engine.market import build_market, tradable
    from glassdesk.engine.training.crew import train_all
    from glassdesk.engine.training.job import Job
    from glassdesk.engine.training.split import last_training_day, split_days

    algorithms = list(dict.fromkeys(algorithm.lower() for algorithm in algorithms))
    for algorithm in algorithms or [""]:
        if algorithm not in ALGORITHMS:
            raise UnknownNameError("algorithm", algorithm, ALGORITHMS)
    dataset, settings = find_dataset(workspace, data), workspace.settings.training
    stem = check_name("group of agents", name or dataset.name)
    report(Progress("Features", 0, 1))
    prices = load_prices(workspace, dataset)
    last = last_training_day(tradable(prices).dates, until)
    prices = tradable(prices, last)
    split, market = split_days(prices, last), build_market(prices)
    # A ticker that lists only after training must leave no trace in it.
    seen = ~np.isnan(next(iter(market.features.ticker.values()))).all(axis=0)
    market = market.cut(slice(None), np.flatnonzero(seen))
    report(Progress("Features", 1, 1))
    report(Progress("Training days", 1, 1, str(split)))
    features = tuple(market.features.ticker), tuple(name for name in market.features.market if name != SHOCK)
    made = dataset.name, dataset.snapshot, split, market.tickers, *features, settings.seed
    eta, taken = None if settings.eta == "auto" else settings.eta, list_agents(workspace)
    jobs = [
        Job(
            AgentCard(_free_name(stem, algorithm, taken), algorithm, *made, workspace.settings.account.fee_bp),
            settings.steps,
            eta,
            settings.stay_share,
            settings.device,
        )
        for algorithm in algorithms
    ]
    return _save(workspace, stem, train_all(jobs, market, report, hurried))


def _save(workspace: Workspace, stem: str, trained: Sequence["Agent"]) -> list[AgentCard]:
    with workspace.database.writing() as connection:
        taken = agents.list_agents(connection)  # Another command may have used a name in the meantime.
        cards = [replace(agent.card, name=_free_name(stem, agent.card.algorithm, taken)) for agent in trained]
        for card, agent in zip(cards, trained, strict=True):
            agents.save_agent(connection, card, agent.tensors)
    return cards


def _free_name(stem: str, algorithm: str, taken: Collection[str]) -> str:
    versions = (f"{stem}-{algorithm}" + f"-v{version}" * (version > 1) for version in count(1))
    return next(name for name in versions if name not in taken)
