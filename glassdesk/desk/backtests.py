"""Running agents over past days, and storing the result as a session."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import count
from pathlib import Path

import numpy as np

from glassdesk.desk.agents import find_agents, load_agent
from glassdesk.desk.data import find_dataset, load_prices
from glassdesk.desk.workspace import Workspace, check_name
from glassdesk.engine import baselines
from glassdesk.engine.backtest import following, run_backtest
from glassdesk.engine.indicators import WARM_UP
from glassdesk.engine.market import Market, build_market, is_active, is_traded_as_quoted, tradable
from glassdesk.engine.metrics import days_per_year
from glassdesk.errors import GlassdeskError, TryLaterError, UnknownNameError
from glassdesk.records.agent import AgentCard
from glassdesk.records.orders import Terms
from glassdesk.records.prices import DataSet
from glassdesk.records.progress import Progress, Report, silent
from glassdesk.records.session import EQUAL_WEIGHT, INDEX, MINIMUM_VARIANCE, Session, SessionCard
from glassdesk.store import datasets, sessions


def backtest(
    workspace: Workspace,
    data: str,
    agents: Sequence[str],
    first: date | None = None,
    last: date | None = None,
    name: str | None = None,
    holdings: Path | None = None,
    cash: float | None = None,
    report: Report = silent,
) -> Session:
    """By default it starts after the last day that any of the agents was trained on.

    An account with `holdings` has only the cash that `cash` or that file gives it.
    """
    dataset = find_dataset(workspace, data)
    cards = find_agents(workspace, agents, dataset.name)
    if name is not None:
        with workspace.database.reading() as connection:
            _session_name(check_name("session", name), dataset, sessions.list_sessions(connection))
    report(Progress("Features", 0, 1))
    everything = load_prices(workspace, dataset)
    whole, until = tradable(everything), None if last is None else np.datetime64(last)
    prices = tradable(whole, until)
    if not len(prices.dates):
        raise GlassdeskError(f"{dataset.name} starts on {dataset.first_date}, after {last}. Choose a later end.")
    market, calendar = build_market(whole, cards, until), days_per_year(prices.dates)
    start = _first_day(market, dataset, cards, first, last)
    market = market.cut(slice(start, None))
    terms = _terms(workspace, market, calendar, holdings, cash)
    report(Progress("Features", 1, 1))

    strategies = {card.name: following(load_agent(workspace, card), market) for card in cards}
    yardsticks = {EQUAL_WEIGHT: baselines.equal_weight, MINIMUM_VARIANCE: baselines.minimum_variance(prices, start)}
    same_close = all(card.flat for card in cards)
    strategies |= {who: baselines.at_same_close(plan) if same_close else plan for who, plan in yardsticks.items()}
    tracks = {who: run_backtest(who, strategy, market, terms, report) for who, strategy in strategies.items()}
    if index := baselines.index_track(everything, market, tracks[EQUAL_WEIGHT].value[0]):
        tracks[INDEX] = index
    card = SessionCard(
        name=name or "",
        dataset=dataset.name,
        source=dataset.source,
        snapshot=dataset.snapshot,
        tickers=market.tickers,
        first_date=market.dates[0].item(),
        last_date=market.dates[-1].item(),
        agents=tuple(cards),
        baselines=tuple(tracks)[len(cards) :],
        terms=terms,
        as_traded=is_traded_as_quoted(prices, cards),
        has_opens=bool((prices.open[: start + 1] > 0).any()),
        currency=dataset.currency,
        days_per_year=calendar,
        ticker_features=tuple(market.features.ticker),
        market_features=tuple(market.features.market),
        index=dataset.index,
    )
    return _save(workspace, dataset, Session(card, market.dates, market.quotes.close, market.features, tracks))


def _first_day(
    market: Market, dataset: DataSet, cards: Sequence[AgentCard], first: date | None, last: date | None
) -> int:
    ready = np.all([market.available(card).any(axis=1) for card in cards], axis=0)
    if ready.sum() < 2:
        raise GlassdeskError(
            f"Too little history: a backtest needs {WARM_UP + 2} days of prices, {WARM_UP} of them to warm up the "
            f"indicators, and {dataset.name} has {len(market.dates)} up to {market.dates[-1]}. Add earlier prices."
        )
    latest = max(cards, key=lambda card: card.split.last)
    days = np.flatnonzero(ready & (market.dates >= np.datetime64(first or latest.split.last + timedelta(1))))
    if len(days) >= 2:
        # On another exchange's holiday, every account would open with only the tickers that happen to trade.
        bars = ~np.isnan(market.quotes.fill)
        all_open = [day for day in days[:-1][:3] if (bars[day] == is_active(bars[: day + 1][-7:])[-1]).all()]
        return int((all_open or days)[0])
    if first is None:
        raise GlassdeskError(
            f"{latest.name} was trained until {latest.split.last}, which leaves under two days up to "
            f"{market.dates[-1]} to test it on. Add later prices, train it until an earlier date, "
            "or choose a first day (--from) for an in-sample run."
        )
    raise GlassdeskError(
        f"A backtest needs two days or more, and {dataset.name} has {len(days)} from {first} to "
        f"{last or 'its end'}. Its prices run from {dataset.first_date} to {dataset.last_date}."
    )


def _terms(workspace: Workspace, market: Market, calendar: int, holdings: Path | None, cash: float | None) -> Terms:
    account = (workspace.settings if cash is None else workspace.settings.changed(account={"cash": cash})).account
    # What trades every day of the week is sold in fractions.
    fractional = calendar > 330 if account.fractional == "auto" else account.fractional
    terms = Terms(account.cash, account.fee_bp, account.fee_per_order, fractional, account.stop)
    if holdings is not None:
        from glassdesk.engine.prices.holdings import CASH, read_holdings

        shares = read_holdings(holdings.expanduser())
        listed_cash = 0.0 if CASH in market.tickers else shares.pop(CASH, 0.0)
        listed = [ticker for ticker, close in zip(market.tickers, market.quotes.close[0], strict=True) if close]
        for ticker in shares.keys() - set(listed):
            raise UnknownNameError(f"ticker priced by {market.dates[0]}", ticker, listed, f"Check {holdings}.")
        terms = replace(terms, holdings=shares, cash=listed_cash if cash is None else cash)
    if terms.cash < 0.01 and not any(terms.holdings.values()):
        raise GlassdeskError("The account would be empty. Give it some cash or holdings.")
    return terms


def _save(workspace: Workspace, dataset: DataSet, session: Session) -> Session:
    with workspace.database.writing() as connection:
        if datasets.list_datasets(connection)[dataset.name] != dataset:
            raise TryLaterError(f"Another command changed {dataset.name} during the backtest. Run it again.")
        name = _session_name(session.card.name, dataset, sessions.list_sessions(connection))
        session = replace(session, card=replace(session.card, name=name))
        sessions.save_session(connection, session)
    return session


def _session_name(wanted: str, dataset: DataSet, taken: dict[str, SessionCard]) -> str:
    if wanted in taken:
        raise GlassdeskError(f"There is already a session named {wanted}. Choose another name.")
    return wanted or next(name for number in count(1) if (name := f"{dataset.name}-{number}") not in taken)
