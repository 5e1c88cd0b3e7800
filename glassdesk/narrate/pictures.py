"""Views that lead up to one decision and show nothing after it: a price, an allocation, and two agents compared."""

from collections.abc import Mapping, Sequence

import numpy as np

from glassdesk.errors import GlassdeskError
from glassdesk.formats import count, digits_for, listed, number, percent, shares, signed
from glassdesk.narrate.vocabulary import name_of
from glassdesk.records.arrays import Floats
from glassdesk.records.explanation import Explanation
from glassdesk.records.features import BAND_POSITION, BAND_WIDTH, DAILY_RETURN
from glassdesk.records.session import Session
from glassdesk.records.track import Action
from glassdesk.records.views import Heat, Pairs, Plot, Series, Table, View

LEADING_TICKERS = 20


def price_view(session: Session, agent: str, ticker: str, days: range, expert: bool) -> View:
    column, name, x = session.column(ticker), session.card.label(agent), np.array(days)
    if not session.close[days[-1], column]:
        raise GlassdeskError(f"{ticker} has no price by {session.date_of(days[-1])}. Choose a later day.")
    features = {feature: values[x, column].astype(float) for feature, values in session.features.ticker.items()}
    # Chained back from today's close, so that a split or a dividend is no cliff.
    growth = session.close[x, column]
    if DAILY_RETURN in features:  # Sessions from a format-1 store may lack it.
        growth = np.cumprod(1 + np.nan_to_num(features[DAILY_RETURN]) / 100)
    close = np.where(session.close[x, column] > 0, session.close[x[-1], column] * growth / growth[-1], np.nan)
    # The bands are recovered from the very inputs that agents read.
    position, width = features[BAND_POSITION] / 100, features[BAND_WIDTH] / 100
    middle = close / (1 + (position - 0.5) * width)
    lower, upper = middle * (1 - width / 2), middle * (1 + width / 2)
    log = session.tracks[agent].orders
    filled_on = log.day + (not session.card.fills_at_once(agent)) - days[0]
    shown = (log.column == column) & (filled_on >= 0) & (filled_on < len(days))
    buys, sells = filled_on[shown & (log.filled > 0)], filled_on[shown & (log.filled < 0)]
    series = [Series("", x, lower), Series("", x, upper), Series("close", x, close, mark="●")]
    series += [Series("sold", x[sells], close[sells], False, "▼"), Series("bought", x[buys], close[buys], False, "▲")]
    bands = "its Bollinger bands (20 days, 2σ)" if expert else "the edges of its usual range"
    caption = f"{session.card.currency or 'Price'} per share (adjusted), between {bands}"
    digits = max(digits_for(close[-1]), 2)
    sentences = [f"{ticker} last closed at {number(close[-1], digits)}."]
    if np.isfinite(position[-1]):
        where = "above" if position[-1] > 1 else "below" if position[-1] < 0 else "inside"
        span = f"{number(lower[-1], digits)} to {number(upper[-1], digits)}"
        sentences.append(
            f"The bands run from {span}, so %B is {percent(position[-1], 0)}."
            if expert
            else f"That is {where} its usual range of {span}, which comes from the last 20 days."
        )
    held, trades = session.held(agent, days[-1])[column], f"{count(len(buys), 'buy')} and {count(len(sells), 'sale')}"
    sentences.append(f"In these {count(len(days), 'day')} {name} made {trades}, and it now has {percent(held)} in it.")
    return View(f"{ticker} and {name}'s trades", [Plot(caption, series, "", session.ends(days))], " ".join(sentences))


