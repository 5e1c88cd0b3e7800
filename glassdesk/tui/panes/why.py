"""Pane 4: the attribution bars."""

from rich.cells import cell_len

from glassdesk.desk import picturing
from glassdesk.desk.explaining import label
from glassdesk.formats import number, signed
from glassdesk.records.explanation import METHODS, TRUST_LEVELS, TYPICAL, Attribution, Explanation
from glassdesk.tui.charts import draw_charts, paragraph
from glassdesk.tui.drawing import Line, left, signed_bar
from glassdesk.tui.keys import keyed
from glassdesk.tui.panes.base import Pane

BARS_ROOM, LEAST_CHART = 15, 12
"""Rows."""
_ENDS = {"percent": ("less", "more"), "shares": ("sell", "buy"), "bp": ("switch", "stay"), "points": ("switch", "stay")}


class WhyPane(Pane):
    NUMBER = 4
    GUIDE = (
        "How far each input moved the output away from the reference: a typical training day, or the day of the last "
        "switch (<reference>). The output is a ticker's share of the proposal, in points of percent, or the preference "
        "in bp (<subject>). The reference and the bars add up to it, as the bottom edge shows. Today's value of each "
        "input is in brackets. The bars are Shapley values unless you choose another method (<next_method>), and ± is "
        "their sampling error. The dots on the bottom edge test these very bars by masking the leading inputs: ●●● if "
        "the bars predict 70% of what that does, ●●○ for 40%, and ●○○ for less, which means that the inputs act "
        "together more than one by one. Where a conditional value differs from the ordinary one, ≠ gives that."
    )
    marked: tuple[str, ...] = ()
    """The bars that the chosen sentence rests on."""

    def titles(self) -> tuple[str, str]:
        cursor, question = self.cursor, self.cursor.question
        unit = cursor.session.card.unit(question)
        if unit == "shares":
            title = f"Why {cursor.label} asks for its {question.ticker} order"
        elif question.ticker:
            wanted = 100 * cursor.track.proposal[cursor.day, cursor.session.column(question.ticker)]
            verb = "'s own plan has" if cursor.session.falls_back(cursor.agent, cursor.day) else " wants"
            title = f"Why {cursor.label}{verb} {number(wanted)}% in {question.ticker}"
        else:
            staying = cursor.track.preference[cursor.day] >= 0
            title = f"Why {cursor.label} prefers to {'stay' if staying else 'switch'}"
        if cursor.session.is_over(cursor.agent, cursor.day):
            return "Why", ""
        if question.method != cursor.session.card.usual_method:
            title = f"{METHODS[question.method]}: {question.ticker or 'preference'}"
        if not isinstance(self.explanation, Explanation) or not self.explanation.attribution.bars:
            return title, ""
        found = self.explanation.attribution
        digits, unit = _digits(found), "%" if unit == "percent" else f" {unit}"
        base, output = round(found.base_value, digits), round(found.output, digits)
        reference = "typical" if question.reference == TYPICAL else "last switch"
        bars = f"{'+' if output >= base else '−'} {number(abs(output - base), digits)}"
        total = f"{reference} {number(base, digits)} {bars} = {number(output, digits)}{unit}"
        if found.trust is None:
            return title, total
        mark = "●" * (1 + sum(found.trust >= level for level in TRUST_LEVELS))
        return title, f"{'trust ' * (len(total) + 14 <= self.size.width)}{mark:○<3} {total}"

    def draw(self, width: int, height: int) -> list[Line]:
        """With room to spare, a chart of what the bars are about lies beneath them."""
        cursor, room = self.cursor, height - BARS_ROOM
        if room < LEAST_CHART or cursor.session.card.goal:
            return self._bars(width, height)
        subject, days = (cursor.session, cursor.agent), picturing.days_up_to(cursor.day, picturing.SPAN)
        if cursor.question.ticker:
            view = picturing.price_view(*subject, cursor.ticker, days, cursor.expert)
        else:
            view = picturing.allocation_view(*subject, days, cursor.expert)
        chart = [[(" ", ""), *line] for line in draw_charts(view, width - 2, room - 1)]
        bars = [*self._bars(width, BARS_ROOM - 1), *[[]] * BARS_ROOM][:BARS_ROOM]
        return [*bars, [(f" {view.title}", "strong")], *chart]

    def _bars(self, width: int, height: int) -> list[Line]:
        if not isinstance(self.explanation, Explanation):
            return [[(" Working it out…" if self.explanation is None else " No bars: see pane 5.", "faint")]]
        found, question = self.explanation.attribution, self.explanation.question
        if not found.bars:
            why = "The plan is over." if self.cursor.session.card.goal else "It has no price today, or too few so far."
            return [[(f" {why}", "faint")]]
        if found.has_no_gradient:
            advice = keyed(self).with_keys("Press <next_method> for another method.")
            return paragraph(f"The gradient is zero: no small change moves it. {advice}", width)
        has_heading = height > 7
        room = height - has_heading - bool(found.residual)
        kept = sorted(found.bars, key=lambda bar: bar.feature not in self.marked)[
            : max(room - (len(found.bars) > room), 0)
        ]
        shown = [bar for bar in found.bars if bar in kept]
        digits, disputed = _digits(found), found.disagreements
        rows = [
            (
                label(bar, self.cursor.expert, not question.ticker),
                bar.value,
                f" ≠{signed(bar.ordinary or 0, digits)}"
                if bar in disputed
                else f" ±{number(bar.error, digits)}" * bool(bar.error),
            )
            for bar in shown
        ]
        if rest := [bar for bar in found.bars if bar not in kept]:
            rows.append((f"All {len(rest)} others", sum(bar.value for bar in rest), ""))
        rows += [("Left unexplained", found.residual, "")] * bool(found.residual)
        value_width = 1 + max(len(signed(value, digits)) for _, value, _ in rows)
        error_width = max(len(error) for *_, error in rows) if width >= 52 or self.cursor.expert else 0
        free = width - value_width - error_width - 1
        half = max((free - max(32, *(cell_len(name) + 1 for name, *_ in rows))) // 2, 3)
        name_width, longest = free - 2 * half - 1, max(abs(value) for _, value, _ in rows) or 1
        ends = _ENDS[self.cursor.session.card.unit(question)]
        heading = f"{ends[0].rjust(name_width + half - 1)} ◄│► {ends[1]}"
        unit = self.cursor.session.card.unit(question).replace("percent", "points")
        lines: list[Line] = [[(heading + unit.rjust(width - error_width - 1 - len(heading)), "faint")]] * has_heading
        for row, (name, value, error) in enumerate(rows):
            role = "chosen" * (row < len(shown) and shown[row].feature in self.marked)
            amount = signed(value, digits).rjust(value_width)
            bar = signed_bar(value / longest, half)
            lines.append(
                [
                    (("▸" if role else " ") + left(name, name_width), role),
                    *bar,
                    (amount, ""),
                    (error[:error_width], "faint"),
                ]
            )
        return lines


def _digits(found: Attribution) -> int:
    """Enough for the largest bar to show its size and its error."""
    largest = abs(found.bars[0].value)
    return 1 if largest >= 5 else 2 if largest >= 0.1 or not largest else 3
