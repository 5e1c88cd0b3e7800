"""Living through a wealth goal: one scenario or a history as a session, and many as a comparison."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any
from uuid import uuid4

import numpy as np

from glassdesk.desk.backtests import save_new
from glassdesk.desk.planners import Brief
from glassdesk.desk.provenance import versions
from glassdesk.desk.workspace import Workspace
from glassdesk.engine.goal import history, optimum, tracks
from glassdesk.engine.goal.paths import World
from glassdesk.engine.goal.planner import Planner
from glassdesk.engine.goal.scenarios import TEST, independent_growth
from glassdesk.engine.mixes import frontier
from glassdesk.errors import GlassdeskError
from glassdesk.narrate.goal_views import comparison_view, importance_view, years_view
from glassdesk.records.goal import Comparison, Importance, Result, Yearly
from glassdesk.records.orders import Terms
from glassdesk.records.progress import Progress, Report, silent
from glassdesk.records.session import EQUAL_WEIGHT, GOAL, Place, Session, SessionCard
from glassdesk.store import sessions
from glassdesk.store.exports.records import decision_record

__all__ = ["Past", "compare", "comparison_view", "importance_view", "open_goal", "rank", "years_view"]

FRESH_SCENARIOS, MOST_FRESH = 20_000, 100_000
TEST_SCENARIOS = TEST.stop - TEST.start


@dataclass(frozen=True)
class Past:
    """Years to replay. By default, the file's latest."""

    record: Yearly
    first: int | None = None
    last: int | None = None

    @classmethod
    def read(cls, path: Path, first: int | None, last: int | None) -> "Past":
        from glassdesk.engine.prices.yearly import read_yearly

        return cls(read_yearly(path.expanduser()), first, last)

    def years(self, most: int) -> range:
        last = self.record.years[-1] if self.last is None else self.last
        first = max(self.record.years[0], last - most + 1) if self.first is None else self.first
        if first > last:
            raise GlassdeskError(f"The history cannot start in {first} and end in {last}.")
        return range(first, last + 1)[:most]


def check(brief: Brief, which: int | Past, count: int | None = None) -> None:
    """Whatever would be refused, before any time goes into training."""
    if isinstance(which, Past):
        history.replay(which.record, brief.source(0).assets, which.years(brief.goal.checked().years))
    elif not 1 <= which <= TEST_SCENARIOS:
        raise GlassdeskError(f"There is no scenario {which}. They are numbered from 1 to {TEST_SCENARIOS:,}.")
    if count is not None and not 100 <= count <= MOST_FRESH:
        raise GlassdeskError(f"Compare on 100 to {MOST_FRESH:,} scenarios, not {count:,}.")


def open_goal(workspace: Workspace, agents: Sequence[Planner], which: int | Past = 1) -> tuple[Session, Place]:
    """A test scenario by its number, or a history. One that was opened before is found again."""
    card, goal = agents[0].card, agents[0].goal
    if isinstance(which, Past):
        years = which.years(goal.years)
        scenario, remarks = history.replay(which.record, card.tickers, years)
        first, source = years[0], f"history {years[0]}–{years[-1]}"
    else:
        scenario, remarks = agents[0].source.scenarios(goal.years).only(TEST).only(slice(which - 1, which)), []
        first, source = max(date.today().year, card.split.last.year + 1), f"scenario {which}"
    session = _session(agents, World(goal, scenario), first, source, remarks)
    with workspace.database.writing() as connection:
        for known in sessions.list_sessions(connection).values():
            is_alike = (known.agents, known.source) == (session.card.agents, source)
            if is_alike and np.array_equal((found := sessions.load_session(connection, known)).close, session.close):
                return found, sessions.load_place(connection, known.name)
        session = save_new(connection, session)
        place = Place(agent=agents[-1].card.name, on_preference=True, method=session.card.usual_method)
        sessions.save_place(connection, session.card.name, place)
    return session, place


def _session(agents: Sequence[Planner], world: World, first: int, source: str, remarks: list[str]) -> Session:
    dates = (np.datetime64(str(first), "Y") + np.arange(world.years + 1)).astype("datetime64[D]")
    features = tracks.features(world)
    card = SessionCard(
        name="",
        dataset=GOAL,
        source=source,
        snapshot=0,
        tickers=world.scenarios.assets,
        first_date=dates[0].item(),
        last_date=dates[-1].item(),
        agents=tuple(agent.card for agent in agents),
        baselines=(EQUAL_WEIGHT,),
        terms=Terms(world.goal.wealth, 0, fractional=True, stop=False),
        as_traded=True,
        has_opens=False,
        currency=None,
        days_per_year=1,
        ticker_features=tuple(features.ticker),
        market_features=tuple(features.market),
        kind=GOAL,
        token=uuid4().hex,
        versions=versions(),
        remarks=tuple(remarks),
    )
    lived = {agent.card.name: tracks.agent_track(world, agent) for agent in agents}
    lived[EQUAL_WEIGHT] = tracks.equal_weight_track(world)
    return Session(card, dates, tracks.levels(world), features, lived)


def years_record(session: Session) -> dict[str, Any]:
    card, days = session.card, range(len(session.dates))
    years = {a.name: [decision_record(session, a.name, day, (), notes=False) for day in days] for a in card.agents}
    return {"session": card.name, "source": card.source, "remarks": card.remarks, "agents": years}


def compare(agents: Sequence[Planner], count: int = FRESH_SCENARIOS, report: Report = silent) -> Comparison:
    """On scenarios that played no part in training or in choosing η."""
    goal, source = agents[0].goal, agents[0].source
    world, results = World(goal, source.scenarios(goal.years, count, fresh=True)), {}
    for done, agent in enumerate(agents):
        report(Progress("Comparing", done, len(agents)))
        reached, moves = world.outcomes(agent)
        results[agent.card.algorithm] = Result.of(reached, 1 - float(moves.mean()))
    report(Progress("Comparing", 1, 1))
    comparison = Comparison(goal, count, results, source.description)
    if source.record:
        return comparison
    draws = independent_growth()
    mixes = frontier(draws)
    best = optimum.solve(goal, *optimum.log_moments(draws, mixes))
    followed = Result.of(world.reached(lambda year, wealth: mixes[best.choose(year, wealth)]), None)
    return replace(comparison, optimum=best.chance, optimal_policy=followed)


def rank(agent: Planner) -> list[Importance]:
    """The test scenarios, those in which it switches most often first."""
    years = list(World(agent.goal, agent.source.scenarios(agent.goal.years).only(TEST)).live(agent))
    importance, wealth = np.mean([year.moved for year in years[:-1]], axis=0), years[-1].state.market[:, 0]
    rows = np.argsort(-importance, kind="stable").tolist()
    return [Importance(row + 1, float(importance[row]), float(wealth[row])) for row in rows]
