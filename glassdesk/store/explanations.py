"""Stored attributions and narratives."""

import json
from collections.abc import Iterable
from dataclasses import asdict

from glassdesk.records.explanation import BUILT_IN, Attribution, Bar, Explanation, Narrative, Question
from glassdesk.records.session import Session
from glassdesk.store.cards import from_json
from glassdesk.store.database import Connection


def save_explanations(connection: Connection, session: Session, explanations: Iterable[Explanation]) -> None:
    """What is already stored stays as it is."""
    rows = [
        {"session": session.card.name, "date": str(session.date_of(explanation.question.day))}
        | asdict(explanation.question)
        | {"ticker": explanation.question.ticker or ""}
        | asdict(explanation.attribution)
        | asdict(explanation.narrative)
        | {"writer": BUILT_IN, "novice": explanation.narrative.novice, "expert": explanation.narrative.expert}
        for explanation in explanations
    ]
    for table in ("attributions", "narratives"):
        # One JSON parameter is far quicker than a statement per row, and needs no Arrow.
        shape = {name: kind for name, kind, *_ in connection.execute(f"DESCRIBE {table}").fetchall() if name in rows[0]}
        connection.execute(
            f"INSERT OR IGNORE INTO {table} BY NAME SELECT unnest(from_json(?, ?), max_depth := 2)",
            [json.dumps([{name: row[name] for name in shape} for row in rows]), json.dumps([shape])],
        )


def load_explanations(connection: Connection, session: Session, days: range) -> dict[Question, Explanation]:
    rows = connection.execute(
        """SELECT agent, date, ticker, reference, method, output, base_value, to_json(bars), seed, samples, trust,
                  leaders_move, others_move, json_object('sentences', sentences)
           FROM attributions JOIN narratives USING (session, agent, date, ticker, reference, method)
           WHERE session = ? AND date BETWEEN ? AND ?""",
        [session.card.name, session.date_of(days[0]), session.date_of(days[-1])],
    ).fetchall()
    found = {}
    for agent, date, ticker, reference, method, output, base_value, bars, *figures, texts in rows:
        question = Question(agent, session.day_of(date), ticker or None, reference, method)
        attribution = Attribution(output, base_value, from_json(tuple[Bar, ...], bars), *figures)
        found[question] = Explanation(question, attribution, from_json(Narrative, texts))
    return found
