"""The parts of the desk that differ for a wealth goal."""

import numpy as np

from glassdesk.formats import chance_in_figures, count, number, percent, short_amount, signed
from glassdesk.records.goal import INFLATION, LAST_RETURN, RUIN, Goal
from glassdesk.records.track import Action
from glassdesk.tui.cursor import Cursor
from glassdesk.tui.drawing import Line, agent_role, dot_rows, left, line_chart, merged, window
from glassdesk.tui.panes.agents import AgentsPane
from glassdesk.tui.panes.header import Header
from glassdesk.tui.panes.orders import OrdersPane
from glassdesk.tui.panes.value import MARGIN, ValuePane

_ACTIONS = {Action.STAY: "stay", Action.SWITCH: "SWITCH", Action.ALWAYS: "chooses anew"}


def _goal(cursor: Cursor) -> Goal:
    assert cursor.session.card.goal
    return cursor.session.card.goal


class GoalHeader(Header):
    def parts(self) -> list[tuple[int, Line]]:
        session, day = self.cursor.session, self.cursor.day
        card, date, years = session.card, session.date_of(day), _goal(self.cursor).years
        return [
            (7, [("Glassdesk", "accent")]),
            (4, [(card.name, "")]),
            (3, [(card.source, "faint")]),
            (0, [(str(date), "strong")]),
            (1, [(f"year {day + 1} of {years}" if day < years else "the end", "")]),
            *[(2, [("gaps filled", "alert")])] * bool(card.remarks),
            *[(1, [("IN-SAMPLE", "alert")])] * card.agents[0].is_in_sample(date),
            (6, [("inflation: ", "faint"), (f"{number(session.features.market[INFLATION][day])}%", "")]),
            (5, [(self.cursor.place.audience or "", "accent")]),
        ]


class PlannersPane(AgentsPane):
    FULL_BAR, UNIT, LAST_COLUMN = 1, "pt", "chance"
    GUIDE = (
        "Each agent's decision at the start of the year. The bar is its preference, in points of the chance of "
        "reaching the goal: to the right it would rather stay, and to the left switch to its proposal. Staying keeps "
        "REGIME's last mix, and sends LAZY back to STATIC's. PPO and TD3 choose anew every year. The chance is the "
        "agent's own estimate of reaching the goal, and owes nothing to the penalty for switching."
    )

    def describe(self, name: str, action: Action, width: int) -> str:
        if (wealth := self.cursor.session.tracks[name].value[self.cursor.day]) < RUIN:
            return "out of money"
        return _ACTIONS.get(action, "goal reached" if wealth >= _goal(self.cursor).target else "goal missed")

    def result(self, name: str) -> str:
        chance = self.cursor.session.tracks[name].chance
        return "" if chance is None else chance_in_figures(chance[self.cursor.day])

    def baseline_rows(self, width: int) -> list[Line]:
        return []


class WealthPane(ValuePane):
    GUIDE = (
        "The chosen agent's wealth up to this year, after inflation, on a scale where equal steps are equal ratios. "
        "The flat line is the goal. In the strip, ◆ is a year when the agent took a new mix."
    )

    def titles(self) -> tuple[str, str]:
        wealth, target = self.cursor.track.value[self.cursor.day], _goal(self.cursor).target
        return f"Wealth {number(wealth, 0)}", f"goal {short_amount(target)} after inflation"

    def draw(self, width: int, height: int) -> list[Line]:
        cursor, goal = self.cursor, _goal(self.cursor)
        columns, rows, years = width - MARGIN, height - 1, np.arange(cursor.day + 1)
        if columns < 4 or rows < 2:
            return []
        moments = np.linspace(0, goal.years, 2 * columns)
        past = np.append(moments[moments < cursor.day - 1e-9], cursor.day)
        # Ruin would stretch the scale until nothing else showed.
        floor = min(goal.wealth, goal.target) / 20
        wealth = np.log(cursor.track.value[years].clip(min=floor))
        role = agent_role(cursor.agents.index(cursor.agent))
        curves = {"strong": np.full(len(moments), np.log(goal.target)), role: np.interp(past, years, wealth)}
        low, high = min(map(np.min, curves.values())), max(map(np.max, curves.values())) + 1e-9
        dots = {role: dot_rows(curve, low, high, rows) for role, curve in curves.items()}
        ticks = {
            rows - 1: "≤" * bool(low <= np.log(floor)) + short_amount(np.exp(low)),
            0: short_amount(np.exp(high)),
            dots["strong"][0] // 4: "goal",
        }
        chart = line_chart([(heights, role) for role, heights in dots.items()], columns, rows)
        lines = [[(f"{ticks.get(row, '')} ".rjust(MARGIN), "faint"), *line] for row, line in enumerate(chart)]
        cells = np.rint(years * (columns - 1) / goal.years).astype(int)
        switched = set(cells[np.isin(years, cursor.track.adoptions)].tolist())
        strip = [("◆", "down") if cell in switched else ("▁", "up") for cell in range(cells[-1] + 1)]
        return [*lines, [("choice ", "faint"), *merged(strip)]]


class MixPane(OrdersPane):
    GUIDE = (
        "Each asset's share of the mix that the agent chose last, its share of this year's proposal, and its return "
        "last year before inflation. The biggest changes come first. A mix is rebalanced every year, without fees."
    )

    def titles(self) -> tuple[str, str]:
        cursor, flow = self.cursor, _goal(self.cursor).flow
        yearly = f"{signed(flow, 0)} a year · " * bool(flow)
        return f"Mix · {cursor.label}", f"{yearly}{count(len(cursor.tickers), 'asset')}"

    def draw(self, width: int, height: int) -> list[Line]:
        cursor, session = self.cursor, self.cursor.session
        held, wanted = session.held(cursor.agent, cursor.day), cursor.track.proposal[cursor.day]
        names = min(max(map(len, cursor.tickers)), max(width - 24, 4))
        room = width - names - 25
        lines: list[Line] = [[(f"{'':{names + 2}} held wanted last yr", "faint")]]
        shown = window(len(cursor.tickers), cursor.tickers.index(cursor.ticker), height - 1)
        self._rows = {1 + row: cursor.tickers[position] for row, position in enumerate(shown)}
        for asset in self._rows.values():
            column, chosen = session.column(asset), asset == cursor.ticker
            last = f"{signed(session.features.ticker[LAST_RETURN][cursor.day, column], 0)}%"
            text = f"{left(asset, names)}{percent(held[column], 0):>5}{percent(wanted[column], 0):>7}{last:>8}  "
            mark = "▸ " if chosen else "  ", "faint" if cursor.place.on_preference else "accent"
            lines.append([mark, (text, "strong" * chosen), ("█" * round(room * wanted[column]), "up")])
        return lines
