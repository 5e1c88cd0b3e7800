"""`glassdesk review`, and the commands that mark and find decisions."""

from typing import Annotated, Any, Literal

import typer

from glassdesk.cli.shared import (
    AgentName,
    AsJson,
    Audience,
    DecisionDay,
    FirstDay,
    LastDay,
    SessionName,
    look_back,
    open_named,
    open_workspace,
    print_json,
    print_view,
    progress,
    say,
)
from glassdesk.records.explanation import BUILT_IN, SHAPLEY, TYPICAL
from glassdesk.records.marks import SCALES, Rating
from glassdesk.records.progress import Progress
from glassdesk.records.telling import Request

Score = Annotated[int | None, typer.Option(metavar="1-5")]


def review(
    session: SessionName,
    agent: Annotated[str | None, typer.Option(help="An agent, or you. By default, each in turn.")] = None,
    first: FirstDay = None,
    last: LastDay = None,
    by_day: Annotated[bool, typer.Option("--by-day", help="List the days even if there are over 31.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show what made or lost the money over some days, and which decisions deserve a look.

    Example: glassdesk review demo-1 --agent ppo --from 2020-10-26 --to 2020-10-30
    """
    from glassdesk.desk.reviewing import Reviewer

    workspace, opened, place = open_named(session)
    days = look_back(workspace, opened, place, first, last)
    with progress() as report:
        report(Progress("Reading prices", 0, 1))
        reviewer = Reviewer(workspace, opened)
    accounts = opened.card.players if agent is None else [opened.card.player(agent)]
    agents = [name for name in accounts if name not in opened.card.baselines]
    if as_json:
        print_json(reviewer.record(accounts, days))
        return
    for account in accounts:
        views = reviewer.views(account, days, agents)
        say(views["Summary"].reading, wrapped=True)
        for name in ("Summary", "Tickers", "Days")[: 1 if len(accounts) > 1 else 2 + (by_day or len(days) <= 31)]:
            print_view(views[name], with_reading=False)
    for name in ("Worth a look", "Notes"):
        if views[name].charts:
            print_view(views[name], with_reading=False)
    if len(accounts) > 1:
        say("For profit by ticker and by day, add --agent.")


def search(
    session: SessionName,
    text: Annotated[str, typer.Argument(help="Words in a note, a ticker, or a day, month or year.")],
    as_json: AsJson = False,
) -> None:
    """Find decisions by note, ticker or date.

    Example: glassdesk search demo-1 AAPL
    """
    from glassdesk.desk import reviewing

    _, opened, place = open_named(session)
    found, view = reviewing.search(opened, text, range(len(opened.without_spoilers(place.seen).dates)))
    if as_json:
        print_json({"found": reviewing.lead_records(opened, found)})
    else:
        print_view(view)


def note(
    session: SessionName,
    agent: AgentName,
    day: DecisionDay,
    text: Annotated[str | None, typer.Argument(help="A note to add. Without one, the notes are listed.")] = None,
    flag: Annotated[bool | None, typer.Option("--flag/--unflag", help="Flag the decision.")] = None,
    delete: Annotated[int | None, typer.Option(metavar="NUMBER", help="Delete this note.")] = None,
    as_json: AsJson = False,
) -> None:
    """Add a note or a flag to a decision.

    Example: glassdesk note demo-1 --agent ppo --date 2020-10-27 "Sold too early" --flag
    """
    from glassdesk.desk import marking

    workspace, opened, _ = open_named(session)
    decision = opened.card.agent(agent).name, opened.day_of(day)
    if delete is not None:
        marking.check_note(opened, *decision, delete)
    if text is not None:
        opened = marking.add_note(workspace, opened, *decision, text)
    if delete is not None:
        opened = marking.delete_note(workspace, opened, *decision, delete)
    if flag is not None:
        opened = marking.set_flag(workspace, opened, *decision, flag)
    mark = opened.mark(*decision)
    if as_json:
        print_json({"agent": decision[0], "date": day, **vars(mark)})
        return
    say(f"{decision[0]} on {day}: {'flagged' if mark.flagged else 'not flagged'}{'.' if mark.notes else ', no notes.'}")
    for position, words in enumerate(mark.notes, 1):
        say(f"{position}. {words}")


def rate(
    session: SessionName,
    agent: AgentName,
    day: DecisionDay,
    ticker: Annotated[str | None, typer.Option(help="Whose explanation. By default, the preference's.")] = None,
    audience: Audience = None,
    clarity: Score = None,
    trust: Score = None,
    transparency: Score = None,
    usefulness: Score = None,
    actionability: Score = None,
    prefer: Annotated[Literal["bars", "words", "both"] | None, typer.Option(help="The format you prefer.")] = None,
) -> None:
    """Rate an explanation on Portelli's five scales.

    Example: glassdesk rate demo-1 --agent ppo --date 2020-10-27 --clarity 4 --prefer both
    """
    from glassdesk.desk import marking
    from glassdesk.desk.explaining import Explainer, ask
    from glassdesk.desk.narrating import Narrator

    workspace, opened, _ = open_named(session, app={"audience": audience})
    request = Request(ask(opened, agent, day, ticker, TYPICAL, SHAPLEY), workspace.settings.app.audience)
    told = Narrator(workspace, Explainer(workspace, opened)).stored(request)
    scores: dict[str, Any] = dict(zip(SCALES, (clarity, trust, transparency, usefulness, actionability), strict=True))
    marking.rate(
        workspace, opened, request.question, request.audience, told.author if told else BUILT_IN, Rating(scores, prefer)
    )
    say("Rated. `glassdesk ratings` gives the summary.")


def ratings(
    session: Annotated[str | None, typer.Argument(help="By default, all sessions.")] = None, as_json: AsJson = False
) -> None:
    """Summarise the ratings by audience and writer."""
    from glassdesk.desk import marking

    workspace, opened, _ = open_named(session) if session else (open_workspace(), None, None)
    summary = marking.rating_summary(workspace, opened.card.name if opened else None)
    if as_json:
        print_json({"ratings": summary})
    else:
        print_view(marking.rating_view(summary))
