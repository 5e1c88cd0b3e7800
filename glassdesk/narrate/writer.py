"""The built-in writer. It needs no key and no network."""

from glassdesk.narrate import expert, novice
from glassdesk.narrate.facts import Facts
from glassdesk.records.explanation import Narrative

BUILT_IN = "built-in"


def narrate(facts: Facts) -> Narrative:
    return Narrative(BUILT_IN, novice.write(facts), expert.write(facts))
