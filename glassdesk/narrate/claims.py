"""Statements rendered from typed facts. Every text, whoever writes it, is made of these."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from glassdesk.records.explanation import Sentence

DECISION, PROPOSAL, ORDERS = "decision", "proposal", "orders"


@dataclass(frozen=True)
class Claim:
    kind: str
    sentence: str
    """As the built-in writer has it, where it may lean on the sentence before."""
    standalone: str = ""
    """The same, true in any place, where the sentence is not."""
    feature: str | None = None
    """The bar that it rests on."""
    explains: tuple[str, ...] = ()
    """The kinds of claim that it is a cause of."""
    required: bool = False

    def clause(self, agent: str, names: Iterable[str] = ()) -> str:
        """For the middle of a sentence. It names the agent, since an "it" could be read as anything."""
        text = (self.standalone or self.sentence).removesuffix(".")
        if not re.search(rf"(?<!\w){re.escape(agent)}(?!\w)", text):
            text = re.sub(r"\b[Ii]t(s)?\b(?! recent)", lambda found: agent + "'s" * bool(found[1]), text, count=1)
        first = text.split()[0].removesuffix("'s")
        is_word = first == "A" or (first[1:].islower() and first != "Bollinger")
        return text[0].lower() + text[1:] if is_word and first not in (agent, *names) else text


def as_sentences(claims: Iterable[Claim]) -> tuple[Sentence, ...]:
    return tuple(Sentence(claim.sentence, (claim.feature,) if claim.feature else ()) for claim in claims)


def claims_of(
    kind: str, sentences: Iterable[str], explains: tuple[str, ...] = (), required: bool = False
) -> list[Claim]:
    return [Claim(kind, sentence, explains=explains, required=required) for sentence in sentences]


def decision_claims(sentences: list[str], second_is_why: bool) -> list[Claim]:
    """What was decided, and then the stage that decided it or the controller's view."""
    why = claims_of("verdict", sentences[1:], (DECISION,) * second_is_why)
    return [Claim(DECISION, sentences[0], explains=(ORDERS,), required=True), *why]
