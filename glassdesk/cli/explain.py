"""`glassdesk explain` and `what-if`."""

from typing import Annotated

import typer

from glassdesk.cli.shared import (
    AgentName,
    AsJson,
    Audience,
    DecisionDay,
    SessionName,
    open_named,
    print_json,
    print_table,
    print_view,
    reveal,
    say,
)
from glassdesk.errors import GlassdeskError
from glassdesk.formats import number, signed
from glassdesk.records.explanation import METHODS, TYPICAL, is_conditional


def explain(
    session: SessionName,
    agent: AgentName,
    day: DecisionDay,
    ticker: Annotated[str | None, typer.Option(help="Explain this ticker's proposal.")] = None,
    preference: Annotated[bool, typer.Option("--preference", help="Explain the stay-or-switch preference.")] = False,
    reference: Annotated[str, typer.Option(help="Compare with a typical day, or the last-switch.")] = TYPICAL,
    method: Annotated[str | None, typer.Option(help=f"One of: {', '.join(METHODS)}.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show the bars and the words for one decision.

    Example: glassdesk explain demo-1 --agent ppo --date 2020-10-27 --ticker AAPL
    """
    from glassdesk.desk.explaining import Explainer, ask, explanation_record, label

    if preference == (ticker is not None):
        raise GlassdeskError("Say what to explain: either --ticker TICKER or --preference.")
    workspace, opened, _ = open_named(session)
    question = ask(opened, agent, day, ticker, reference, method)
    explainer = Explainer(workspace, opened)
    explanation = explainer.explain(question)
    explainer.save()
    reveal(workspace, opened, question.day)
    if as_json:
        in_sample = opened.card.agent(agent).is_in_sample(day)
        subject = {"session": session, "agent": question.agent, "date": day, "in_sample": in_sample}
        print_json(subject | explanation_record(opened, explanation))
        return
    attribution, narrative = explanation.attribution, explanation.narrative
    conditional = is_conditional(question.method)
    rows = [[f"base value ({question.reference})", number(attribution.base_value, 2), "", ""]]
    for bar in attribution.bars:
        ordinary = signed(bar.ordinary or 0, 2) + " ≠" * (bar in attribution.disagreements)
        rows.append([label(bar, True, preference), signed(bar.value, 2), f"±{number(bar.error, 2)}", ordinary])
    rows += [["left unexplained", signed(attribution.residual, 2), "", ""]] * bool(attribution.residual)
    rows.append(
        ["preference" if preference else f"proposal for {question.ticker}", number(attribution.output, 2), "", ""]
    )
    header = [f"{question.agent} on {day}", opened.card.unit(question), "error", "ordinary"]
    print_table(header[: 3 + conditional], [row[: 3 + conditional] for row in rows])
    say("")
    for audience, text in (("Novice", narrative.novice), ("Expert", narrative.expert)):
        say(f"{audience}: {text}", wrapped=True)


def what_if(
    session: SessionName,
    agent: AgentName,
    day: DecisionDay,
    ticker: Annotated[str | None, typer.Option(help="Whose inputs to change. By default, the day's lead.")] = None,
    changes: Annotated[list[str] | None, typer.Option("--set", metavar="INPUT=VALUE", help="May be repeated.")] = None,
    audience: Audience = None,
    as_json: AsJson = False,
) -> None:
    """Run a decision again on changed inputs, and find the smallest changes that flip it. Nothing is stored.

    Example: glassdesk what-if demo-1 --agent ppo --date 2020-10-27 --ticker AAPL --set rsi=70
    """
    from glassdesk.desk.supposing import Supposing

    workspace, opened, _ = open_named(session, app={"audience": audience})
    name, today = opened.card.agent(agent).name, opened.day_of(day)
    column = opened.ranked(name, today)[0] if ticker is None else opened.column(ticker)
    supposing = Supposing(workspace, opened, name, today, opened.card.tickers[column])
    settings = dict(map(supposing.parse, changes or ()))
    reveal(workspace, opened, today)
    if as_json:
        print_json({"session": session, "agent": name, "date": day} | supposing.record(settings))
    else:
        print_view(supposing.view(settings, workspace.settings.app.audience == "expert"))
