"""Bringing in an agent that was trained with FinRL or Stable-Baselines3."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import numpy as np

from glassdesk.desk.agents import list_agents
from glassdesk.desk.data import find_dataset, load_prices
from glassdesk.desk.training import job_for
from glassdesk.desk.workspace import Workspace, check_name
from glassdesk.engine.agent import Agent
from glassdesk.engine.flat_features import CLOSE, FINRL_INDICATORS, MARKET_WIDE, MOST_FLAT_TICKERS, feature_name
from glassdesk.engine.market import build_market, tradable
from glassdesk.engine.proposers import input_scaling
from glassdesk.engine.recorded_actions import compare, read_recording
from glassdesk.engine.rollout import View
from glassdesk.engine.saved_models import SavedModel, read_model, read_statistics
from glassdesk.engine.training.split import LEAST_DAYS, split_of
from glassdesk.errors import GlassdeskError, UnknownNameError
from glassdesk.formats import count
from glassdesk.records.agent import IMPORTED, AgentCard, FlatDesign, Split
from glassdesk.records.arrays import Dates, Floats
from glassdesk.records.orders import Terms
from glassdesk.records.prices import Prices
from glassdesk.records.progress import Progress, Report, silent
from glassdesk.store import agents

FEWEST_DAYS = 10


@dataclass(frozen=True)
class Origin:
    """What a saved model does not say about itself. The defaults are FinRL's."""

    tickers: Sequence[str] = ()
    indicators: Sequence[str] = ()
    hmax: int = 100
    stop_level: float | None = None
    stop_on: str = "turbulence"
    statistics: Path | None = None
    unnormalised: bool = False
    trained_until: date | None = None
    recorded_run: Path | None = None


def adopt(
    workspace: Workspace, path: Path, data: str, name: str, origin: Origin, report: Report = silent
) -> tuple[AgentCard, list[str]]:
    """Store the agent with an advising controller. Returns its card and the lines that say what was assumed."""
    from glassdesk.engine.training.finishing import finish, with_scaler

    _check(workspace, name, origin)
    report(Progress("Reading", 0, 1))
    dataset, model = find_dataset(workspace, data), read_model(path.expanduser())
    prices = tradable(load_prices(workspace, dataset))
    tickers, indicators = _layout(model, prices, origin)
    scaling, account = _scaling(model, origin), workspace.settings.account
    stop = None if origin.stop_level is None else feature_name(origin.stop_on)
    design = FlatDesign(origin.hmax, stop, origin.stop_level or 0.0, model.activation, model.squashing)
    inputs = tickers, (CLOSE, *map(feature_name, indicators)), ()
    card = AgentCard(
        name,
        model.algorithm,
        dataset.name,
        dataset.snapshot,
        split_of(prices.dates),
        *inputs,
        0,
        account.fee_bp,
        IMPORTED,
        design,
    )
    market = build_market(prices, [card]).cut(slice(None), np.array([prices.tickers.index(t) for t in tickers]))
    split = _controller_days(market.dates[market.available(card).any(axis=1)], origin.trained_until)
    card = replace(card, split=split, steps=model.steps, training_known=origin.trained_until is not None)
    recording = read_recording(origin.recorded_run.expanduser(), tickers) if origin.recorded_run else None
    report(Progress("Reading", 1, 1))

    report(Progress("Controller", 0, 1))
    job, view = job_for(workspace, card, 0), View(market, card)
    agent = finish(with_scaler(Agent(card, model.actor | scaling), view, job.periods(market)[0]), job, view)
    lines = _assumptions(agent.card, prices, indicators, origin)
    if recording:
        lines.append(compare(agent, market, Terms(account.cash, account.fee_bp), recording))
    report(Progress("Controller", 1, 1))
    with workspace.database.writing() as connection:
        _refuse_taken(name, agents.list_agents(connection))
        agents.save_agent(connection, agent.card, agent.tensors)
    return agent.card, lines


def _check(workspace: Workspace, name: str, origin: Origin) -> None:
    _refuse_taken(check_name("new agent", name), list_agents(workspace))
    if not 1 <= origin.hmax <= 10**7:
        raise GlassdeskError(f"hmax cannot be {origin.hmax}: it is the most shares in one order, from 1 to 10,000,000.")
    if origin.stop_on not in MARKET_WIDE:
        raise UnknownNameError("risk indicator", origin.stop_on, MARKET_WIDE)
    if origin.stop_level is not None and not 0 < origin.stop_level < np.inf:
        raise GlassdeskError(f"The stop cannot be {origin.stop_level}: give a level above zero, such as 70.")


def _refuse_taken(name: str, taken: dict[str, AgentCard]) -> None:
    if name in taken:
        raise GlassdeskError(f"There is already an agent named {name}, and agents never change. Choose another name.")


