"""The user's own account, run on their choices."""

import numpy as np

from glassdesk.engine.backtest import Choice, Strategy
from glassdesk.engine.simulator import Accounts
from glassdesk.records.session import Session
from glassdesk.records.track import Action


def playing(session: Session) -> Strategy:
    """Following an agent means moving to its allocation at once, and then whenever it acts."""
    tickers, picks = session.card.tickers, session.picks_by_day

    def choose(account: Accounts, last: Choice | None) -> Choice:
        day, held, priced = int(account.days[0]), account.weights()[0], account.priced[0]
        pick, action, wanted = session.standing_pick(day), Action.STAY, held if last is None else last.proposal
        if pick and pick.follow:
            track, always_trades = session.tracks[pick.follow], session.card.agent(pick.follow).flat
            if track.action[day] == Action.STOP:
                action, wanted = Action.STOP, held * ~priced
            elif track.action[day] != Action.STAY or always_trades:
                action, wanted = Action.SWITCH, track.proposal[day]
            elif session.falls_back(pick.follow, day):
                action, wanted = Action.SWITCH, session.aim(pick.follow, day)
            elif day in picks:
                action, wanted = Action.SWITCH, session.held(pick.follow, day)
        elif pick and pick.weights is not None and day in picks:
            action, wanted = Action.SWITCH, np.array([pick.weights.get(ticker, 0.0) for ticker in tickers])
        sent = priced & (account.missed[0] | (action != Action.STAY))
        return Choice(action, wanted, np.where(sent, wanted, np.nan))

    return choose
