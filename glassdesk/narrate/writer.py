"""The built-in writer. It needs no key and no network."""

from glassdesk.narrate import expert, novice
from glassdesk.narrate.claims import as_sentences
from glassdesk.narrate.facts import Facts
from glassdesk.records.explanation import Narrative

CLAIMS = {"novice": novice.claims, "expert": expert.claims}


def narrate(facts: Facts) -> Narrative:
    return Narrative({audience: as_sentences(claims(facts)) for audience, claims in CLAIMS.items()})
