"""Training over seeds, settings and walk-forward windows, to see how much of a result is luck."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import pairwise, product
from typing import Any

import numpy as np

from glassdesk.desk.data import find_dataset, load_prices
from glassdesk.desk.training import Course, prepare, save_all
from glassdesk.desk.workspace import Workspace, check_name
from glassdesk.engine.agent import Agent
from glassdesk.engine.backtest import following, run_backtest
from glassdesk.engine.baselines import equal_weight
from glassdesk.engine.market import Market, build_market, tradable
from glassdesk.engine.metrics import days_per_year, score
from glassdesk.engine.training.cluster import Cluster
from glassdesk.engine.training.crew import Crew, Task
from glassdesk.engine.training.job import Job
from glassdesk.engine.training.search import Search
from glassdesk.engine.training.split import last_training_day
from glassdesk.errors import GlassdeskError
from glassdesk.records.agent import STATIC, AgentCard
from glassdesk.records.orders import Terms
from glassdesk.records.progress import Progress, Report, silent

LEAST_TEST_DAYS = 20
MOST_RUNS = 10_000
TRIALS_AT_ONCE = 4
"""In a guided search. It is fixed, so that the result does not depend on the number of cores."""


@dataclass(frozen=True)
class Sweep:
    course: Course
    seeds: int = 3
    trials: int = 1
    """Settings to try. The first is always the default."""
    guided: bool = False
    windows: int = 1
    ray: str | None = None


@dataclass(frozen=True)
class Trial:
    settings: Mapping[str, Any]
    validation: tuple[float, ...]
    """For each seed, the best checkpoint's mean daily reward in basis points."""


@dataclass(frozen=True)
class Outcome:
    """One algorithm in one window. Only the chosen trial ever sees the test days."""

    algorithm: str
    test_from: date
    test_to: date
    trials: tuple[Trial, ...]
    chosen: int
    test_sharpe: tuple[float | None, ...]
    """For each seed."""
    equal_weight_sharpe: float | None


def sweep(workspace: Workspace, plan: Sweep, report: Report = silent) -> tuple[list[Outcome], list[AgentCard]]:
    """Each window chooses on its own validation days. The last one's best agent of each algorithm is stored."""
    course, dataset = plan.course.checked(), find_dataset(workspace, plan.course.data)
    stem = check_name("group of agents", course.name or dataset.name)
    if STATIC in course.algorithms:
        raise GlassdeskError("The static agent has no settings or seeds to sweep. Train it with `glassdesk train`.")
    runs = plan.seeds * plan.trials * plan.windows * len(course.algorithms)
    if min(plan.seeds, plan.trials, plan.windows) < 1 or runs > MOST_RUNS:
        raise GlassdeskError(
            f"Seeds, trials and windows must each be 1 or more, for at most {MOST_RUNS:,} runs in all."
        )
    prices = load_prices(workspace, dataset)
    whole = build_market(tradable(prices))
    start = int(np.searchsorted(whole.dates, last_training_day(whole.dates, course.until), side="right"))
    if start == 0 or len(whole.dates) - start < LEAST_TEST_DAYS * plan.windows:
        raise GlassdeskError(
            f"Each window needs days to train on and then {LEAST_TEST_DAYS} to test on, but {dataset.name} has {start} "
            f"and {len(whole.dates) - start}. Use fewer windows, or another end to training."
        )
    account, calendar = workspace.settings.account, days_per_year(whole.dates)
    terms = Terms(fee_bp=account.fee_bp, fractional=True, stop=account.stop)
    finished: set[str] = set()

    def tally(step: Progress) -> None:
        if step.done >= step.total:
            finished.add(step.task)
        report(Progress("Sweep", len(finished), runs, f"{len(finished)} of {runs} agents"))

    outcomes, best = [], {}
    with Cluster(plan.ray, tally) if plan.ray else Crew(tally) as trainers:
        for first, stop in pairwise(np.linspace(start, len(whole.dates), plan.windows + 1).astype(int).tolist()):
            template, market = prepare(workspace, replace(course, until=whole.dates[first - 1].item()), dataset, prices)
            test = whole.cut(slice(first, stop))
            for algorithm in course.algorithms:
                job = template.of(algorithm, f"{algorithm} {first}")
                trials, chosen, agents = _search(trainers, plan, job, market)
                strategies = [equal_weight, *(following(agent, test) for agent in agents)]
                baseline, *sharpes = (
                    score(run_backtest("", each, test, terms), calendar)["sharpe"] for each in strategies
                )
                period = test.dates[0].item(), test.dates[-1].item()
                outcomes.append(Outcome(algorithm, *period, trials, chosen, tuple(sharpes), baseline))
                best[algorithm] = max(agents, key=_validation)
    return outcomes, save_all(workspace, stem, list(best.values()))


def _search(
    trainers: Crew | Cluster, plan: Sweep, job: Job, market: Market
) -> tuple[tuple[Trial, ...], int, Sequence[Agent]]:
    """Every trial, the position of the best, and its agents."""
    search = Search(job.card.algorithm, plan.guided, job.card.seed)
    trials: list[Trial] = []
    chosen: Sequence[Agent] = ()
    while len(trials) < plan.trials:
        recipes = search.ask(min(TRIALS_AT_ONCE if plan.guided else plan.trials, plan.trials - len(trials)))
        cards = [
            (recipe, replace(job.card, name=f"{job.card.name} {number} {seed}", seed=job.card.seed + seed))
            for (number, recipe), seed in product(enumerate(recipes, len(trials)), range(plan.seeds))
        ]
        agents = trainers.train([Task(replace(job, card=card, recipe=recipe), market) for recipe, card in cards])
        for position, recipe in enumerate(recipes):
            group = agents[position * plan.seeds :][: plan.seeds]
            trials.append(Trial(recipe, tuple(map(_validation, group))))
            if search.tell(float(np.mean(trials[-1].validation))):
                chosen, best = group, len(trials) - 1
    return tuple(trials), best, chosen


def _validation(agent: Agent) -> float:
    return max(point.score for point in agent.card.checkpoints)
