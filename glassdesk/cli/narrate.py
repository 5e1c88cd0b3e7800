"""`glassdesk narrate`."""

import sys
from functools import partial
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from glassdesk.cli.shared import (
    AgentName,
    AsJson,
    Audience,
    DecisionDay,
    FirstDay,
    LastDay,
    SessionName,
    SomeAgents,
    comma_list,
    note,
    open_named,
    open_workspace,
    print_json,
    print_table,
    progress,
    reveal,
    say,
)
from glassdesk.errors import CancelledError, GlassdeskError, check_choice
from glassdesk.formats import count, known, number
from glassdesk.records.explanation import TYPICAL, Question
from glassdesk.records.telling import ANSWER, FAILED, HINDSIGHT, MODES, OUTCOME_DAYS, ZERO_SHOT, Request

if TYPE_CHECKING:
    from glassdesk.desk.narrating import Narrator

app = typer.Typer(help="Tell decisions in other modes, or with a language model.", no_args_is_help=True)

_AT_THE_TIME = [mode for mode in MODES if mode != HINDSIGHT]
Mode = Annotated[str, typer.Option(help=f"One of: {', '.join(MODES)}.")]
Provider = Annotated[Literal["built-in", "openai", "anthropic", "local"] | None, typer.Option(help="Who writes.")]
ModelName = Annotated[str | None, typer.Option(help="The provider's id for the model.")]
Yes = Annotated[bool, typer.Option("--yes", help="Send the requests without asking.")]


@app.command()
def show(
    session: SessionName,
    agent: AgentName,
    day: DecisionDay,
    ticker: Annotated[str | None, typer.Option(help="Whose proposal. By default, the preference is told.")] = None,
    mode: Mode = ZERO_SHOT,
    ask: Annotated[str, typer.Option(help="A question about the decision.")] = "",
    audience: Audience = None,
    provider: Provider = None,
    model: ModelName = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print what would be sent, and send nothing.")] = False,
    as_json: AsJson = False,
) -> None:
    """Tell one decision, or answer a question about it.

    Example: glassdesk narrate show demo-1 --agent ppo --date 2020-10-27 --ask "Why not KO?"
    """
    from glassdesk.desk import explaining
    from glassdesk.desk.narrating import Narrator, with_fallback

    workspace, opened, _ = open_named(
        session, app={"audience": audience}, narrator={"provider": provider, "model": model}
    )
    question = explaining.ask(opened, agent, day, ticker, TYPICAL, None)
    mode = ANSWER if ask.strip() else check_choice("mode", mode, MODES)
    horizon = min(OUTCOME_DAYS, len(opened.dates) - 1 - question.day) * (mode == HINDSIGHT)
    request = Request(question, workspace.settings.app.audience, mode, ask.strip(), horizon)
    narrator = Narrator(workspace, explaining.Explainer(workspace, opened))
    if dry_run:
        say(narrator.outgoing(request))
        return
    telling = with_fallback(narrator, request)
    reveal(workspace, opened, question.day + horizon)
    if telling.remark:
        note(f"{telling.remark} This is the built-in text.")
    if as_json:
        print_json(vars(telling) | {"text": telling.text, "mode": mode, "sentences": [*map(vars, telling.sentences)]})
    else:
        say(telling.text, wrapped=True)


