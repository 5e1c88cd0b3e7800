"""Training agents and storing them."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import count

import numpy as np

from glassdesk.desk.agents import list_agents
from glassdesk.desk.data import find_dataset, load_prices
from glassdesk.desk.workspace import Workspace, check_name
from glassdesk.engine.agent import Agent
from glassdesk.engine.conditions import MARKET_INPUTS
from glassdesk.engine.flat_features import CLOSE, MOST_FLAT_TICKERS, feature_name
from glassdesk.engine.indicators import INDICATORS
from glassdesk.engine.market import Market, build_market, tradable
from glassdesk.engine.training.crew import Crew, Task
from glassdesk.engine.training.job import Job
from glassdesk.engine.training.split import last_training_day, training_split
from glassdesk.errors import GlassdeskError, UnknownNameError, check_choice
from glassdesk.records.agent import (
    ALGORITHMS,
    DEFAULT,
    LINE_UP,
    PLAIN_ALGORITHMS,
    PRESETS,
    THESIS,
    AgentCard,
    FlatDesign,
    Shaping,
)
from glassdesk.records.features import TURBULENCE
from glassdesk.records.prices import DataSet, Prices
from glassdesk.records.progress import Progress, Report, silent
from glassdesk.store import agents

THESIS_STEPS = 600_000
_THESIS_FEATURES = (CLOSE, "macd", "boll_ub", "boll_lb", "rsi_30", "cci_30", "dx_30")


@dataclass(frozen=True)
class Course:
    """What to train. The seed, the fee and η come from the settings."""

    data: str
    algorithms: Sequence[str] = ()
    """By default the usual line-up."""
    until: date | None = None
    since: date | None = None
    name: str | None = None
    preset: str = DEFAULT
    steps: int | None = None

    def checked(self) -> "Course":
        if self.preset not in PRESETS:
            raise UnknownNameError("preset", self.preset, PRESETS)
        is_thesis = self.preset == THESIS
        kind, known = ("algorithm in the thesis preset", PLAIN_ALGORITHMS) if is_thesis else ("algorithm", ALGORITHMS)
        wanted = [check_choice(kind, name, known) for name in self.algorithms] or [a for a in LINE_UP if a in known]
        return replace(self, algorithms=list(dict.fromkeys(wanted)))


def train(
    workspace: Workspace, course: Course, report: Report = silent, hurried: Callable[[], bool] = lambda: False
) -> list[AgentCard]:
    """Train one agent per algorithm and store them together. Once `hurried`, they make do with fewer steps.

    Progress is stored as it is made, so the same request after an interruption carries on where it stopped.
    """
    course, dataset = course.checked(), find_dataset(workspace, course.data)
    stem = check_name("group of agents", course.name or dataset.name)
    report(Progress("Features", 0, 1))
    template, market = prepare(workspace, course, dataset, load_prices(workspace, dataset))
    report(Progress("Features", 1, 1))
    report(Progress("Training days", 1, 1, str(template.card.split)))
    taken = list_agents(workspace)
    names = {algorithm: free_name(stem, algorithm, taken) for algorithm in course.algorithms}
    jobs = [template.of(algorithm, name) for algorithm, name in names.items()]
    with workspace.database.reading() as connection:
        drafts = [agents.load_draft(connection, job.digest) for job in jobs]

    def keep(job: Job, draft: Agent) -> None:
        with workspace.database.writing() as connection:
            agents.save_draft(connection, job.digest, draft.card, draft.tensors)

    with Crew(report, hurried, keep) as crew:
        trained = crew.train([Task(job, market, Agent(*d) if d else None) for job, d in zip(jobs, drafts, strict=True)])
    return save_all(workspace, stem, trained, jobs)


def prepare(workspace: Workspace, course: Course, dataset: DataSet, prices: Prices) -> tuple[Job, Market]:
    """A job that lacks only a name and an algorithm, and the market up to the end of its training."""
    settings = workspace.settings.changed(training={"steps": course.steps})
    last = last_training_day(tradable(prices).dates, course.until)
    prices = tradable(prices, last)
    split = training_split(prices, course.since, last)
    made = dataset.name, dataset.snapshot, split, prices.tickers
    card = AgentCard("", "", *made, tuple(INDICATORS), MARKET_INPUTS, settings.training.seed, settings.account.fee_bp)
    card = replace(card, shaping=Shaping(settings.training.weights, settings.training.temperature))
    steps = settings.training.steps
    if course.preset == THESIS:
        if len(prices.tickers) > MOST_FLAT_TICKERS:
            raise GlassdeskError(f"A flat network takes up to {MOST_FLAT_TICKERS} tickers. Use the default preset.")
        design = FlatDesign(stop_feature=feature_name(TURBULENCE), stop_level=250)
        card = replace(card, origin=THESIS, flat=design, ticker_features=_THESIS_FEATURES, market_features=())
        steps = course.steps or THESIS_STEPS
    market = build_market(prices, [card])
    # A ticker that lists only after training must leave no trace in it.
    seen = market.available(card)[market.dates >= np.datetime64(split.first)].any(axis=0)
    market = market.cut(slice(None), np.flatnonzero(seen))
    return job_for(workspace, replace(card, tickers=market.tickers), steps), market


def job_for(workspace: Workspace, card: AgentCard, steps: int) -> Job:
    training = workspace.settings.training
    eta = None if training.eta == "auto" else training.eta
    return Job(card, steps, eta, training.stay_share, workspace.settings.hardware.device, training.controller_updates)


def save_all(workspace: Workspace, stem: str, trained: Sequence[Agent], jobs: Sequence[Job] = ()) -> list[AgentCard]:
    with workspace.database.writing() as connection:
        taken = agents.list_agents(connection)  # Another command may have used a name in the meantime.
        cards = [replace(agent.card, name=free_name(stem, agent.card.algorithm, taken)) for agent in trained]
        for card, agent in zip(cards, trained, strict=True):
            agents.save_agent(connection, card, agent.tensors)
        agents.drop_drafts(connection, [job.digest for job in jobs])
    return cards


def free_name(stem: str, algorithm: str, taken: Collection[str]) -> str:
    versions = (f"{stem}-{algorithm}" + f"-v{version}" * (version > 1) for version in count(1))
    return next(name for name in versions if name not in taken)
