"""What goes into a Markdown or HTML report."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from glassdesk.desk.auditing import VIEWS, Lens
from glassdesk.desk.reviewing import Reviewer
from glassdesk.desk.scoring import scoreboard
from glassdesk.formats import digits_for, number, price, shares
from glassdesk.narrate.vocabulary import label
from glassdesk.records.audit import Audit
from glassdesk.records.explanation import Explanation
from glassdesk.records.orders import REASONS
from glassdesk.records.session import Session
from glassdesk.records.telling import Request, Telling
from glassdesk.records.track import Action, from_close_before
from glassdesk.records.views import Bars, Chart, Document, Entry, Plot, Series, Table, View

LEADING_BARS, LEADING_ORDERS = 5, 6


def document(
    reviewer: Reviewer,
    agents: Sequence[str],
    days: range,
    audits: Mapping[str, Audit],
    decisions: Sequence[Entry],
    provenance: Mapping[str, Any],
) -> Document:
    session, card = reviewer.session, reviewer.session.card
    reviews = [reviewer.views(agent, days, agents) for agent in agents]
    by_ticker = [replace(_entry(views["Tickers"]), paragraphs=()) for views in reviews]
    chapters = {
        "Review": [*(_entry(views["Summary"]) for views in reviews), _entry(reviews[0]["Worth a look"]), *by_ticker],
        "Scores": _scores(session, agents, days),
        "Decisions": list(decisions),
        **{f"Audit of {card.label(agent)}": list(_audit(session, audits, agent)) for agent in audits},
    }
    facts = [(name, value if isinstance(value, str) else json.dumps(value)) for name, value in _flattened(provenance)]
    chapters |= {"How it was made": [Entry("", (), [Table("", [("", ""), *facts], 2)])]}
    period = " to ".join(session.ends(days))
    subtitle = " · ".join([card.kind, period, *card.caveats, "simulated, and not investment advice"])
    return Document(f"Glassdesk: {card.name}", subtitle, chapters)


def decision_entry(
    session: Session,
    agent: str,
    day: int,
    explanations: Sequence[Explanation],
    retold: Sequence[tuple[Request, Telling]],
    notes: bool,
) -> Entry:
    mark, action = session.mark(agent, day), Action(session.tracks[agent].action[day])
    labels = ["flagged"] * mark.flagged + ["caught up"] * (day in session.caught_up)
    title = " · ".join([str(session.date_of(day)), session.card.label(agent), action.name.lower(), *labels])
    paragraphs = [("Note", note) for note in mark.notes if notes]
    for explanation in explanations[:1]:
        paragraphs += [("Novice", explanation.narrative.novice), ("Expert", explanation.narrative.expert)]
    paragraphs += [
        (f"{told.author}, {how.audience}, {how.asked or how.mode}", told.text) for how, told in retold if explanations
    ]
    charts: list[Chart] = [_bars(session, each) for each in explanations if each.attribution.bars]
    return Entry(title, paragraphs, charts + _orders(session, agent, day))


def _bars(session: Session, explanation: Explanation) -> Bars:
    found, question = explanation.attribution, explanation.question
    shown, rest = found.bars[:LEADING_BARS], found.bars[LEADING_BARS:]
    digits = min(digits_for(shown[0].value), 3)
    caption = (
        f"{question.ticker or 'Preference'}: from a typical {number(found.base_value, 2)} to "
        f"{number(found.output, 2)} {session.card.unit(question)}"
    )
    names = [*(label(bar, True, not question.ticker) for bar in shown), f"All {len(rest)} others"]
    errors = [*(f"±{number(bar.error, digits)}" for bar in shown), ""]
    return Bars(caption, names, [*(bar.value for bar in shown), sum(bar.value for bar in rest)], digits, errors)


def _orders(session: Session, agent: str, day: int) -> list[Chart]:
    orders = sorted(
        session.orders(agent, day), key=lambda order: -abs(order.filled or order.estimate) * (order.price or 1)
    )
    rows = [
        [
            f"{'buy' if (order.requested or order.estimate) > 0 else 'sell'} {order.ticker}",
            REASONS.get(order.result, "filled"),
            shares(order.requested),
            shares(order.filled),
            price(order.price) if order.price else "–",
        ]
        for order in orders[:LEADING_ORDERS]
    ]
    caption = f"The {len(rows)} largest of {len(orders)} orders" if len(rows) < len(orders) else "Orders"
    return [Table(caption, [["", "", "asked", "filled", "price"], *rows], 2)] * bool(rows)


def _scores(session: Session, agents: Sequence[str], days: range) -> list[Entry]:
    board, closes = scoreboard(session), from_close_before(days)
    values = {name: session.tracks[name].value[closes] for name in [*agents, *session.card.baselines]}
    series = [
        Series(session.card.label(name), np.arange(len(value), dtype=float), 100 * (value / value[0] - 1))
        for name, value in reversed(values.items())
    ]
    return [
        Entry("", (), [Plot("Return in percent, after fees", series, x_ends=session.ends(closes))]),
        Entry(
            "The whole session, with hindsight", [("", text) for text in board.remarks()], [Table("", board.table())]
        ),
    ]


def _audit(session: Session, audits: Mapping[str, Audit], agent: str) -> Iterator[Entry]:
    day = audits[agent].last
    lens = Lens(session, audits, agent, day, session.card.tickers[session.ranked(agent, day)[0]], expert=True)
    for name, view in VIEWS.items():
        if name != "agents" or (len(audits) > 1 and agent == next(iter(audits))):
            expert, novice = view(lens), view(replace(lens, expert=False))
            readings = {expert.reading: "Expert", novice.reading: "Novice" * (novice.reading != expert.reading)}
            yield Entry(expert.title, [(name, text) for text, name in reversed(readings.items())], expert.charts)


def _entry(view: View) -> Entry:
    return Entry(view.title, [("", view.reading)], view.charts)


def _flattened(facts: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in facts.items():
        if isinstance(value, dict) and value:
            yield from _flattened(value, f"{prefix}{name} / ")
        else:
            yield prefix + name, value