def _layout(model: SavedModel, prices: Prices, origin: Origin) -> tuple[tuple[str, ...], tuple[str, ...]]:
    tickers = tuple(dict.fromkeys(ticker.upper() for ticker in origin.tickers)) or prices.tickers
    indicators = tuple(indicator.lower() for indicator in origin.indicators) or FINRL_INDICATORS
    for ticker in tickers:
        if ticker not in prices.tickers:
            raise UnknownNameError("ticker in the data set", ticker, prices.tickers)
    each, spare = divmod(model.inputs - 1, model.outputs)
    if spare or each < 2 or model.outputs > MOST_FLAT_TICKERS:
        raise GlassdeskError(
            f"The agent has {model.inputs} inputs and trades {count(model.outputs, 'ticker')}. That does not fit "
            f"FinRL's StockTradingEnv, whose inputs are 1 + tickers × (2 + indicators), or the limit of "
            f"{MOST_FLAT_TICKERS} tickers."
        )
    if (len(tickers), len(indicators)) == (model.outputs, each - 2):
        return tickers, indicators
    gappy = [prices.tickers[column] for column in np.flatnonzero(np.isnan(prices.close).any(axis=0))]
    own = [column for column in dict.fromkeys([*FINRL_INDICATORS, *prices.indicators]) if column in prices.indicators]
    own = [column for column in own if column not in MARKET_WIDE]
    hints = []
    if len(tickers) != model.outputs:
        hints.append("Name its tickers with --tickers.")
        hints += [f"FinRL may have dropped some of {', '.join(gappy[:10])}, which have gaps."] if gappy else []
    if len(indicators) != each - 2:
        hints.append("Name its indicators, in order, with --indicators.")
        hints += [f"The data set came with {', '.join(own)}."] if own else []
    raise GlassdeskError(
        f"The agent's {model.inputs} inputs mean {count(model.outputs, 'ticker')} with "
        f"{count(each - 2, 'indicator')} each, "
        f"but there are {count(len(tickers), 'ticker')} with {count(len(indicators), 'indicator')}. {' '.join(hints)}"
    )


def _scaling(model: SavedModel, origin: Origin) -> dict[str, Floats]:
    if origin.statistics and origin.unnormalised:
        raise GlassdeskError("--normalize and --no-normalize exclude each other. Give one of them.")
    if origin.statistics:
        return read_statistics(origin.statistics.expanduser(), model.inputs)
    if not origin.unnormalised and model.normalised is not False:
        doubt = "This agent was trained" if model.normalised else "This zip cannot show whether the agent was trained"
        raise GlassdeskError(
            f"{doubt} behind VecNormalize, whose statistics change every action. Give them with --normalize FILE "
            "(docs/importing-agents.md shows how to save them), or --no-normalize if observations were not normalised."
        )
    return input_scaling(np.zeros(model.inputs), np.ones(model.inputs))


def _controller_days(days: Dates, trained_until: date | None) -> Split:
    """The agent's own training days where the data set has them, and otherwise its earliest days."""
    if len(days) < FEWEST_DAYS:
        raise GlassdeskError(
            f"Too little history: the controller needs {FEWEST_DAYS} days with indicators, and there are {len(days)}."
        )
    most = len(days) * 4 // 5
    known = most if trained_until is None else int((days <= np.datetime64(trained_until)).sum())
    split = split_of(days[: max(known, min(LEAST_DAYS, most))])
    return replace(split, last=max(split.last, trained_until or date.min))


def _assumptions(card: AgentCard, prices: Prices, indicators: Sequence[str], origin: Origin) -> list[str]:
    given = [name for name in indicators if name in prices.indicators]
    lines = [
        f"Algorithm: {card.algorithm.upper()}, from the zip.",
        f"Tickers{'' if origin.tickers else ' (assumed: all, in alphabetical order)'}: {', '.join(card.tickers)}.",
        f"Indicators{'' if origin.indicators else ' (assumed: the FinRL defaults)'}: {', '.join(indicators)}.",
        *[f"Taken from the data set's own columns: {', '.join(given)}."] * bool(given),
        f"Orders: up to {origin.hmax:,} shares (hmax), filled at the same close.",
        f"Stop: {'none' if origin.stop_level is None else f'{origin.stop_on} at {origin.stop_level:g} or more'}.",
        f"Observations: {'normalised with the given statistics' if origin.statistics else 'not normalised'}.",
        f"Its controller and background use the days from {card.split.first} to {card.split.last}.",
    ]
    if origin.trained_until is None:
        lines.append("Its training period is unknown, so no score of it counts as a test. See --trained-until.")
    return lines
