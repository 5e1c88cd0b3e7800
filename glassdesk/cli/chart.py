"""`glassdesk chart`."""

from datetime import date
from typing import Annotated, Literal

import typer

from glassdesk.cli.shared import Audience, SessionName, comma_list, date_option, open_named, print_view, reveal


def chart(
    session: SessionName,
    kind: Annotated[Literal["price", "allocation", "side-by-side"], typer.Argument(help="What to draw.")] = "price",
    agents: Annotated[str, typer.Option("--agent", "--agents", help="One, or two to set side by side.")] = "",
    ticker: Annotated[str | None, typer.Option(help="By default the day's lead; side by side, none.")] = None,
    day: Annotated[date | None, date_option("--date", "The day to end on. By default, the last.")] = None,
    span: Annotated[int | None, typer.Option("--days", min=2, help="How many days to show (120).")] = None,
    audience: Audience = None,
) -> None:
    """Draw a price with an agent's trades, its allocation over time, or two agents side by side.

    Example: glassdesk chart demo-1 price --agent ppo --ticker AAPL --date 2020-10-27
    """
    from glassdesk.desk import picturing
    from glassdesk.desk.explaining import Explainer, ask
    from glassdesk.records.explanation import TYPICAL

    workspace, opened, place = open_named(session, app={"audience": audience})
    card, expert = opened.card, workspace.settings.app.audience == "expert"
    names = list(
        dict.fromkeys([*(card.agent(name).name for name in comma_list(agents)), *(a.name for a in card.agents)])
    )
    day = day or opened.without_spoilers(place.seen).card.last_date
    days = picturing.days_up_to(opened.day_of(day), span or picturing.SPAN)
    if kind == "price":
        card.check_trading("A price chart")
        column = opened.column(ticker) if ticker else opened.ranked(names[0], days[-1])[0]
        view = picturing.price_view(opened, names[0], card.tickers[column], days, expert)
    elif kind == "allocation":
        view = picturing.allocation_view(opened, names[0], days, expert)
    else:
        question = ask(opened, names[0], day, ticker, TYPICAL, None)
        view = picturing.side_by_side(Explainer(workspace, opened), question, names[:2][-1], expert)
    reveal(workspace, opened, days[-1])
    print_view(view)
