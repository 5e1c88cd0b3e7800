"""Running agents over past days, and storing the result as a session."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import count
from pathlib import Path
from uuid import uuid4

import numpy as np

from glassdesk.desk.agents import find_agents
from glassdesk.desk.data import find_dataset, load_prices
from glassdesk.desk.provenance import versions
from glassdesk.desk.runs import Run
from glassdesk.desk.workspace import Workspace, check_name
from glassdesk.engine import baselines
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
from glassdesk.store.database import Connection


@dataclass(frozen=True)
class Opening:
    """What a new session is asked to be. An account with `holdings` has only the cash that `cash` or they give it."""

    data: str
    agents: Sequence[str]
    first: date | None = None
    last: date | None = None
    name: str | None = None
    holdings: Path | None = None
    cash: float | None = None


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
    """By default it starts after the last day that any of the agents was trained on."""
    dataset = find_dataset(workspace, data)
    run = prepare_run(workspace, dataset, Opening(data, agents, first, last, name, holdings, cash), 2, report)
    session = run.session(report)
    with workspace.database.writing() as connection:
        if datasets.list_datasets(connection)[dataset.name] != dataset:
            raise TryLaterError(f"Another command changed {dataset.name} during the backtest. Run it again.")
        return save_new(connection, session)


def prepare_run(workspace: Workspace, dataset: DataSet, opening: Opening, least_days: int, report: Report) -> Run:
    cards, last = find_agents(workspace, opening.agents, dataset.name), opening.last
    if opening.name is not None:
        with workspace.database.reading() as connection:
            _session_name(connection, check_name("session", opening.name), dataset.name)
    report(Progress("Features", 0, 1))
    everything = load_prices(workspace, dataset)
    whole, until = tradable(everything), None if last is None else np.datetime64(last)
    prices = tradable(whole, until)
    if not len(prices.dates):
        raise GlassdeskError(f"{dataset.name} starts on {dataset.first_date}, after {last}. Choose a later end.")
    market, calendar = build_market(whole, cards, until), days_per_year(prices.dates)
    start = _first_day(market, dataset, cards, opening, least_days)
    market = market.cut(slice(start, None))
    card = SessionCard(
        name=opening.name or "",
        dataset=dataset.name,
        source=dataset.source,
        snapshot=dataset.snapshot,
        tickers=market.tickers,
        first_date=market.dates[0].item(),
        last_date=market.dates[-1].item(),
        agents=tuple(cards),
        baselines=(EQUAL_WEIGHT, MINIMUM_VARIANCE, *[INDEX] * baselines.has_index(everything, market.dates)),
        terms=_terms(workspace, market, calendar, opening.holdings, opening.cash),
        as_traded=is_traded_as_quoted(prices, cards),
        has_opens=bool((prices.open[: start + 1] > 0).any()),
        currency=dataset.currency,
        days_per_year=calendar,
        ticker_features=tuple(market.features.ticker),
        market_features=tuple(market.features.market),
        index=dataset.index,
        versions=versions(),
        token=uuid4().hex,
    )
    report(Progress("Features", 1, 1))
    return Run(workspace, card, everything, market)


def save_new(connection: Connection, session: Session) -> Session:
    name = _session_name(connection, session.card.name, session.card.dataset)
    session = replace(session, card=replace(session.card, name=name))
    sessions.save_session(connection, session)
    return session


def _first_day(market: Market, dataset: DataSet, cards: Sequence[AgentCard], opening: Opening, least: int) -> int:
    first, ready = opening.first, np.all([market.available(card).any(axis=1) for card in cards], axis=0)
    if ready.sum() < least:
        raise GlassdeskError(
            f"Too little history: a session needs {WARM_UP + least} days of prices, {WARM_UP} of them to warm up the "
            f"indicators, and {dataset.name} has {len(market.dates)} up to {market.dates[-1]}. Add earlier prices."
        )
    latest = max(cards, key=lambda card: card.split.last)
    days = np.flatnonzero(ready & (market.dates >= np.datetime64(first or latest.split.last + timedelta(1))))
    if len(days) >= least:
        # On another exchange's holiday, every account would open with only the tickers that happen to trade.
        bars, choices = ~np.isnan(market.quotes.fill), days[: len(days) + 1 - least][:3]
        all_open = [day for day in choices if (bars[day] == is_active(bars[: day + 1][-7:])[-1]).all()]
        return int((all_open or days)[0])
    if first is None:
        raise GlassdeskError(
            f"{latest.name} was trained until {latest.split.last}, which leaves under two days up to "
            f"{market.dates[-1]} to test it on. Add later prices, train it until an earlier date, "
            "or choose a first day (--from) for an in-sample run."
        )
    raise GlassdeskError(
        f"{'A backtest needs two days' if least > 1 else 'A paper account needs one finished day'} or more, and "
        f"{dataset.name} has {len(days)} from {first} to {opening.last or 'its end'}. Its prices run from "
        f"{dataset.first_date} to {dataset.last_date}."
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


def _session_name(connection: Connection, wanted: str, dataset: str) -> str:
    taken = sessions.list_sessions(connection)
    if wanted in taken:
        raise GlassdeskError(f"There is already a session named {wanted}. Choose another name.")
    return wanted or next(name for number in count(1) if (name := f"{dataset}-{number}") not in taken)
