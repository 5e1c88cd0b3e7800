"""The features of flat agents, as FinRL computes them. A processed file's own columns come first."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from glassdesk.engine.indicators import INDICATORS, from_stockstats, ticker_features
from glassdesk.errors import GlassdeskError
from glassdesk.records.agent import AgentCard
from glassdesk.records.arrays import Floats
from glassdesk.records.features import TURBULENCE, Features
from glassdesk.records.prices import Prices

CLOSE = "close"
FINRL_INDICATORS = ("macd", "boll_ub", "boll_lb", "rsi_30", "cci_30", "dx_30", "close_30_sma", "close_60_sma")
MARKET_WIDE = (TURBULENCE, "vix")
TURBULENCE_DAYS = 252
MOST_FLAT_TICKERS = 120


def feature_name(column: str) -> str:
    """FinRL's name for a column, unless the shared network has another feature of that name."""
    return f"finrl_{column}" if column in (*INDICATORS, TURBULENCE) else column


def flat_features(prices: Prices, cards: Iterable[AgentCard]) -> Features:
    """Whatever the flat agents among these cards read."""
    ticker: dict[str, Floats] = {}
    market: dict[str, Floats] = {}
    for card in cards:
        if card.flat is None:
            continue
        if missing := [name for name in card.tickers if name not in prices.tickers]:
            raise GlassdeskError(
                f"{card.name} is a flat network and needs the tickers that it was trained on, but this data set "
                f"lacks {', '.join(missing[:10])}{', …' * (len(missing) > 10)}. Use {card.dataset}, or add them."
            )
        ticker |= _per_ticker(prices, [name for name in card.ticker_features if name not in ticker])
        if (stop := card.flat.stop_feature) and stop not in market:
            market[stop] = _market_wide(prices, stop.removeprefix("finrl_"))
    return Features(ticker, market)


def _per_ticker(prices: Prices, names: list[str]) -> dict[str, Floats]:
    columns = {name: name.removeprefix("finrl_") for name in names}
    given = {CLOSE: prices.adj_close, **prices.indicators}
    for column in set(MARKET_WIDE).intersection(columns.values()) - set(given):
        given[column] = _market_wide(prices, column)[:, None] + 0 * prices.close
    features = {name: given[column].astype(np.float32) for name, column in columns.items() if column in given}
    if computed := {name: from_stockstats(column) for name, column in columns.items() if column not in given}:
        try:
            features |= ticker_features(prices, computed)
        except (KeyError, UserWarning, ValueError) as error:
            raise GlassdeskError(
                f"Cannot compute one of {', '.join(computed)} ({error}). Use stockstats' names, such as rsi_30, "
                "or import the processed file that has the column."
            ) from error
    return features


def _market_wide(prices: Prices, column: str) -> Floats:
    if column in prices.indicators:
        return pd.DataFrame(prices.indicators[column]).max(axis="columns").to_numpy(np.float32)
    if column != TURBULENCE:
        raise GlassdeskError(
            f"An imported agent reads {column}, which this data set lacks. Use the processed file that has that column."
        )
    return finrl_turbulence(prices.adj_close).astype(np.float32)


def finrl_turbulence(close: Floats) -> Floats:
    """The squared Mahalanobis distance from the last 252 days' returns. It grows with the number of tickers."""
    returns, turbulence = close[1:] / close[:-1] - 1, np.zeros(len(close))
    for day in range(TURBULENCE_DAYS, len(close)):
        window = returns[max(day - 1 - TURBULENCE_DAYS, 0) : day]
        window = window[:, ~np.isnan(window).any(axis=0)]
        mean = window[:-1].mean(axis=0)
        past, today = window[:-1] - mean, window[-1] - mean
        if len(today):
            turbulence[day] = today @ np.linalg.pinv(past.T @ past / (len(past) - 1), hermitian=True) @ today
    return turbulence
