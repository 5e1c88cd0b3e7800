"""Pane 1: what each agent did today."""

import math
from collections.abc import Mapping

import numpy as np
from rich.cells import cell_len
from textual.events import Click

from glassdesk.desk.playing import describe
from glassdesk.formats import aligned, count, number, percent, signed
from glassdesk.records.session import EQUAL_WEIGHT, YOU
from glassdesk.records.track import SWITCHES, Action, worst_fall
from glassdesk.tui.cursor import Cursor
from glassdesk.tui.drawing import Line, agent_role, left, signed_bar, window
from glassdesk.tui.keys import keyed
from glassdesk.tui.panes.base import Moved, Pane


class AgentsPane(Pane):
    NUMBER = 1
    FULL_BAR, UNIT, LAST_COLUMN = 16, "bp", "return"
    GUIDE = (
        "Each agent's decision after today's close. The bar is its preference: to the right it would rather stay "
        "with what it holds, and to the left it would rather switch to its new proposal. One bp is 0.01% of the "
        f"account, and the bar is full at {FULL_BAR} bp. Other actions, such as STOP, are rules that overrode it. "
        "The return is from the first day to today; a * marks an agent that is, or may be, in-sample. Equal weight "
        "buys the same amount of everything once and holds it. A thesis or imported agent always trades as it "
        "proposes, and its stay or switch is only advice. ! marks a flagged decision (<flag>) and ¶ one with "
        "notes (<notes>)."
    )
    _rows: Mapping[int, str] = {}

    def titles(self) -> tuple[str, str]:
        names = self.cursor.agents
        place = f" · {names.index(self.cursor.agent) + 1} of {len(names)}" * (len(self._rows) < len(names))
        return f"Agents{place}", "" if self._has_heading else f"switch ◄│► stay · {self.LAST_COLUMN}"

    def select(self, step: int) -> Cursor:
        return self.cursor.next_agent(step)

    def on_click(self, event: Click) -> None:
        if (offset := event.get_content_offset(self)) and offset.y in self._rows:
            self.post_message(Moved(self.cursor.moved(agent=self._rows[offset.y])))

    @property
    def _has_heading(self) -> bool:
        return self.size.height > len(self.cursor.session.card.players) + 1

    def draw(self, width: int, height: int) -> list[Line]:
        card, names = self.cursor.session.card, self.cursor.agents
        name_width = min(max(cell_len(card.label(name)) for name in names), max(width - 39, 6)) + 1
        room = width - 2 - name_width - 17
        half = min(max((room - 24) // 2, 3), 10)
        action_width = room - 2 * half - 1
        scale = "switch ◄│► stay".center(2 * half + 1 + 16)[:-1]
        heading = (
            " " * (2 + name_width)
            + left("action", action_width - 9)
            + scale.ljust(2 * half + 19)
            + self.LAST_COLUMN.rjust(8)
        )
        lines: list[Line] = [[(heading, "faint")]] if self._has_heading else []
        # Equal weight is always on show. Other baselines appear where there is room.
        baselines = self.baseline_rows(width)
        room = height - len(lines) - len(baselines[: 1 + (YOU in card.baselines)])
        shown = window(len(names), names.index(self.cursor.agent), max(room, 1))
        self._rows = {len(lines) + row: names[position] for row, position in enumerate(shown)}
        for position in shown:
            name = names[position]
            track, day, chosen = self.cursor.session.tracks[name], self.cursor.day, name == self.cursor.agent
            preference = track.preference[day]
            action, mark = Action(track.action[day]), self.cursor.session.mark(name, day)
            lines.append(
                [
                    ("▸" if chosen else " ", "accent"),
                    ("!" if mark.flagged else "¶" if mark.notes else " ", "alert" * mark.flagged),
                    (left(card.label(name), name_width - 1) + " ", agent_role(position)),
                    (left(self.describe(name, action, action_width), action_width), _action_role(action)),
                    *signed_bar(math.copysign(math.sqrt(abs(preference) / self.FULL_BAR), preference), half),
                    (f"{_points(preference):>6} {self.UNIT}", "strong" if chosen else ""),
                    (self.result(name).rjust(8), ""),
                ]
            )
        lines += baselines
        return [*lines, [], *self.so_far()] if height - len(lines) >= len(names) + 2 else lines

    def so_far(self) -> list[Line]:
        session, day, rows = self.cursor.session, self.cursor.day, [["so far", "value", "switches", "worst fall"]]
        for name in self.cursor.agents:
            track, value = session.tracks[name], session.tracks[name].value[: day + 1]
            switches = np.isin(track.action[: day + 1], SWITCHES).sum()
            rows.append(
                [session.card.label(name), number(value[-1], 0), number(switches, 0), percent(worst_fall(value))]
            )
        return [[(f"  {text}", "faint" * (not row))] for row, text in enumerate(aligned(rows))]

    def baseline_rows(self, width: int) -> list[Line]:
        card, lines = self.cursor.session.card, []
        for name in card.baselines:
            text = self._own_choice() if name == YOU else card.label(name) + ", buy and hold" * (name == EQUAL_WEIGHT)
            lines.append([("  " + left(text, width - 10), "faint" * (name != YOU)), (self.result(name).rjust(8), "")])
        invitation = keyed(self).with_keys("  You: press <play_along> to play along")
        return lines + [[(invitation, "faint")]] * (YOU not in card.baselines)

    def _own_choice(self) -> str:
        session, day = self.cursor.session, self.cursor.day
        pick = session.standing_pick(day)
        if day + 1 == len(session.dates) and (queued := session.picks_by_day.get(day + 1)):
            return f"You: after {queued.date}, {describe(session.card, queued)}"
        kept = pick and pick.weights is not None and day not in session.picks_by_day
        return f"You: {'hold ' * bool(kept)}{describe(session.card, pick)}"

    def describe(self, name: str, action: Action, width: int) -> str:
        session, day = self.cursor.session, self.cursor.day
        if session.card.agent(name).flat and action != Action.STOP:
            traded = sum(bool(order.filled) for order in session.fills(name, day))
            advice = action.name.lower()
            return f"{count(traded, 'trade')}, advice: {advice}" if width > 25 else f"{traded} done ({advice})"
        if action == Action.STAY and session.card.agent(name).falls_back:
            return _first_fitting(width, "stay, fixed mix", "fixed mix")
        if action == Action.STAY:
            since = session.tracks[name].last_adoption(before=day)
            if since is None:
                return "stay"
            return _first_fitting(width, f"stay, {count(day - since, 'day')}", f"stay, {day - since} d")
        orders = session.estimates(name, day)
        buys, sells = (orders > 0).sum(), (orders < 0).sum()
        long = action.name + f" {buys} buy" * bool(buys) + f" {sells} sell" * bool(sells)
        short = action.name + f" +{buys}" * bool(buys) + f" −{sells}" * bool(sells)
        return _first_fitting(width, long, short, action.name)

    def _is_no_test(self, name: str) -> bool:
        if name in self.cursor.session.card.baselines:
            return False
        card = self.cursor.session.card.agent(name)
        return not card.training_known or card.is_in_sample(self.cursor.session.date_of(self.cursor.day))

    def result(self, name: str) -> str:
        value = self.cursor.session.tracks[name].value
        growth = 100 * (value[self.cursor.day] / value[0] - 1)
        return f"{'*' * self._is_no_test(name)}{signed(growth, 1 if abs(growth) < 100 else 0)}%"


def _first_fitting(width: int, *texts: str) -> str:
    return next((text for text in texts if len(text) <= width), texts[-1])


def _action_role(action: Action) -> str:
    return {Action.STAY: "", Action.STOP: "alert"}.get(action, "strong")


def _points(preference: float) -> str:
    return signed(preference, 2 if abs(preference) < 0.1 else 1 if abs(preference) < 100 else 0)
