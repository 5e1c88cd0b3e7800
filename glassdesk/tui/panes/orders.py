"""Pane 3: what the chosen agent holds, wants and orders."""

from rich.cells import cell_len
from textual.events import Click

from glassdesk.formats import count, percent, price, shares
from glassdesk.records.orders import REASONS, Order
from glassdesk.records.track import Action
from glassdesk.tui.drawing import Line, Span, left, window
from glassdesk.tui.panes.base import Moved, Pane

FILLS_WIDTH = 64
"""From this width, each row shows its own fill."""


class OrdersPane(Pane):
    NUMBER = 3
    GUIDE = (
        "The share of the account that each ticker has now, and the share in the agent's proposal, with the biggest "
        "changes first. Orders go out only when the proposal is adopted, except that LAZY trades to its fixed mix "
        "while it stays. Their share counts are estimates, because an order is sized when it fills. A fill shows on "
        "the day it happens. The bars follow the day's biggest change until you pick a ticker; <back> lets go of it "
        "again."
    )
    _rows: dict[int, str]

    def titles(self) -> tuple[str, str]:
        cursor = self.cursor
        held = cursor.track.cash[cursor.day] / cursor.track.value[cursor.day]
        wanted = max(1 - cursor.session.aim(cursor.agent, cursor.day).sum(), 0)
        stopped = cursor.track.action[cursor.day] == Action.STOP
        plan = "the stop overrules it" if stopped else f"cash {percent(held, 0)} → {percent(wanted, 0)}"
        position = f"{cursor.tickers.index(cursor.ticker) + 1}/{len(cursor.tickers)}"
        return (
            f"Orders · {cursor.label}",
            f"{plan} · {position}",
        )

    def on_click(self, event: Click) -> None:
        if (offset := event.get_content_offset(self)) and offset.y in self._rows:
            self.post_message(Moved(self.cursor.moved(ticker=self._rows[offset.y], on_preference=False)))

    def draw(self, width: int, height: int) -> list[Line]:
        cursor, session = self.cursor, self.cursor.session
        held, estimates = session.held(cursor.agent, cursor.day), session.estimates(cursor.agent, cursor.day)
        wanted = session.aim(cursor.agent, cursor.day)
        goal = " fixed" if session.falls_back(cursor.agent, cursor.day) else "wanted"
        fills = {order.ticker: order for order in session.fills(cursor.agent, cursor.day)}
        name_width = min(max(map(cell_len, cursor.tickers)), 10) + int(held.max() > 0.999)
        wide = width >= FILLS_WIDTH + name_width
        order_width = 19 if wide else width - name_width - 16
        when = session.card.fill_time(cursor.agent)
        heading = left(f"at {when}" if order_width > len(when) + 2 else when.removeprefix("the "), order_width)
        lines: list[Line] = [[(f"{'':{name_width + 2}}  held {goal} {heading}{'filled today' * wide}", "faint")]]
        shown = window(len(cursor.tickers), cursor.tickers.index(cursor.ticker), height - 1 - bool(fills))
        self._rows = {1 + row: cursor.tickers[position] for row, position in enumerate(shown)}
        for ticker in self._rows.values():
            column, chosen = session.column(ticker), ticker == cursor.ticker
            text, role = self._order(estimates[column], held[column], wanted[column], order_width)
            line = [
                ("▸ " if chosen else "  ", "faint" if cursor.place.on_preference else "accent"),
                (
                    f"{left(ticker, name_width)}{percent(held[column]):>6}{percent(wanted[column]):>7} ",
                    "strong" * chosen,
                ),
                (left(text, order_width), role),
            ]
            lines.append([*line, _fill(fills[ticker])] if wide and ticker in fills else line)
        if fills:
            lines += [[]] * (height - 1 - len(lines))
            lines.append(self._summary(list(fills.values()), width, wide))
        return lines

    def _order(self, estimate: float, held: float, wanted: float, width: int) -> Span:
        action = self.cursor.track.action[self.cursor.day]
        if estimate:
            about = "" if self.cursor.session.card.fills_at_once(self.cursor.agent) else "about "
            text = f"{'buy' if estimate > 0 else 'sell'} {about}{shares(estimate)}"
            return text if len(text) <= width else text.replace("about ", "~"), "up" if estimate > 0 else "down"
        if action not in (Action.STAY, Action.STOP) and abs(wanted - held) > 1e-6:
            return "rounds to none", "faint"
        return "no order", "faint"

    def _summary(self, fills: list[Order], width: int, wide: bool) -> Line:
        short = [order for order in fills if order.fell_short]
        done = [order for order in fills if order.filled]
        lead = next(
            (order for order in short or fills if order.ticker == self.cursor.ticker),
            (short or done or fills)[0],
        )
        if wide:
            text = f"Filled today: {count(len(done), 'order')}, fees {price(sum(order.fee for order in fills))}"
            return [(text, "faint"), (f"; {len(short)} fell short" * bool(short), "alert")]
        text, role = _fill(lead)
        return [("Today: ", "faint"), (left(f"{lead.ticker} {text}", width - 7), role)]


def _fill(order: Order) -> Span:
    if not order.filled:
        return f"none: {REASONS[order.result]}", "alert" if order.fell_short else "faint"
    side = "bought" if order.filled > 0 else "sold"
    if order.fell_short:
        return f"{side} {shares(order.filled)} of {shares(order.requested)}: {REASONS[order.result]}", "alert"
    return f"{side} {shares(order.filled)} at {price(order.price or 0)}", ""
