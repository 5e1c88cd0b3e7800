"""Stored sessions."""

from dataclasses import fields
from typing import Any

import numpy as np

from glassdesk.records.features import Features
from glassdesk.records.orders import OrderLog, Result
from glassdesk.records.session import Action, Place, Session, SessionCard, Track
from glassdesk.store.cards import from_json, to_json
from glassdesk.store.database import Connection, append, fetch_columns, words

# Codes are stored as words, for whoever queries the file.
_ACTIONS = [action.name.lower() for action in Action]
_RESULTS = [result.name.lower() for result in Result]
_SCALARS = ("gain", "cost", "preference", "saturation", "novelty", "cash", "value")
_AMOUNTS = ("estimate", "requested", "filled", "price", "fee")


def list_sessions(connection: Connection) -> dict[str, SessionCard]:
    """The one most recently made or opened comes first."""
    rows = connection.execute("SELECT name, card FROM sessions ORDER BY opened DESC").fetchall()
    return {name: from_json(SessionCard, card) for name, card in rows}


def save_session(connection: Connection, session: Session) -> None:
    card, features = session.card, session.features
    connection.execute("INSERT INTO sessions VALUES (?, ?, ?, NULL, now())", [card.name, card.snapshot, to_json(card)])
    days = {
        "date": session.dates,
        "close": session.close,
        "ticker_features": np.stack([features.ticker[name] for name in card.ticker_features], axis=1),
        "market_features": np.stack([features.market[name] for name in card.market_features], axis=1),
    }
    append(connection, "days", days, session=card.name)
    for name, track in session.tracks.items():
        decisions = {field: getattr(track, field) for field in (*_SCALARS, "shares", "proposal")}
        decisions |= {"date": session.dates, "action": words(track.action, _ACTIONS)}
        append(connection, "decisions", decisions, session=card.name, agent=name)
        log = track.orders
        orders = {field: getattr(log, field) for field in _AMOUNTS} | {"date": session.dates[log.day]}
        orders |= {"ticker": words(log.column, card.tickers), "result": words(log.result, _RESULTS)}
        append(connection, "orders", orders, session=card.name, agent=name)


def load_session(connection: Connection, card: SessionCard) -> Session:
    def column(name: str) -> Any:
        return _column(connection, name, "days WHERE session = ?", card.name)

    dates = column("date").astype("datetime64[D]")
    ticker = column("unnest(ticker_features)").reshape(len(dates), -1, len(card.tickers))
    market = column("unnest(market_features)").reshape(len(dates), -1)
    features = Features(
        dict(zip(card.ticker_features, ticker.swapaxes(0, 1), strict=True)),
        dict(zip(card.market_features, market.T, strict=True)),
    )
    names = [*(agent.name for agent in card.agents), *card.baselines]
    tracks = {name: _load_track(connection, card, name, dates) for name in names}
    return Session(card, dates, column("unnest(close)").reshape(len(dates), -1), features, tracks)


def load_place(connection: Connection, name: str) -> Place:
    [(place,)] = connection.execute("SELECT place FROM sessions WHERE name = ?", [name]).fetchall()
    return from_json(Place, place or "{}")


def save_place(connection: Connection, name: str, place: Place) -> None:
    connection.execute("UPDATE sessions SET place = ?, opened = now() WHERE name = ?", [to_json(place), name])


def _load_track(connection: Connection, card: SessionCard, agent: str, dates: np.ndarray) -> Track:
    whose = "WHERE session = $1 AND agent = $2"
    query = f"SELECT {', '.join(_SCALARS)}, list_position($3, action) - 1 AS action FROM decisions {whose}"
    stages = fetch_columns(connection, query, card.name, agent, _ACTIONS)
    for name in ("shares", "proposal"):
        values = _column(connection, f"unnest({name})", f"decisions {whose}", card.name, agent)
        stages[name] = values.reshape(len(dates), -1)
    query = f"""SELECT date, position, {", ".join(_AMOUNTS)}, list_position($3, result) - 1 AS result
                FROM orders
                JOIN (SELECT unnest($4) AS ticker, generate_subscripts($4, 1) - 1 AS position) USING (ticker)
                {whose} ORDER BY date, position"""
    orders = fetch_columns(connection, query, card.name, agent, _RESULTS, list(card.tickers))
    orders |= {
        "day": np.searchsorted(dates, orders["date"].astype("datetime64[D]")),
        "column": orders["position"],
    }
    return Track(**stages, orders=OrderLog(*(orders[field.name] for field in fields(OrderLog))))


def _column(connection: Connection, expression: str, source: str, *parameters: str) -> Any:
    """Rows come back in the order they were added, which is by date. Sorting long lists again would be slow."""
    return fetch_columns(connection, f"SELECT {expression} AS value FROM {source}", *parameters)["value"]
