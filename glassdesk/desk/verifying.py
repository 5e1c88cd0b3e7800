"""Replaying a session from its stored prices and weights."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from glassdesk.desk.runs import Run
from glassdesk.desk.sessions import list_sessions, open_session, pinned_prices
from glassdesk.desk.workspace import Workspace
from glassdesk.engine import replay
from glassdesk.engine.backtest import Choice, run_backtest
from glassdesk.engine.playing import playing
from glassdesk.engine.replay import Difference
from glassdesk.engine.simulator import Accounts
from glassdesk.errors import DamagedError
from glassdesk.formats import count
from glassdesk.records.progress import Progress, Report, silent
from glassdesk.records.session import EQUAL_WEIGHT, YOU, Session
from glassdesk.records.track import Action

CUTS = 4
"""Days on which everything is worked out afresh from prices that end there, besides the last."""


@dataclass(frozen=True)
class Verdict:
    ok: bool
    message: str
    difference: dict[str, str] | None = None


def verify(workspace: Workspace, name: str, every_day: bool = False, report: Report = silent) -> Verdict:
    try:
        session, _ = open_session(workspace, name)
    except DamagedError as error:
        return Verdict(False, str(error))
    card, days = session.card, len(session.dates)
    report(Progress("Features", 0, 1))
    run = Run.of(workspace, card, pinned_prices(workspace, card), card.first_date, card.last_date)
    report(Progress("Features", 1, 1))
    if len(odd := np.setxor1d(run.market.dates, session.dates)):
        return Verdict(False, f"{odd[0]} is a day of either the stored prices or the session, but not of both.")
    cuts = np.arange(days - 1) if every_day else np.unique(np.linspace(0, days - 1, CUTS, endpoint=False).astype(int))
    found, how = min(_whole(run, session, report), default=None), "the replay gives"
    for done, day in enumerate(cuts.tolist()):
        report(Progress("Cutting off the future", done, len(cuts)))
        if not found and (found := min(_cut_off(run, session, day), default=None)):
            how = f"prices that end on {session.date_of(day)} give"
    report(Progress("Cutting off the future", 1, 1))
    if not found:
        accounts = f"{count(len(session.tracks), 'account')} over {count(days, 'day')}"
        return Verdict(True, f"{name} is confirmed: every decision, order and balance of {accounts}.")
    date, whose = str(session.date_of(found.day)), "" if found.stage < 2 else f"{found.account}'s "
    message = f"On {date}, {whose}{found.what} is recorded as {found.recorded}, but {how} {found.replayed}."
    details = {"account": found.account, "what": found.what, "recorded": found.recorded, "replayed": found.replayed}
    return Verdict(False, message, {"date": date, **details})


def verify_all(workspace: Workspace, every_day: bool = False, report: Report = silent) -> Verdict:
    """Every backtest and paper account in a file, up to the first that differs."""
    cards, messages = list_sessions(workspace), []
    for name in [name for name, card in cards.items() if not card.goal] or cards:
        if not (verdict := verify(workspace, name, every_day, report)).ok:
            return replace(verdict, message=f"{name}: {verdict.message}")
        messages.append(verdict.message)
    return Verdict(True, "\n".join(messages))


def _whole(run: Run, session: Session, report: Report) -> Iterator[Difference]:
    yield from replay.market_differences(session, run.market)
    strategies = run.strategies() | ({YOU: playing(session)} if YOU in session.tracks else {})
    tracks = {
        name: run_backtest(name, replay.as_recorded(strategy, session.tracks[name]), run.market, run.card.terms, report)
        for name, strategy in strategies.items()
    }
    for name, track in (tracks | run.index_track(tracks[EQUAL_WEIGHT].value[0])).items():
        yield from replay.track_differences(session, name, track)


def _cut_off(whole: Run, session: Session, day: int) -> Iterator[Difference]:
    run = Run.of(whole.workspace, whole.card, whole.prices, whole.card.first_date, session.date_of(day))
    yield from replay.market_differences(session, run.market)
    strategies = run.strategies()
    for name in (card.name for card in run.card.agents):
        track, account = session.tracks[name], Accounts(run.market.quotes, run.card.terms, np.array([day]))
        last = Choice(track.action[day - 1], track.proposal[day - 1], track.proposal[day - 1]) if day else None
        choice = replay.as_recorded(strategies[name], track)(account, last)
        if track.action[day] == Action.RETRY:  # It follows from earlier days' orders, which the whole replay checks.
            choice = replace(choice, action=Action.RETRY)
        yield from replay.decision_differences(session, name, day, choice)
