"""Made-up markets with known answers."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
from scipy.signal import lfilter

from glassdesk.engine.market import Market
from glassdesk.engine.quotes import Quotes
from glassdesk.records.agent import AgentCard, Split
from glassdesk.records.features import DAILY_RETURN, SHOCK, Features
from glassdesk.records.orders import Terms
from glassdesk.records.prices import PRICE_COLUMNS, Prices
from glassdesk.records.session import Session
from glassdesk.store.datasets import save_prices

PLANTED = "planted"


def weekdays(count, start="2010-01-04"):
    return np.busday_offset(start, np.arange(count))


def names(count):
    return tuple(f"T{number:03}" for number in range(count))


def prices_of(close, dates=None, **columns):
    close = np.asarray(close, float)
    flags = {name: columns.pop(name) for name in ("events_known", "index", "currency") if name in columns}
    tickers = columns.pop("tickers", names(close.shape[1]))
    table = {name: np.full(close.shape, np.nan) for name in PRICE_COLUMNS} | {
        "close": close,
        "adj_close": close,
    }
    table |= {name: np.asarray(values, float) for name, values in columns.items()}
    return Prices(weekdays(len(close)) if dates is None else dates, tickers, **table, **flags)


def sliced(prices, days, columns=slice(None)):
    table = {name: getattr(prices, name)[days, columns] for name in PRICE_COLUMNS}
    return replace(prices, dates=prices.dates[days], tickers=prices.tickers[columns], **table)


def random_prices(days, count, seed=0, **options):
    """Random walks that share a market factor, with opens, highs and lows."""
    rng = np.random.default_rng(seed)
    returns = 0.0003 + 0.008 * rng.standard_normal((days, 1)) + 0.012 * rng.standard_normal((days, count))
    close = rng.uniform(20, 200, count) * np.exp(returns.cumsum(axis=0))
    opens = close * np.exp(-0.7 * returns)
    spread = 1 + rng.uniform(0, 0.01, close.shape)
    high, low = np.maximum(opens, close) * spread, np.minimum(opens, close) / spread
    return prices_of(close, open=opens, high=high, low=low, **options)


SHOCK_DAY, PAUSE, LISTING_DAY, ENDING_DAY = 440, range(420, 424), 410, 480


def awkward_prices(days=500):
    """Six tickers. In the last fifth T003 pauses, T004 ends, T005 lists and the whole market crashes once."""
    prices = random_prices(days, 6, seed=5)
    for column in (prices.open, prices.high, prices.low, prices.close):
        column[SHOCK_DAY:] *= 0.88
        column[PAUSE, 3] = column[ENDING_DAY:, 4] = column[:LISTING_DAY, 5] = np.nan
    return prices


def store_prices(workspace, name, prices):
    with workspace.database.writing() as connection:
        return save_prices(connection, name, prices, "files")


def planted_market(seed, days=2900 + 1500, tickers=20):
    """One AR(1) feature has correlation 0.1 with the next tradable return. Every other feature is noise."""
    rng = np.random.default_rng(seed)

    def drifting(*shape):
        return lfilter([np.sqrt(1 - 0.95**2)], [1, -0.95], rng.standard_normal((200 + days, *shape)), axis=0)[200:]

    own = {name: drifting(tickers) for name in ("a", "b", "c", PLANTED, "d", "e", "f")}
    returns = 0.015 * (0.1 * own[PLANTED] + np.sqrt(1 - 0.1**2) * rng.standard_normal((days, tickers)))
    # Day t's decision fills at the close of t + 1, so the first return that it earns ends at t + 2.
    close = 100 * np.vstack([np.ones((2, tickers)), np.cumprod(1 + returns, axis=0)[:-2]])
    conditions = {name: drifting() for name in ("x", "y", "z")} | {SHOCK: np.zeros(days)}
    features = Features(*({k: v.astype(np.float32) for k, v in group.items()} for group in (own, conditions)))
    quotes = Quotes.of(close, close, np.ones_like(close), np.zeros_like(close))
    return Market(weekdays(days), names(tickers), quotes, features)


def card_for(market, algorithm, training_days, seed=0):
    first = int(np.argmax(~np.isnan(next(iter(market.features.ticker.values()))).all(axis=1)))
    days = first, first + int(0.85 * (training_days - first)), training_days - 1
    split = Split(*(market.dates[day].item() for day in days))
    conditions = tuple(name for name in market.features.market if name != SHOCK)
    features = tuple(name for name in market.features.ticker if name != DAILY_RETURN), conditions
    return AgentCard(f"test-{algorithm}", algorithm, "test", 0, split, market.tickers, *features, seed, 10.0)


def session_of(agent, market, track):
    card = SimpleNamespace(tickers=market.tickers, terms=Terms(), name="test")
    return Session(card, market.dates, market.quotes.close, market.features, {agent.card.name: track})