@app.command()
def batch(
    session: SessionName,
    agents: SomeAgents = "",
    first: FirstDay = None,
    last: LastDay = None,
    mode: Mode = ZERO_SHOT,
    audience: Audience = None,
    provider: Provider = None,
    model: ModelName = None,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Have a model tell each decision and its leading ticker. Run it again to carry on after a stop.

    Example: glassdesk narrate batch demo-1 --agents ppo --to 2020-07-31 --provider local
    """
    from glassdesk.desk.explaining import Explainer
    from glassdesk.desk.narrating import Narrator

    workspace, opened, _ = open_named(
        session, app={"audience": audience}, narrator={"provider": provider, "model": model}
    )
    narrator, card = Narrator(workspace, Explainer(workspace, opened)), opened.card
    if narrator.model is None:
        raise GlassdeskError("No language model is chosen. Give --provider, or set narrator.provider.")
    names = [card.agent(name).name for name in comma_list(agents)] or [agent.name for agent in card.agents]
    how = workspace.settings.app.audience, check_choice("mode", mode, _AT_THE_TIME)
    requests = [
        Request(Question(name, day, card.tickers[opened.ranked(name, day)[0]], method=card.usual_method), *how)
        for day in opened.days_between(first, last)
        for name in names
    ]
    _agree(narrator, requests, yes)
    with progress() as report:
        told = narrator.for_each(requests, narrator.tell, report)
    failed = sum(telling.check == FAILED for telling in told)
    if as_json:
        print_json({"session": card.name, "narrated": len(told) - failed, "failed": failed})
    else:
        say(
            f"{len(told) - failed:,} of {count(len(told), 'text')} passed the check. The others keep the built-in text."
        )


@app.command("eval")
def eval_(
    session: Annotated[str | None, typer.Argument(help="By default, the one last used.")] = None,
    decisions: Annotated[int, typer.Option(min=1, help="How many to sample.")] = 144,
    modes: Annotated[str, typer.Option(help="Separated by commas. By default, all but hindsight.")] = "",
    provider: Provider = None,
    model: ModelName = None,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Score the built-in writer, and the chosen model before and after its text is checked.

    Example: glassdesk narrate eval demo-1 --decisions 12
    """
    from glassdesk.desk import evaluating
    from glassdesk.desk.explaining import Explainer
    from glassdesk.desk.narrating import Narrator
    from glassdesk.desk.sessions import list_sessions

    if not (name := session or next(iter(list_sessions(open_workspace())), None)):
        raise GlassdeskError("There is no session to sample yet. Run `glassdesk` or `glassdesk backtest` first.")
    workspace, opened, _ = open_named(name, narrator={"provider": provider, "model": model})
    narrator = Narrator(workspace, explainer := Explainer(workspace, opened))
    chosen = [check_choice("mode", mode, _AT_THE_TIME) for mode in comma_list(modes)] or _AT_THE_TIME
    requests = evaluating.sample_requests(opened, decisions, chosen)
    _agree(narrator, requests, yes)
    with progress() as report:
        rows = evaluating.evaluate(explainer, narrator, requests, report)
    if as_json:
        print_json({"session": opened.card.name, "decisions": len(requests) // (2 * len(chosen)), "scores": rows})
        return
    total = len(opened.dates) * len(opened.card.agents)
    keys, metrics = ("writer", "audience", "mode", "stage"), ("passed", *evaluating.METRICS)
    for part in (metrics[:6], metrics[6:11], metrics[11:]):
        spell = {m: partial(number, digits=1 if m in ("words", "flesch", "fog") else 2) for m in part}
        table = [[*(row[key] for key in keys), *(known(row[m], spell[m]) for m in part)] for row in rows]
        print_table([*keys, *(metric.partition("_")[0] for metric in part)], table, len(keys))
        say("")
    say(
        f"Means over {rows[0]['texts']:,} of the {count(total, 'decision')} in {opened.card.name}. METEOR has no "
        "synonym stage, syllables are counted by rule, and clarity, "
        "coverage and reward alignment are as docs/narration.md defines them.",
        wrapped=True,
    )


def _agree(narrator: "Narrator", requests: list[Request], yes: bool) -> None:
    if not narrator.model:
        return
    with progress() as report:
        needed = narrator.requests_needed(requests, report)
    plan = f"This takes {count(needed, 'request')} to {narrator.model.provider}, and up to as many again for repairs."
    if yes or not needed or not narrator.model.is_paid:
        note(plan)
    elif not sys.stdin.isatty():
        raise GlassdeskError(f"{plan} To send them, add --yes.")
    elif not typer.confirm(f"{plan} Send them?"):
        raise CancelledError("Nothing was sent.")
