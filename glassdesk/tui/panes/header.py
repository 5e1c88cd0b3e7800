"""The line above the panes."""

from glassdesk.records.features import MARKET_REGIME, REGIMES, SHOCK, TURBULENCE
from glassdesk.tui.drawing import Line, fitted
from glassdesk.tui.panes.base import Follower

LEAST_WIDTH, LEAST_HEIGHT = 80, 24


class Header(Follower):
    def draw(self, width: int, height: int) -> list[Line]:
        parts = self.parts()
        if width < LEAST_WIDTH or self.app.size.height < LEAST_HEIGHT:
            parts.append((0, [(f"enlarge to {LEAST_WIDTH}×{LEAST_HEIGHT}", "alert")]))
        return [fitted(parts, width, 3 if width > 100 else 2)]

    def parts(self) -> list[tuple[int, Line]]:
        """Each with how readily it is left out."""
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
        return parts
