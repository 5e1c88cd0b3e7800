"""Pane 2: every account's value up to today."""

import numpy as np
from textual.events import Click

from glassdesk.formats import number, signed
from glassdesk.records.arrays import Ints
from glassdesk.records.features import MARKET_REGIME
from glassdesk.records.session import EQUAL_WEIGHT, YOU
from glassdesk.records.track import Action
from glassdesk.tui.drawing import Line, agent_role, dot_rows, line_chart, merged, spread
from glassdesk.tui.panes.base import Moved, Pane

LEAST_DAYS = 40
"""The chart starts this wide, so that the first days are not stretched across it."""
MARGIN, NAME_WIDTH = 7, 7
_REGIME_CELLS = {1: ("↑", "up"), 0: ("·", "faint"), -1: ("↓", "down")}


class ValuePane(Pane):
    NUMBER = 2
    GUIDE = (
        "The chosen agent's return from the first day up to today, and never beyond, beside equal weight's (=) and "
        "yours. Each line ends in its name or its initial. A tall or zoomed pane adds the other agents. A double click "
        "goes back to that day. In the first strip ◆ is a day when the agent took up its proposal and × a turbulence "
        "stop; otherwise, the taller the block, the more it preferred to stay. The second strip is the market regime: "
        "↑ bull, ↓ bear, · sideways."
    )

    _days: Ints = np.array([], int)
    """The first in each of the chart's columns."""

    def on_click(self, event: Click) -> None:
        if (offset := event.get_content_offset(self)) and 0 <= offset.x - MARGIN < len(self._days) and event.chain > 1:
            self.post_message(Moved(self.cursor.moved(day=min(int(self._days[offset.x - MARGIN]), self.cursor.day))))

    def titles(self) -> tuple[str, str]:
        cursor, card = self.cursor, self.cursor.session.card
        amount = f"{number(cursor.track.value[cursor.day], 0)} {card.currency or ''}".rstrip()
        caveats = " · ".join(card.caveats)
        if card.caveats and len(caveats) > self.size.width - 2:
            caveats = ", ".join([*(caveat.split()[0] for caveat in card.caveats[:-1]), card.caveats[-1]])
        return f"Value · {cursor.label} {amount}" if self.size.width > 34 else f"Value {amount}", caveats

    def draw(self, width: int, height: int) -> list[Line]:
        cursor, session = self.cursor, self.cursor.session
        names = NAME_WIDTH if width > 44 else 1
        columns, has_axis = width - MARGIN - names, height >= 8
        rows = height - 2 - has_axis
        if columns < 4 or rows < 1:
            return []
        span = max(cursor.day, min(LEAST_DAYS, len(session.dates) - 1))
        moments = np.linspace(0, span, 2 * columns)
        moments = np.append(moments[moments < cursor.day - 1e-9], cursor.day)
        # More lines than these would hide each other at a terminal's resolution.
        roles = {EQUAL_WEIGHT: "faint"} | ({YOU: "strong"} if YOU in session.tracks else {})
        if rows >= 12:
            roles |= {name: agent_role(position) for position, name in enumerate(cursor.agents) if name != cursor.agent}
        roles[cursor.agent] = agent_role(cursor.agents.index(cursor.agent))
        days = np.arange(cursor.day + 1)
        values = {name: session.tracks[name].value for name in roles}
        growth = {name: np.interp(moments, days, 100 * (v[days] / v[0] - 1)) for name, v in values.items()}
        low, high = min(map(np.min, growth.values())), max(1.0, *map(np.max, growth.values()))
        dots, drawn = {name: dot_rows(growth[name], low, high, rows) for name in roles}, (len(moments) + 1) // 2
        chart = line_chart([(dots[name], roles[name]) for name in roles], drawn, rows)
        ends = {name: dots[name][-1] for name in sorted(roles, key=lambda name: -growth[name][-1])}
        for name, row in spread(ends, rows).items():
            chart[row].append((("= equal" if name == EQUAL_WEIGHT else session.card.label(name))[:names], roles[name]))
        ticks = {rows - 1: low, 0: high}
        lines = [
            [(_tick(ticks[row]) if row in ticks else " " * MARGIN, "faint"), *line] for row, line in enumerate(chart)
        ]
        edges = self._days = np.rint(np.linspace(0, span, columns + 1)).astype(int)[:drawn]
        lines += self._strips_under(edges)
        if has_axis:
            first, today = str(session.date_of(0)), str(session.date_of(cursor.day))
            lines.append([(" " * MARGIN + first + today.rjust(len(edges) - 10) * (len(edges) > 21), "faint")])
        return lines

    def _strips_under(self, edges: Ints) -> list[Line]:
        """Each cell covers the days from its edge to the next. The last one ends today."""
        track, past = self.cursor.track, slice(self.cursor.day + 1)
        edges = edges.clip(max=self.cursor.day)
        stopped = np.logical_or.reduceat(track.action[past] == Action.STOP, edges)
        acted = np.logical_or.reduceat(track.action[past] != Action.STAY, edges)
        strength = np.searchsorted([0.5, 1.5, 3, 6], np.minimum.reduceat(track.preference[past], edges))
        choices = [
            ("×", "alert") if stop else ("◆", "down") if act else ("▁▂▃▄▅"[level], "up")
            for stop, act, level in zip(stopped.tolist(), acted.tolist(), strength.tolist(), strict=True)
        ]
        regimes = self.cursor.session.features.market[MARKET_REGIME][[*edges[:-1], self.cursor.day]].tolist()
        markets = [_REGIME_CELLS.get(regime, _REGIME_CELLS[0]) for regime in regimes]
        return [[("choice ", "faint"), *merged(choices)], [("market ", "faint"), *merged(markets)]]


def _tick(growth: float) -> str:
    return f"{signed(growth, int(abs(growth) < 10)).replace(',', '')}% ".rjust(MARGIN)
