"""`glassdesk explain`."""

import textwrap
from datetime import date
from typing import Annotated

import typer

from glassdesk.cli.shared import (
    AsJson,
    SessionName,
    date_option,
    open_workspace,
    print_json,
    print_table,
    say,
)
from glassdesk.errors import GlassdeskError
from glassdesk.formats import number, signed
from glassdesk.records.explanation import METHODS, TYPICAL


def explain(
    session: SessionName,
    agent: Annotated[str, typer.Option(help="One of the session's agents.")],
    day: Annotated[date, date_option("--date", "The day of the decision.")],
    ticker: Annotated[str | None, typer.Option(help="Explain this ticker's proposal.")] = None,
    preference: Annotated[bool, typer.Option("--preference", help="Explain the stay-or-switch preference.")] = False,
    reference: Annotated[str, typer.Option(help="Compare with a typical day, or the last-switch.")] = TYPICAL,
    method: Annotated[str, typer.Option(help=f"One of: {', '.join(METHODS)}.")] = METHODS[0],
    as_json: AsJson = False,
) -> None:
    """Show the bars and the words for one decision.

    Example: glassdesk explain demo-1 --agent ppo --date 2020-10-27 --ticker AAPL
    """
    from glassdesk.desk.explaining import Explainer, ask, explanation_record, label
    from glassdesk.desk.sessions import open_session

    if preference == (ticker is not None):
        raise GlassdeskError("Say what to explain: either --ticker TICKER or --preference.")
    workspace = open_workspace()
    opened, _ = open_session(workspace, session)
    question = ask(opened, agent, day, ticker, reference, method)
    explainer = Explainer(workspace, opened)
    explanation = explainer.explain(question)
    explainer.save()
    if as_json:
        in_sample = opened.card.agent(agent).is_in_sample(day)
        subject = {"session": session, "agent": question.agent, "date": day, "in_sample": in_sample}
        print_json(subject | explanation_record(opened, explanation))
        return
    attribution, narrative = explanation.attribution, explanation.narrative
    rows = [
        [f"base value ({reference})", number(attribution.base_value, 2), ""],
        *([label(bar, True, preference), signed(bar.value, 2), f"±{number(bar.error, 2)}"] for bar in attribution.bars),
        [
            "preference" if preference else f"proposal for {question.ticker}",
            number(attribution.output, 2),
            "",
        ],
    ]
    print_table([f"{question.agent} on {day}", opened.card.unit(question), "error"], rows)
    for audience, text in (("Novice", narrative.novice), ("Expert", narrative.expert)):
        say("\n" + textwrap.fill(f"{audience}: {text}", 78))
