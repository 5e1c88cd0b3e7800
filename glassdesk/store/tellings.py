"""What language models have written, and how many requests that took."""

from datetime import date

from glassdesk.records.explanation import Question, Sentence
from glassdesk.records.session import Session
from glassdesk.records.telling import Request, Telling
from glassdesk.store.cards import from_json, to_json
from glassdesk.store.database import Connection


def load_reply(connection: Connection, digest: str) -> tuple[str, str | None] | None:
    return connection.execute("SELECT reply, trouble FROM replies WHERE digest = ?", [digest]).fetchone()


def save_reply(connection: Connection, digest: str, reply: str, trouble: str | None) -> None:
    connection.execute("INSERT OR IGNORE INTO replies VALUES (?, ?, ?)", [digest, reply, trouble])


def requests_on(connection: Connection, day: date) -> int:
    [(count,)] = connection.execute("SELECT count(*) FROM paid_requests WHERE day = ?", [day]).fetchall()
    return int(count)


def count_request(connection: Connection, day: date, provider: str) -> None:
    connection.execute("INSERT INTO paid_requests VALUES (?, ?)", [day, provider])


def save_telling(connection: Connection, session: Session, request: Request, telling: Telling) -> None:
    question = request.question
    row = [
        *(session.card.name, question.agent, session.date_of(question.day), question.ticker or ""),
        *(question.reference, question.method, request.audience, request.mode, request.asked, request.horizon),
        *(telling.writer, telling.model, telling.prompt_version, telling.check, telling.remark, telling.text),
        to_json(telling.sentences, tuple[Sentence, ...]),
    ]
    connection.execute(f"INSERT OR REPLACE INTO tellings VALUES ({', '.join('?' * len(row))})", row)


def load_tellings(connection: Connection, session: Session) -> list[tuple[Request, Telling]]:
    rows = connection.execute(
        """SELECT agent, date, ticker, reference, method, audience, mode, asked, horizon, sentences,
                  writer, model, prompt_version, check_result, remark
           FROM tellings WHERE session = ? AND date <= ?""",
        [session.card.name, session.card.last_date],
    ).fetchall()
    return [
        (
            Request(Question(agent, session.day_of(day), ticker or None, reference, method), *rest[:4]),
            Telling(from_json(tuple[Sentence, ...], rest[4]), *rest[5:]),
        )
        for agent, day, ticker, reference, method, *rest in rows
    ]
