"""`glassdesk paper` and `play`."""

from datetime import date
from typing import TYPE_CHECKING, Annotated, Any

import typer

from glassdesk.cli.sessions import AgentNames, Cash, FeePerOrder, Fractional, Holdings, Stop
from glassdesk.cli.shared import (
    AsJson,
    Data,
    FeeBp,
    SessionName,
    comma_list,
    date_option,
    note,
    open_named,
    open_workspace,
    print_json,
    print_table,
    progress,
    say,
)
from glassdesk.errors import GlassdeskError, TryLaterError
from glassdesk.formats import count, listed, number, percent, price, shares

if TYPE_CHECKING:
    from glassdesk.records.session import Session

app = typer.Typer(help="Run agents on a simulated account, day by day.", no_args_is_help=True)

Tickers = list[str] | None


@app.command()
def start(
    agents: AgentNames,
    name: Annotated[str, typer.Option(help="A name for the account.")],
    data: Data = "demo",
    first: Annotated[date | None, date_option("--from", "The first day. By default, the newest finished.")] = None,
    cash: Cash = None,
    holdings: Holdings = None,
    fee_bp: FeeBp = None,
    fee_per_order: FeePerOrder = None,
    fractional: Fractional = None,
    stop: Stop = None,
    as_json: AsJson = False,
) -> None:
    """Open a paper account and make its first decisions.

    Example: glassdesk paper start --data mine --agents ppo,td3 --name live
    """
    from glassdesk.desk import paper
    from glassdesk.desk.backtests import Opening

    account = {"fee_bp": fee_bp, "fee_per_order": fee_per_order, "fractional": fractional, "stop": stop}
    opening = Opening(data, comma_list(agents), first, None, name, holdings, cash)
    with progress() as report:
        session = paper.start(open_workspace(account=account), opening, report)
    _print_status(session, as_json)


@app.command()
def step(
    session: SessionName,
    until: Annotated[date | None, date_option("--until", "Go no further than this day.")] = None,
    delisted: Annotated[Tickers, typer.Option(metavar="TICKER", help="It is gone: cash it at its last close.")] = None,
    rescaled: Annotated[Tickers, typer.Option(metavar="TICKER", help="Its past was restated: carry on.")] = None,
    as_json: AsJson = False,
) -> None:
    """Update the prices, fill the pending orders and decide each new day. It is safe to run again, and from cron.

    Example: glassdesk paper step live
    """
    from glassdesk.desk import paper

    confirmed = [comma_list(",".join(tickers or ())) for tickers in (delisted, rescaled)]
    with progress() as report:
        taken = paper.step(open_workspace(), session, until, confirmed[0], confirmed[1], report)
    note(f"{count(taken.new_days, 'new day')}.")
    if still := [t.upper() for t in confirmed[0] if t.upper() not in taken.session.card.delistings]:
        note(f"Not delisted, since no bar is missing: {listed(still)}.")
    _print_status(taken.session, as_json, new_days=taken.new_days, waiting_for=taken.waiting_for)
    if taken.waiting_for:
        raise TryLaterError(
            f"{taken.hold_up} Step again once the prices are in, or confirm a delisting with --delisted "
            f"{','.join(taken.waiting_for[:12])}."
        )


@app.command()
def status(session: SessionName, as_json: AsJson = False) -> None:
    """Show a paper account's values and pending orders, without changing anything.

    Example: glassdesk paper status live
    """
    from glassdesk.desk.sessions import open_paper

    _print_status(open_paper(open_workspace(), session), as_json)


def play(
    session: SessionName,
    follow: Annotated[str | None, typer.Option(metavar="AGENT", help="Do as this agent does.")] = None,
    hold: Annotated[bool, typer.Option("--hold", help="Keep what you have.")] = False,
    weights: Annotated[str | None, typer.Option(help="Percentages, such as 'AAPL 30, KO 20'.")] = None,
    day: Annotated[date | None, date_option("--date", "By default, the first day that is still open.")] = None,
    as_json: AsJson = False,
) -> None:
    """Make a choice for your own account. It stands until your next, and locks the days before it.

    Example: glassdesk play demo-1 --follow ppo
    """
    from glassdesk.desk import playing

    if (follow is not None) + hold + (weights is not None) != 1:
        raise GlassdeskError("Make one choice: --follow AGENT, --hold or --weights.")
    workspace, opened, place = open_named(session)
    today = playing.first_open_day(opened, place.seen) if day is None else opened.day_of(day)
    _, pick = playing.choose(workspace, opened, today, follow, weights)
    if as_json:
        print_json({"session": opened.card.name, **vars(pick)})
    else:
        say(playing.confirmation(opened.card, pick))


def _print_status(session: "Session", as_json: bool, **more: Any) -> None:
    from glassdesk.records.orders import Result

    card, last = session.card, len(session.dates) - 1
    pending = {
        name: {order.ticker: order.estimate for order in session.orders(name, last) if order.result == Result.PENDING}
        for name in session.tracks
    }
    if as_json:
        accounts = {
            name: {"value": track.value[-1], "cash": track.cash[-1], "pending": pending[name]}
            for name, track in session.tracks.items()
        }
        state = {"session": card.name, "days": last + 1, "as_of": card.last_date, "stale": card.is_stale}
        caught_up = [session.date_of(day) for day in sorted(session.caught_up)]
        print_json(state | more | {"caught_up": caught_up, "delistings": card.delistings, "accounts": accounts})
        return
    stale = " It is STALE: a later trading day has ended." * card.is_stale
    say(f"{card.name}: {count(last + 1, 'day')}, as of {card.last_date}.{stale}\n")
    rows = []
    for name, track in session.tracks.items():
        largest = sorted(pending[name].items(), key=lambda o: -abs(o[1]) * session.close[last, session.column(o[0])])
        orders = [f"{'buy' if amount > 0 else 'sell'} {shares(amount)} {ticker}" for ticker, amount in largest]
        orders = [*orders[:2], f"{len(orders) - 2} more"] if len(orders) > 3 else orders
        growth = percent(track.value[-1] / track.value[0] - 1, 2)
        rows.append([card.label(name), listed(orders) or "none", number(track.value[-1], 0), growth])
    print_table(["", "pending orders", "value", "return"], rows, 2)
    for ticker, day in card.delistings.items():
        close = price(session.close[session.day_of(day) - 1, session.column(ticker)])
        say(f"{ticker} is delisted: on {day} any shares of it became cash, at its last close of {close}.")