def allocation_view(session: Session, agent: str, days: range, expert: bool) -> View:
    card, track, x = session.card, session.tracks[agent], slice(days.start, days.stop)
    held = 100 * track.shares[x] * session.close[x] / np.maximum(track.value[x, None], 1e-12)
    order = np.argsort(-held.mean(axis=0), kind="stable")[: held.any(axis=0).sum()]
    leading, rest, cash = order[:LEADING_TICKERS], order[LEADING_TICKERS:], 100 * track.cash[x] / track.value[x]
    named = {card.tickers[column]: held[:, column] for column in leading}
    bulk = {"cash": cash} | ({f"{len(rest)} others": held[:, rest].sum(axis=1)} if len(rest) else {})
    wide = max(map(len, named | bulk))

    def strips(caption: str, rows: Mapping[str, Floats], full: float) -> Heat:
        labels = [f"{name:{wide}} {values[-1]:3.0f}%" for name, values in rows.items()]
        return Heat(caption, labels, session.ends(days), np.array([*rows.values()]), full=full)

    charts = [] if card.goal else [strips("Percent of the account", bulk, 100)]
    charts += [strips("Percent in each holding, the largest on average first", named, held.max())] if named else []
    name, today, step = card.label(agent), held[-1], "year" if card.goal else "day"
    largest = [f"{number(today[c])}% in {card.tickers[c]}" for c in np.argsort(-today, kind="stable")[:3] if today[c]]
    switches = np.isin(track.adoptions, days).sum()
    sentences = [
        f"Each row runs over {count(len(days), step)}, and is taller where the share was larger."
        if not expert
        else f"Weights at each {step}'s close, before its orders, with the latest beside each name.",
        f"{name} took up a new mix on {switches} of them.",
        f"Its largest holdings now are {listed(largest)}." if len(largest) > 1 else "",
        f"It has {number(cash[-1])}% in cash." * (not card.goal),
    ]
    return View(f"{name}'s allocation", charts, " ".join(filter(None, sentences)))


def side_by_side_view(session: Session, pair: Sequence[Explanation], expert: bool) -> View:
    """Both explanations are of the same day and subject, in the same unit."""
    card, question = session.card, pair[0].question
    agents, day, ticker = [each.question.agent for each in pair], question.day, question.ticker
    names, unit = [card.label(agent) for agent in agents], card.unit(question).replace("percent", "points")
    facts = [_facts(session, agent, day, ticker, expert) for agent in agents]
    bars = [{bar.feature: bar.value for bar in each.attribution.bars} for each in pair]
    players = sorted(bars[0] | bars[1], key=lambda player: -max(abs(own.get(player, 0)) for own in bars))
    values: Floats = np.array([[own.get(player, np.nan) for player in players] for own in bars])
    table = Table("", [["", *facts[0]], *([name, *own.values()] for name, own in zip(names, facts, strict=True))], 2)
    stays = [session.tracks[agent].preference[day] >= 0 for agent in agents]
    sentences = [
        f"Both prefer to {'stay' if stays[0] else 'switch'}."
        if stays[0] == stays[1]
        else f"{names[int(stays[1])]} prefers to stay, and {names[int(stays[0])]} to switch."
    ]
    title = f"{names[0]} beside {names[1]}: {ticker or 'stay or switch'}, {session.date_of(day)}"
    if not players:
        return View(title, [table], "There are no bars for this decision.")
    digits = min(digits_for(np.nanmax(np.abs(values))), 3)
    ends = (f"less {ticker}", f"more {ticker}") if ticker else ("switching", "staying")
    for name, each in zip(names, pair, strict=True):
        if (bar := next(iter(each.attribution.bars), None)) and round(bar.value, digits):
            push = f"at {signed(bar.value, digits)} {unit}" if expert else f"toward {ends[bar.value > 0]}"
            sentences.append(f"For {name} the longest bar is “{name_of(bar.feature, expert)}”, {push}.")
    caption = f"{ends[0]} ◄│► {ends[1]}, in {unit}, each against its own typical day"
    labels = [name_of(player, expert) for player in players]
    return View(title, [table, Pairs(caption, labels, names, values, digits)], " ".join(sentences))


def _facts(session: Session, agent: str, day: int, ticker: str | None, expert: bool) -> dict[str, str]:
    track, card = session.tracks[agent], session.card.agent(agent)
    advised = card.flat and track.action[day] != Action.STOP
    facts = {"action": "advice: " * bool(advised) + Action(track.action[day]).name.lower()}
    facts["preference"] = f"{signed(track.preference[day], 2)} {card.unit}"
    if not ticker:
        parts = {"gain": track.gain[day], "cost": track.cost[day], "η" if expert else "penalty": card.eta}
        return facts | {name: f"{number(value, 2)} {card.unit}" for name, value in parts.items()}
    column = session.column(ticker)
    facts |= {"held": percent(session.held(agent, day)[column]), "wanted": percent(track.proposal[day, column])}
    if session.card.goal:
        return facts
    order = session.estimates(agent, day)[column]
    toward = " (to fixed mix)" * session.falls_back(agent, day)
    return facts | {"order": f"{'buy' if order > 0 else 'sell'} {shares(order)}{toward}" if order else "none"}
