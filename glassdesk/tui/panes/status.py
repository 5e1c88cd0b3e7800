"""The lines above and below the panes."""

from rich.cells import cell_len

from glassdesk.records.features import MARKET_REGIME, REGIMES, SHOCK, TURBULENCE
from glassdesk.tui.drawing import Line
from glassdesk.tui.panes.base import Lines


def _fitted(parts: list[tuple[int, Line]], width: int, gap: int) -> Line:
    """Leave out the parts with the highest numbers until the rest fit."""
    while len(parts) > 1 and sum(gap + sum(cell_len(text) for text, _ in part) for _, part in parts) - gap >= width:
        parts.remove(max(parts, key=lambda part: part[0]))
    return [(" ", ""), *(span for _, part in parts for span in (*part, (" " * gap, "")))]


class Header(Lines):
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
        return [_fitted(parts, width, 3 if width > 100 else 2)]


class Hints(Lines):
    pace: float | None = None
    """Days a second, while playing."""

    def draw(self, width: int, height: int) -> list[Line]:
        hints = [
            (1, "←→", "day"),
            (2, "↑↓", "select"),
            (3, "n", "next switch"),
            (5, "p", "ticker" if self.cursor.place.on_preference else "stay/switch"),
            (9, "r", "reference"),
            (2, "e", "novice" if self.cursor.expert else "expert"),
            (0, "space", f"pause (+/− {self.pace:g} a second)") if self.pace else (4, "space", "play"),
            (7, "/", "go to"),
            (6, "b", "scores"),
            (6, "x", "export"),
            (8, "s", "sessions"),
            (0, "?", "help"),
            (1, "q", "quit"),
        ]
        return [_fitted([(rank, [(key, "accent"), (f" {verb}", "faint")]) for rank, key, verb in hints], width, 2)]
