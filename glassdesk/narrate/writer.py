"""The built-in writer. It needs no key and no network."""

from glassdesk.narrate import expert, goal, novice
from glassdesk.narrate.claims import Claim, as_sentences
from glassdesk.narrate.facts import Facts
from glassdesk.records.explanation import AUDIENCES, Narrative


def claims_for(facts: Facts, audience: str) -> list[Claim]:
    if facts.standing:
        return goal.claims(facts, audience == "expert")
    return (expert if audience == "expert" else novice).claims(facts)


def narrate(facts: Facts) -> Narrative:
    return Narrative({audience: as_sentences(claims_for(facts, audience)) for audience in AUDIENCES})
