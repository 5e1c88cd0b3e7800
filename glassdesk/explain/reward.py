"""Which motif has made or lost the most since a proposal was taken up, from what is known on the day."""

from collections.abc import Callable

import numpy as np

from glassdesk.engine.agent import Agent
from glassdesk.explain.audit.daily import every_day, players_of
from glassdesk.records.arrays import Floats
from glassdesk.records.explanation import RewardDriver
from glassdesk.records.features import DAILY_RETURN
from glassdesk.records.motifs import INDICATOR_MOTIFS, membership
from glassdesk.records.session import Session

FLAT_RHYTHM = 10
"""A flat agent trades every day. Its proposal is sampled this often, since each takes as long as a set of bars."""


class RewardDrivers:
    def __init__(self, agent: Agent, motif_of: Callable[[str], str]) -> None:
        self._agent = agent
        self._motifs, self._members = membership([motif_of(player) for player in players_of(agent)])
        self._tilts: dict[int, Floats] = {}

    def on(self, session: Session, day: int) -> RewardDriver | None:
        """A tilt is credited from the first close at which it is held. None until a day has passed since."""
        track, lag = session.tracks[self._agent.card.name], int(not self._agent.card.flat)
        decided = track.last_adoption(before=day - 1) if lag else (day - 1) // FLAT_RHYTHM * FLAT_RHYTHM
        if decided is None or decided < 0 or DAILY_RETURN not in session.features.ticker:
            return None
        if decided not in self._tilts:
            self._tilts[decided] = self._members @ every_day(self._agent, session, [decided]).weights[0, :-1]
        returns = session.features.ticker[DAILY_RETURN][decided + lag + 1 : day + 1].astype(float)
        earned = 10_000 * self._tilts[decided] @ (np.nanprod(1 + returns / 100, axis=0) - 1)
        best = int(np.argmax(np.abs(earned) * np.isin(self._motifs, INDICATOR_MOTIFS)))
        if abs(earned[best]) < 0.05:
            return None
        return RewardDriver(self._motifs[best], float(earned[best]), session.date_of(decided))
