"""What a model is told. Any change to these words needs a new `VERSION`."""

import re
from collections.abc import Sequence

from glassdesk.narrate.models.checker import Brief
from glassdesk.narrate.models.privacy import Veil
from glassdesk.narrate.vocabulary import TERMS
from glassdesk.records.telling import ANSWER, HINDSIGHT, Request

VERSION = 1
DECLINE = "DECLINE"

Message = dict[str, str]

_RULES = """\
You arrange checked facts about one decision of a simulated trading agent into a short note.

Each fact is a whole clause with a number. Write {3} where fact 3 belongs, and a program puts the clause there.
Never copy or reword a fact. Names are stand-ins and amounts are hidden as #; the reader sees the real ones.

- Every sentence cites at least one fact. Cite each fact at most once, and every one that is marked "needed".
- Your own words are linking phrases before a fact, as plain text with no lists or questions. A sentence ends on a fact.
- Add no name, number, direction, ranking, negation, action, market view, forecast, advice or other statement.
- Use phrases such as: and, but, while, although, also, however, still, even so, meanwhile, in short, in practice, in \
detail, for context, looking back, finally, note that, keep in mind that, it is worth noting that.
- Use because, since, that is because, the reason is that, so, as a result or which is why only between a fact and one \
that it is marked as explaining.
- You may announce the next fact's subject: as for the plan, turning to the drivers, on trust, as for the other agents.
- Reply with the note alone."""

_AUDIENCES = {
    "novice": "The reader is new to investing. Use short sentences, start with the decision, and skip side issues.",
    "expert": "The reader is an analyst. Be compact, and keep the drivers, the reward driver and the trust figures.",
}
_TASKS = {
    "historical": "Explain the decision, and set it against the days before.",
    "counterfactual": "Explain the decision, and then what would have changed it.",
    "comparison": "Explain the decision, and compare it with the other agents'.",
    HINDSIGHT: "Say what was decided and what followed. The outcome is no reason for the decision.",
    ANSWER: f"Answer the question with the facts that bear on it. If they cannot answer it, reply {DECLINE}.",
}
_EXAMPLES = (
    (
        """\
{1} Agent A keeps what it holds today (needed)
{2} Agent A rates a new mix as better, but not by enough to cover the fees (explains {1})
{3} Agent A's plan would put #% of its money in Stock A, more than its usual #%
{4} Stock A's daily swings are smaller than usual, which is the main push toward more Stock A (needed; explains {3})
{5} over the last few months the market has been falling""",
        "{1}, because {2}. Even so, {3}. That is because {4}.",
    ),
    (
        """\
{1} Agent A switches after # days, by a margin of # bp (needed; explains {5})
{2} Agent A values the proposal at +# bp over its holdings, against # bp to trade (explains {1})
{3} Agent A proposes #% in Stock A and holds #%; the base is #% on a typical training day (explains {5})
{4} the main driver for Stock A is RSI-30 (#, typically #), which adds # ± # points (needed; explains {3})
{5} Agent A sends # buys and # sells for the next open
{6} in the # days before today Agent A made # switches""",
        "{2}, so {1}. Looking at the detail, {3}, and {4}. In practice, {5}. For context, {6}.",
    ),
)
_FEATURE_WORDS = {
    word for entry in TERMS.values() for word in re.findall(r"[a-z]+", f"{entry.plain} {entry.technical}".lower())
}


def opening(brief: Brief, request: Request) -> list[Message]:
    veil, task = (
        Veil(brief.names, brief.tickers),
        _TASKS.get(request.mode.removeprefix("few-shot-"), "Explain the decision."),
    )
    messages = [{"role": "system", "content": f"{_RULES}\n\n{_AUDIENCES[request.audience]}"}]
    for facts, note in _EXAMPLES if request.mode.startswith("few-shot") else ():
        messages += [_from_user(f"{facts}\n\nExplain the decision."), {"role": "assistant", "content": note}]
    facts = "\n".join(_listed(brief, number, veil) for number in range(1, len(brief.claims) + 1))
    question = f"\n\nQuestion: {veil.question(request.asked, _FEATURE_WORDS)}" if request.asked else ""
    return [*messages, _from_user(f"{facts}{question}\n\n{task}")]


def repair(messages: Sequence[Message], reply: str, fault: str) -> list[Message]:
    again = f"That note was rejected: it {fault}. Write it again, with citations and linking words only."
    return [*messages, {"role": "assistant", "content": reply[:1500] or "…"}, _from_user(again)]


def _listed(brief: Brief, number: int, veil: Veil) -> str:
    claim = brief.claims[number - 1]
    effects = [f"{{{n}}}" for n, other in enumerate(brief.claims, 1) if other.kind in claim.explains]
    marks = "; ".join(["needed"] * claim.required + [f"explains {', '.join(effects)}"] * bool(effects))
    return f"{{{number}}} {veil.claim(brief.clause(number))}" + f" ({marks})" * bool(marks)


def _from_user(content: str) -> Message:
    return {"role": "user", "content": content}
