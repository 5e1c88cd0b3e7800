"""Tables about a wealth goal, and their readings."""

from collections.abc import Sequence

import numpy as np

from glassdesk.formats import chance_in_figures, count, known, number, percent, signed
from glassdesk.narrate.goal import mix_in_words
from glassdesk.records.goal import RUIN, Comparison, Goal, Importance, Result
from glassdesk.records.session import Session
from glassdesk.records.track import Action
from glassdesk.records.views import Link, Table, View


def comparison_view(found: Comparison) -> View:
    def row(name: str, result: Result) -> list[str]:
        stays = known(result.stay_share, lambda share: percent(share, 0))
        return [name, percent(result.goal_share), f"±{number(100 * result.error)}", stays]

    rows = [row(name.upper(), result) for name, result in found.agents.items()]
    best = max(found.agents, key=lambda name: found.agents[name].goal_share)
    reading = f"{best.upper()} reaches the goal most often. The optimum is known only where years are independent."
    if found.optimum is not None and found.optimal_policy:
        rows.append(row("the optimal policy", found.optimal_policy))
        gap = signed(100 * (found.agents[best].goal_share - found.optimal_policy.goal_share))
        reading = (
            f"The optimum by dynamic programming is {percent(found.optimum)}. {best.upper()} comes nearest, at {gap} "
            "points from the optimal policy on the same scenarios."
        )
    table = Table(found.source, [["", "reaches the goal", "standard error", "years it stays"], *rows])
    title = f"{found.goal}, on {count(found.scenarios, 'fresh scenario')}"
    return View(title, [table], f"{reading} These are simulations, not forecasts or advice.")


def importance_view(label: str, goal: Goal, ranked: Sequence[Importance], agent: str) -> View:
    rows = [
        [str(each.scenario), percent(each.importance, 0), number(each.wealth, 0), _result(goal, each.wealth)]
        for each in ranked
    ]
    table = Table("", [["scenario", "years it switches", "final wealth", "goal"], *rows])
    reading = f"A scenario's importance is the share of its years in which {label} switches."
    return View(f"Test scenarios by importance to {label}", [table], reading, [Link(agent, 0, None)] * len(rows))


def years_view(session: Session, agent: str) -> View:
    card, track = session.card, session.tracks[agent]
    assert card.goal and track.chance is not None
    rows = []
    ruin = np.flatnonzero(track.value < RUIN)[:1].tolist()
    for day, action in enumerate(map(Action, track.action[: min(ruin, default=None)])):
        kept = list(card.agent(agent).mix) if card.agent(agent).falls_back else session.held(agent, day).tolist()
        mix = mix_in_words(card.tickers, kept if action == Action.STAY else track.proposal[day].tolist())
        figures = number(track.value[day], 0), chance_in_figures(track.chance[day]), signed(track.preference[day], 2)
        rows.append([str(session.date_of(day).year), action.name.lower(), mix * (action != Action.END), *figures])
    table = Table("At the start of each year", [["year", "choice", "most in", "wealth", "chance", "stay by"], *rows], 3)
    left = card.goal.years - len(rows) + 1
    state = f"with {count(left, 'year')} left" if left else f"and the goal is {_result(card.goal, track.value[-1])}"
    ending = f"It ends with {number(track.value[-1], 0)} after inflation, {state}."
    if ruin:
        ending = f"The money runs out in {session.date_of(ruin[0] - 1).year}, so the goal is missed."
    unfair = ["These years are in-sample: the agents learned from them."] * card.agents[0].is_in_sample(card.first_date)
    reading = " ".join([ending, *unfair, *card.remarks])
    return View(f"{card.label(agent)} in {card.name}, {card.source}: {card.goal}", [table], reading)


def _result(goal: Goal, wealth: float) -> str:
    return "reached" if wealth >= goal.target else "missed"
