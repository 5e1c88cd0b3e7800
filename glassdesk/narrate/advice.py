"""An agent's view of someone's own allocation."""

import numpy as np

from glassdesk.formats import digits_for, number, percent, signed
from glassdesk.narrate import expert, goal, novice
from glassdesk.narrate.facts import Facts
from glassdesk.narrate.vocabulary import label
from glassdesk.records.arrays import Floats
from glassdesk.records.views import Bars, Table, View

LEADING_BARS = 5


def advice_view(facts: Facts, date: str, tickers: tuple[str, ...], own: Floats, other: Floats, is_expert: bool) -> View:
    found, unit = facts.attribution, "points" if facts.standing else "bp"
    shown, rest = found.bars[:LEADING_BARS], found.bars[LEADING_BARS:]
    names = [*(label(bar, is_expert, not facts.standing) for bar in shown), f"All {len(rest)} others"]
    caption = f"Switch ◄│► keep, in {unit}: from a typical {signed(found.base_value, 2)} to {signed(found.output, 2)}"
    values = [*(bar.value for bar in shown), sum(bar.value for bar in rest)]
    mixes = [(tickers[c], own[c], other[c]) for c in np.argsort(-abs(other - own), kind="stable") if own[c] or other[c]]
    mixes += [("cash", 1 - own.sum(), 1 - other.sum())] * (not facts.standing)
    rows = [[name, percent(yours), percent(its), signed(100 * (its - yours))] for name, yours, its in mixes]
    charts = (
        Bars(caption, names, values, min(digits_for(shown[0].value), 3)),
        Table("The biggest changes first", [["", "yours", f"{facts.agent}'s", "change"], *rows]),
    )
    writer = expert if is_expert else goal if facts.standing else novice
    reasons = [claim.sentence for claim in writer.preference_reasons(facts)]
    sentences = [*_verdict(facts, unit, is_expert), *reasons]
    if not (100 * abs(other - own)).round(1).any():
        sentences = [f"Yours is all but the same as {facts.agent}'s own mix, so there is nothing to switch to."]
    sentences.append("This is one agent's view, not investment advice.")
    return View(f"{facts.agent} on your allocation, {date}", charts, " ".join(sentences))


def _verdict(facts: Facts, unit: str, is_expert: bool) -> list[str]:
    choice = "keep your allocation" if facts.preference >= 0 else "switch from your allocation to its own"
    if is_expert:
        fees = f"{number(facts.cost, 2)} {unit} to trade and " * bool(facts.cost)
        worth = f"It values its own at {signed(facts.gain, 2)} {unit} over yours"
        return [f"{facts.agent} would {choice}.", f"{worth}, against {fees}η of {number(facts.eta, 2)} {unit}."]
    why = f"It rates its own as better, by {'only just ' * bool(facts.preference > -0.005)}enough to act on."
    if facts.preference >= 0:
        why = (
            "It rates its own as better, but not by enough to act." if facts.gain > 0 else "It rates its own no better."
        )
    return [f"{facts.agent} would {choice}.", why]
