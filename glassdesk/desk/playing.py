"""Playing along: the user's own choices, on the agents' simulator."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from glassdesk.desk.sessions import session_market
from glassdesk.desk.workspace import Workspace
from glassdesk.errors import GlassdeskError, TryLaterError
from glassdesk.formats import count, listed, percent
from glassdesk.records.marks import Pick
from glassdesk.records.session import YOU, Session, SessionCard
from glassdesk.store import marks, sessions
from glassdesk.store.database import Connection

if TYPE_CHECKING:
    from glassdesk.engine.market import Market


def parse_weights(session: Session, day: int, text: str) -> dict[str, float]:
    """From percentages as they are typed, such as `AAPL 30, KO=20%`. The rest is cash."""
    pairs = re.findall(pattern := r"([^\s,;=:]+)\s*[=:\s]\s*(\d+\.?\d*|\.\d+)\s*%?(?=[\s;]|,(?!\d)|$)", text)
    if rest := re.sub(pattern, "", text).strip(" ,;\n\t") or not pairs:
        raise GlassdeskError(f"Cannot read {rest if pairs else text!r}. Give percentages like AAPL 30, KO 12.5.")
    weights: dict[str, float] = {}
    for name, amount in pairs:
        if name.lower() == "cash" and "CASH" not in session.card.tickers:
            continue
        ticker = session.card.tickers[column := session.column(name)]
        if ticker in weights or not session.close[day, column] or ticker in session.card.delistings:
            raise GlassdeskError(f"{ticker} {'is given twice' if ticker in weights else 'cannot be traded now'}.")
        weights[ticker] = float(amount) / 100
    if (total := sum(float(amount) for _, amount in pairs)) > 100.0001:
        raise GlassdeskError(f"That comes to {total:g}%, and an account cannot borrow. Give 100% or less.")
    if 0 < total < 1.0001 and "%" not in text and (len(pairs) > 1 or "." in text):
        raise GlassdeskError("Those look like fractions. Give percentages, such as 30 for 0.3, or add % signs.")
    return {ticker: weight / max(total / 100, 1) for ticker, weight in weights.items()}


def choose(
    workspace: Workspace, session: Session, day: int, follow: str | None = None, weights: str | None = None
) -> tuple[Session, Pick]:
    """With neither an agent to follow nor weights, the choice is to hold."""
    card, date = session.card, session.date_of(day)
    pick = Pick(
        date, follow and card.agent(follow).name, None if weights is None else parse_weights(session, day, weights)
    )
    if card.is_paper:
        from glassdesk.engine import calendars

        hours = calendars.Hours(card.tickers, card.currency, card.days_per_year)
        pick = replace(pick, date=max(date, hours.evening_before_open(calendars.now())))
    market = session_market(workspace, session)
    with workspace.database.writing() as connection:
        if (stored := sessions.current_card(connection, card)).last_date != card.last_date:
            raise TryLaterError(f"{card.name} has moved on to {stored.last_date}. Open it again to choose.")
        check_unlocked(session, day, sessions.load_place(connection, card.name).seen)
        marks.save_pick(connection, card.name, pick)
        sessions.mark_seen(connection, card.name, day)
        return replay_picks(connection, stored, market), pick


def first_open_day(session: Session, seen: int) -> int:
    """The earliest day whose outcome the user cannot know."""
    return len(session.dates) - 1 if session.card.is_paper else seen


def check_unlocked(session: Session, day: int, seen: int) -> None:
    if day < (first := first_open_day(session, seen)):
        raise GlassdeskError(
            f"The choice for {session.date_of(day)} is locked, since what followed it is known. "
            f"The first day that is open is {session.date_of(first)}."
            + " A review or an audit counts as seeing its days; a new backtest starts afresh."
            * (not session.card.is_paper)
        )


def replay_picks(connection: Connection, card: SessionCard, market: "Market") -> Session:
    """The stored session, once the user's account has been run again on all of their choices."""
    from glassdesk.engine.backtest import run_backtest
    from glassdesk.engine.playing import playing

    others = tuple(name for name in card.baselines if name != YOU)
    session = sessions.load_session(connection, replace(card, baselines=others))
    if not session.picks:
        return session
    card, track = replace(card, baselines=(YOU, *others)), run_backtest(YOU, playing(session), market, card.terms)
    sessions.replace_track(connection, session, YOU, track)
    sessions.save_card(connection, card)
    return sessions.load_session(connection, card)


def describe(card: SessionCard, pick: Pick | None) -> str:
    if pick and pick.follow:
        return f"follow {card.label(pick.follow)}"
    if not pick or pick.weights is None:
        return "hold"
    held = [
        f"{percent(weight, 0 if weight >= 0.1 else 1)} {ticker}" for ticker, weight in pick.weights.items() if weight
    ]
    return f"own mix of {count(len(held), 'ticker')}" if len(held) > 3 else listed(held) or "all cash"


def confirmation(card: SessionCard, pick: Pick) -> str:
    when = f"first {'open' if card.has_opens else 'close'} after {pick.date}"
    return f"Your choice: {describe(card, pick)}, from the {when}. It stands until you make another."
