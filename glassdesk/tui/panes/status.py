"""The lines above and below the panes."""

from glassdesk.records.features import MARKET_REGIME, REGIMES, SHOCK, TURBULENCE
from glassdesk.tui.drawing import Line, fitted, hint_line
from glassdesk.tui.panes.base import Follower


class Header(Follower):
    def draw(self, width: int, height: int) -> list[Line]:
        session, day = self.cursor.session, self.cursor.day
        card, date, market = session.card, session.date_of(day), session.features.market
        level = market[TURBULENCE][day]
        turbulence = (
            ("shock", "alert")
            if market[SHOCK][day]
            else ("calm" if level < 80 else "raised" if level < 95 else "high", "")
        )
        parts: list[tuple[int, Line]] = [
            (7, [("Glassdesk", "accent")]),
            (4, [(card.name, "")]),
            (6, [(card.kind, "faint")]),
            (0, [(f"{date:%a} {date}", "strong")]),
            (3, [(f"{day + 1}/{len(session.dates)}", "faint")]),
            (2, [("market: ", "faint"), (REGIMES.get(market[MARKET_REGIME][day], "unknown"), "")]),
            (2, [("turbulence: ", "faint"), turbulence]),
            (5, [(self.cursor.place.audience or "", "accent")]),
        ]
        if (agent := card.agent(self.cursor.agent)).is_in_sample(date):
            parts.insert(4, (1, [("IN-SAMPLE", "alert")]))
        elif not agent.training_known:
            parts.insert(4, (1, [("training unknown", "alert")]))
        if day in session.caught_up:
            parts.insert(4, (1, [("caught up", "")]))
        if card.is_stale:
            parts.insert(3, (0, [("STALE", "alert")]))
        return [fitted(parts, width, 3 if width > 100 else 2)]


class Hints(Follower):
    pace: float | None = None
    """Days a second, while playing."""

    def draw(self, width: int, height: int) -> list[Line]:
        session = self.cursor.session
        hints = [
            (1, "←→", "day"),
            (2, "↑↓", "select"),
            (3, "n", "next switch"),
            (5, "p", "ticker" if self.cursor.place.on_preference else "stay/switch"),
            (9, "r", "reference"),
            (2, "e", "novice" if self.cursor.expert else "expert"),
            (0, "space", f"pause (+/− {self.pace:g} a second)") if self.pace else (4, "space", "play"),
            (8, "m", "method"),
            (6, "w", "what if"),
            (6, "u", "audit"),
            (5, "v", "review"),
            (1 if session.picks else 7, "y", "your choice"),
            *[(0, "P", "update")] * session.card.is_paper,
            (7, "/", "go to"),
            (6, "b", "scores"),
            (6, "x", "export"),
            (8, "s", "sessions"),
            (0, "?", "help"),
            (1, "q", "quit"),
        ]
        return [hint_line(hints, width)]
