"""Layer 3: the rules that the agent seems to follow."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise

import numpy as np

from glassdesk.formats import count, figure, known, listed, percent
from glassdesk.narrate.audit.lens import Lens
from glassdesk.narrate.vocabulary import name_of, term
from glassdesk.records.audit import LABELS, RELATIVE, Node, Rules
from glassdesk.records.features import MARKET_REGIME, REGIMES
from glassdesk.records.views import Table, View

_share = partial(known, spell=partial(percent, digits=0))


def ticker_tree(lens: Lens) -> View:
    return _tree(lens, lens.audit.ticker_rules, lens.session.column(lens.ticker), lens.ticker)


def portfolio_tree(lens: Lens) -> View:
    return _tree(lens, lens.audit.portfolio_rules, 0, "the average ticker")


def fidelity(lens: Lens) -> View:
    audit, tables = lens.audit, []
    groups = {"all days": audit.later} | {name: audit.later & days for name, days in lens.regimes(np.array(audit.days))}
    for caption, rules in (("Each ticker's label", audit.ticker_rules), ("The portfolio's", audit.portfolio_rules)):
        rows = [
            [f"{name} ({d.sum()})", *map(_share, rules.scores(d).values())] for name, d in groups.items() if d.any()
        ]
        tables.append(Table(caption, [["", "tree", "majority class", "yesterday's label"], *rows]))
    return View(f"How well simple rules copy {lens.label}", tables, _fit(lens, audit.ticker_rules))


def condition(node: Node, low: bool, expert: bool) -> str:
    """What holds on one side of a split, in the feature's natural unit."""
    feature, sign = (node.feature or "").removesuffix(RELATIVE), "≤" if low else ">"
    name, spell = name_of(feature, expert), term(feature).spell
    if feature == MARKET_REGIME:
        return f"{name} is {' or '.join(word for code, word in REGIMES.items() if (code <= node.threshold) == low)}"
    if feature == node.feature:
        return f"{name} {sign} {spell(node.threshold)}"
    return f"{name} {sign} the average {'−' if node.threshold < 0 else '+'} {spell(abs(node.threshold)).lstrip('+')}"


def conditions(rules: Rules, leaf: int, expert: bool) -> list[str]:
    """On the way to a leaf. Of two limits on the same side of a feature, only the tighter is kept."""
    steps = ((rules.nodes[parent], rules.nodes[parent].low == child) for parent, child in pairwise(rules.path(leaf)))
    return list({(node.feature, low): condition(node, low, expert) for node, low in steps}.values())


def _tree(lens: Lens, rules: Rules, column: int, subject: str) -> View:
    row = min(max(lens.day, lens.audit.first), lens.audit.last) - lens.audit.first
    date, label, leaf = (
        lens.session.date_of(lens.audit.first + row),
        rules.labels[row, column],
        rules.leaves[row, column],
    )
    path = rules.path(int(leaf)) if label >= 0 else []
    places, rows = zip(*_branches(rules, lens.expert), strict=True)
    marked = frozenset(1 + position for position, place in enumerate(places) if place in path)
    low, high = (figure(cut) for cut in rules.cuts)
    unit = "shares" if lens.is_flat else "points"
    caption = f"Proposal less holding: sell below {low}, buy above {high} {unit}. ▸ {subject} on {date}"
    if low == high:
        caption = f"Proposal less holding is mostly {low}, so nearly every label is hold. ▸ {subject} on {date}"
    table = Table(caption, [["if", "then", "right", "cases"], *rows], 2, marked)
    today = f"It had no say in {subject} on {date}."
    if label >= 0:
        guess, why = LABELS[rules.nodes[leaf].label], listed(conditions(rules, int(leaf), lens.expert))
        outcome = "the agent's label was the same" if guess == LABELS[label] else f"the agent's was {LABELS[label]}"
        today = f"For {subject} on {date} the tree says {guess}{f', as {why}' * bool(why)}; {outcome}."
    whole = ", for the whole portfolio" * (rules is lens.audit.portfolio_rules)
    return View(f"Rules that {lens.label} seems to follow{whole}", [table], f"{today} {_fit(lens, rules)}")


def _branches(rules: Rules, expert: bool, place: int = 0, indent: str = "") -> Iterator[tuple[int, list[str]]]:
    def verdict(node: Node) -> list[str]:
        return ["", "", ""] if node.feature else [LABELS[node.label], _share(node.purity), _share(node.share)]

    node = rules.nodes[place]
    if node.feature is None:
        yield from [(0, ["always", *verdict(node)])] * (place == 0)
        return
    for child, low in ((node.low, True), (node.high, False)):
        yield child, [f"{indent}{'├' if low else '└'} {condition(node, low, expert)}", *verdict(rules.nodes[child])]
        yield from _branches(rules, expert, child, indent + ("│" if low else " "))


def _fit(lens: Lens, rules: Rules) -> str:
    audit = lens.audit
    scores, unseen = (
        rules.scores(audit.later),
        not lens.session.card.agent(lens.agent).is_in_sample(lens.session.date_of(audit.last)),
    )
    tree, majority, yesterday = map(_share, scores.values())
    days = count(int(audit.later.sum()), "later day" if unseen else "in-sample day")
    useless = " So these rules add little." * ((scores["tree"] or 0) < (scores["majority"] or 0) + 0.03)
    if scores["yesterday"] is None:
        return "That is too few days to say how well the rules copy the agent."
    return lens.say(
        f"The rules are a rough copy, and match the agent {tree} of the time. Always guessing the most common answer "
        f"gets {majority}, and guessing the same as yesterday gets {yesterday}.{useless}",
        f"Fidelity is {tree} on {days}, against {majority} for the majority class and {yesterday} for yesterday's "
        f"label.{useless}",
    )
