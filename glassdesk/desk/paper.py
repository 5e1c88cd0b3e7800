"""Paper accounts: opening one, and taking it through the days that have passed since."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import UTC, date, timedelta

import numpy as np

from glassdesk.desk.backtests import Opening, prepare_run, save_new
from glassdesk.desk.data import find_dataset, load_prices
from glassdesk.desk.playing import replay_picks
from glassdesk.desk.runs import Run
from glassdesk.desk.sessions import open_paper, pinned_prices
from glassdesk.desk.workspace import Workspace
from glassdesk.engine import calendars, paper_prices
from glassdesk.engine.market import tradable
from glassdesk.engine.metrics import days_per_year
from glassdesk.errors import GlassdeskError, TryLaterError
from glassdesk.formats import listed
from glassdesk.records.prices import DataSet, Prices
from glassdesk.records.progress import Progress, Report, silent
from glassdesk.records.session import PAPER, Session
from glassdesk.store import datasets, sessions


@dataclass(frozen=True)
class Step:
    session: Session
    new_days: int
    waiting_for: tuple[str, ...] = ()
    """The tickers that have no bar on the next day or since."""
    waiting_on: date | None = None

    @property
    def hold_up(self) -> str:
        one = len(self.waiting_for) == 1
        return (
            f"{self.session.card.name} waits at {self.session.card.last_date}: {listed(self.waiting_for[:12])} "
            f"{'has' if one else 'have'} no bar on {self.waiting_on} or since."
        )


def start(workspace: Workspace, opening: Opening, report: Report = silent) -> Session:
    """Open the account and make its first decisions, by default after the newest finished day."""
    dataset = find_dataset(workspace, opening.data)
    prices = tradable(load_prices(workspace, dataset))
    hours = calendars.Hours(prices.tickers, dataset.currency, days_per_year(prices.dates))
    last = _last_finished(dataset, hours, prices, None)
    run = prepare_run(workspace, dataset, replace(opening, first=opening.first or last, last=last), 1, report)
    card = replace(run.card, kind=PAPER, next_close=hours.next_close(run.card.first_date))
    session = Run(workspace, card, run.prices, run.market.cut(slice(1))).session(report)
    with workspace.database.writing() as connection:
        snapshot = datasets.add_snapshot(connection, dataset.name, paper_prices.up_to(run.prices, session.dates[0]))
        return save_new(connection, replace(session, card=replace(session.card, snapshot=snapshot)))


def step(
    workspace: Workspace,
    name: str,
    until: date | None = None,
    delisted: Collection[str] = (),
    rescaled: Collection[str] = (),
    report: Report = silent,
) -> Step:
    """Bring the prices up to date, fill the pending orders, and decide each new day. All of it is stored, or none."""
    session = open_paper(workspace, name)
    card = session.card
    delisted, rescaled = ([card.tickers[session.column(ticker)] for ticker in named] for named in (delisted, rescaled))
    dataset, hours = (
        _updated(workspace, session, report),
        calendars.Hours(card.tickers, card.currency, card.days_per_year),
    )
    if min(dataset.last_date, until or date.max) <= card.last_date:
        return Step(session, 0)
    if card.as_traded and not dataset.events_known:
        raise GlassdeskError(
            f"{name} trades the prices of the day, but {dataset.name} no longer has all of its splits and dividends. "
            "Import the prices again with them. Nothing was traded."
        )
    own = pinned_prices(workspace, card)
    fresh = replace(paper_prices.aligned(load_prices(workspace, dataset), own.tickers), index=own.index)
    scales = paper_prices.scales(own, fresh, card.scales, rescaled)
    stocks = tradable(fresh)
    last = _last_finished(dataset, hours, stocks, until)
    days, delistings, missing = _complete_days(session, stocks, last, hours, delisted)
    if not days:
        return Step(session, 0, *missing)
    report(Progress("Features", 0, 1))
    prices = paper_prices.continued(own, fresh, np.datetime64(days[-1]), scales)
    card = replace(card, scales=scales, delistings=delistings, next_close=hours.next_close(days[-1]))
    whole = Run.of(workspace, card, prices, card.first_date, days[-1])
    report(Progress("Features", 1, 1))
    later = replace(whole, market=whole.market.cut(slice(len(session.dates) - 1, None))).session(report, session)
    with workspace.database.writing() as connection:
        if (stored := sessions.current_card(connection, card)).last_date != card.last_date:
            return Step(sessions.load_session(connection, stored), 0)  # Another step got there first.
        snapshot = datasets.add_snapshot(connection, dataset.name, prices)
        card = replace(later.card, snapshot=snapshot, baselines=stored.baselines)
        sessions.extend_session(
            connection, replace(later, card=card, caught_up=frozenset(range(1, len(later.dates) - 1)))
        )
        datasets.drop_unused_snapshots(connection)
        return Step(replay_picks(connection, card, whole.market), len(later.dates) - 1, *missing)


def _updated(workspace: Workspace, session: Session, report: Report) -> DataSet:
    card, dataset = session.card, find_dataset(workspace, session.card.dataset)
    if dataset.source != "yahoo":
        return dataset
    from glassdesk.desk.importing import Options, fetch

    try:
        return fetch(workspace, [], dataset.name, Options(skip_missing=True), report).dataset
    except GlassdeskError as error:
        state = f"{card.name} stays at {card.last_date}{', and is stale' * card.is_stale}."
        remedy = f" Settle it with `glassdesk data fetch --name {dataset.name}`." * (error.exit_status == 2)
        raise (GlassdeskError if remedy else TryLaterError)(f"{error}{remedy} {state}") from error


def _last_finished(dataset: DataSet, hours: calendars.Hours, prices: Prices, until: date | None) -> date:
    """A bar that was stored before its market closed is unfinished, however long ago that was."""
    stored, last = calendars.now(), min(prices.dates[-1].item(), until or date.max)
    if dataset.created:
        stored = min(stored, dataset.created.replace(tzinfo=UTC))
    if last >= stored.date() - timedelta(1):
        last = min(last, hours.first_unfinished(stored) - timedelta(1))
    return prices.dates[max(int(np.searchsorted(prices.dates, np.datetime64(last), "right")) - 1, 0)].item()


def _complete_days(
    session: Session, prices: Prices, last: date, hours: calendars.Hours, confirmed: Collection[str]
) -> tuple[list[date], dict[str, date], tuple[tuple[str, ...], date | None]]:
    """The new days that can be decided, the delistings, and which tickers hold up which day after them.

    A ticker that trades again later, or whose exchange is shut, is only resting.
    """
    card, delistings = session.card, dict(session.card.delistings)
    days: list[date] = []
    bars = ~np.isnan(prices.close)
    trades_later = np.logical_or.accumulate(bars[::-1])[::-1]
    live = np.any([track.shares[-1] > 0 for track in session.tracks.values()], axis=0)
    live |= np.isfinite(session.features.ticker[card.ticker_features[0]][-1])
    for row in np.flatnonzero((prices.dates > session.dates[-1]) & (prices.dates <= np.datetime64(last))):
        day, gone = prices.dates[row].item(), [card.tickers[c] for c in np.flatnonzero(live & ~trades_later[row])]
        gone = [ticker for ticker in gone if ticker not in delistings and not hours.is_shut(ticker, day)]
        if waiting := tuple(ticker for ticker in gone if ticker not in confirmed):
            return days, delistings, (waiting, day)
        delistings |= dict.fromkeys(gone, day)
        days.append(day)
        live |= bars[row]
    return days, delistings, ((), None)
