"""`glassdesk audit`."""

from datetime import date
from functools import partial
from typing import Annotated, Any

import typer

from glassdesk.cli.shared import (
    AsJson,
    Audience,
    FirstDay,
    LastDay,
    SessionName,
    SomeAgents,
    comma_list,
    date_option,
    look_back,
    open_named,
    print_json,
    print_table,
    print_view,
    progress,
    say,
)
from glassdesk.errors import check_choice
from glassdesk.formats import known, number, percent, signed
from glassdesk.records.explanation import KERNEL_SHAP, SHAPLEY


def audit(
    session: SessionName,
    agents: SomeAgents = "",
    first: FirstDay = None,
    last: LastDay = None,
    view: Annotated[str, typer.Option(help="Charts to draw, separated by commas, or all.")] = "",
    method: Annotated[str, typer.Option(help="For the charts. kernel-shap adds that method to the audit.")] = SHAPLEY,
    group: Annotated[str, typer.Option(help="indicator, motif, feature or ticker.")] = "indicator",
    preference: Annotated[bool, typer.Option("--preference", help="Chart the preference's drivers.")] = False,
    ticker: Annotated[str | None, typer.Option(help="For the decision plot and the tree's path.")] = None,
    day: Annotated[date | None, date_option("--date", "For the same two. By default, the last day.")] = None,
    feature: Annotated[str | None, typer.Option(help="For the dependence plot.")] = None,
    audience: Audience = None,
    as_json: AsJson = False,
) -> None:
    """Audit a session with hindsight: what drives each agent, whether its bars hold, its rules and its profit.

    Example: glassdesk audit demo-1 --agents ppo --view importance,tree,account
    """
    from glassdesk.desk import auditing

    workspace, opened, place = open_named(session, app={"audience": audience})
    days, card = look_back(workspace, opened, place, first, last), opened.card
    names = (
        list(auditing.VIEWS) if view == "all" else [check_choice("view", n, auditing.VIEWS) for n in comma_list(view)]
    )
    choices = check_choice("method", method, auditing.AUDIT_METHODS), check_choice("group", group, auditing.GROUPINGS)
    today, column = days[-1] if day is None else opened.day_of(day), None if ticker is None else opened.column(ticker)
    if feature:
        check_choice("feature", feature, [*card.ticker_features, *card.market_features, "holdings"])
    with progress() as report:
        audits = auditing.audit(workspace, opened, days, comma_list(agents), choices[0] == KERNEL_SHAP, report)
    summaries = {agent: auditing.summarise(opened, found) for agent, found in audits.items()}
    period = {"from": opened.date_of(days[0]), "to": opened.date_of(days[-1])}
    if as_json:
        print_json({"session": session, **period, "agents": summaries})
        return
    say(f"{session} with hindsight, {period['from']} to {period['to']}\n")
    if not names:
        _print_summaries({card.label(agent): summary for agent, summary in summaries.items()})
        say(f"\nFor charts, add --view with all or any of: {', '.join(auditing.VIEWS)}.")
    for agent in audits:
        subject = card.tickers[opened.ranked(agent, today)[0] if column is None else column]
        expert = workspace.settings.app.audience == "expert"
        lens = auditing.Lens(opened, audits, agent, today, subject, expert, *choices, preference, feature)
        for name in names:
            print_view(auditing.VIEWS[name](lens))


def _print_summaries(summaries: dict[str, dict[str, Any]]) -> None:
    ratio, share = partial(number, digits=2), partial(percent, digits=0)
    figures = (
        ("Masking, largest first (AIM)", "aim", ratio),
        ("Masking, at random", "random", ratio),
        ("Masking, smallest first (AUM)", "aum", ratio),
        ("Instability (RIS)", "ris", ratio),
        ("Tree fidelity", "surrogate_fidelity", share),
        ("  majority class", "majority_baseline", share),
        ("  yesterday's label", "yesterday_baseline", share),
        ("Days", "days", str),
        ("  sampled for masking and RIS", "sampled_days", str),
        ("Profit", "profit", partial(signed, digits=2)),
    )
    rows = [[title, *(known(s[key], spell) for s in summaries.values())] for title, key, spell in figures]
    for part in dict.fromkeys(part for summary in summaries.values() for part in summary["account"]):
        rows.append([f"  {part}", *(known(s["account"].get(part), figures[-1][2]) for s in summaries.values())])
    print_table(["", *summaries], rows)
    say("")
    for label, summary in summaries.items():
        say(f"{label}'s controller: {summary['track_record']['verdict']}")
