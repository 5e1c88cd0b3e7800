"""Layer 1 over many days: what drives the agent."""

from dataclasses import replace

import numpy as np

from glassdesk.formats import count, digits_for, figure, listed, number, percent
from glassdesk.narrate.audit.lens import Importance, Lens
from glassdesk.narrate.vocabulary import in_sentence, term
from glassdesk.records.arrays import Floats
from glassdesk.records.audit import WINDOW, mean
from glassdesk.records.explanation import METHODS, SHAPLEY
from glassdesk.records.motifs import membership
from glassdesk.records.views import Bars, Heat, View

MOST_ROWS = 30


def overall(lens: Lens) -> View:
    found = lens.importance()
    sizes, title = found.overall, f"What drives {lens.label}"
    if not sizes.sum() > 1e-9:
        return View(title, [], _unmoved(lens))
    shares = [percent(size / sizes.sum(), 0) for size in sizes[:MOST_ROWS]]
    chart = Bars(
        _caption(lens, found), found.names[:MOST_ROWS], sizes[:MOST_ROWS].tolist(), digits_for(sizes[0]), shares
    )
    first, *rest = (_named(lens, name) for name in found.names[:3])
    then = f", then {listed(rest)}" * bool(rest)
    unused = sum(lens.session.falls_back(lens.agent, day) for day in lens.audit.days) * (not lens.on_preference)
    zeros = lens.findings.zero_share * (lens.method != SHAPLEY)
    return View(
        title,
        [chart],
        lens.say(
            f"What moves {lens.subject} most is {first}{then}. A long bar means that it often matters a lot. "
            "It does not mean that it makes money.",
            f"The leading driver of {lens.subject} is {first}, at {figure(sizes[0])} {lens.unit} and {shares[0]} of "
            f"the total{then}.",
        )
        + f" On {unused} of these days it traded to its fixed mix, and not to these plans." * bool(unused)
        + f" This method found no slope at all for {percent(zeros, 0)} of the sampled proposals." * bool(zeros),
    )


def rolling(lens: Lens) -> View:
    found, days = lens.importance(), lens.audit.days
    window = min(WINDOW, max(len(days) // 2, 1))
    ends = np.arange(days.start + window, days.stop + 1)
    low, high = np.searchsorted(found.days, [ends - window, ends])
    sizes = found.sizes[:, :MOST_ROWS]
    totals, counts = (np.pad(np.nancumsum(part, axis=0), ((1, 0), (0, 0))) for part in (sizes, np.isfinite(sizes)))
    windows = np.ma.divide(totals[high] - totals[low], counts[high] - counts[low]).filled(np.nan)
    title = f"{lens.label}'s drivers over time"
    if not np.nansum(windows) > 1e-9:
        return View(title, [], _unmoved(lens))
    dates = [str(lens.session.date_of(end - 1)) for end in ends[[0, -1]]]
    leaders = np.nan_to_num(windows).argmax(axis=1)
    usual = np.bincount(leaders).argmax()
    name, share = _named(lens, found.names[usual]), percent((leaders == usual).mean(), 0)
    chart = Heat(f"{window}-day windows. {_caption(lens, found)}", found.names[:MOST_ROWS], dates, windows.T)
    return View(
        title,
        [chart],
        lens.say(
            f"Time runs to the right, and fuller cells mattered more. The top driver was {name} for {share} of the "
            f"time. At the end it was {_named(lens, found.names[leaders[-1]])}.",
            f"The leader in {share} of the {count(len(windows), 'window')} is {name}, and the lead changes "
            f"{count(int((np.diff(leaders) != 0).sum()), 'time')}. Each window is dated by its last day.",
        ),
    )


def by_regime(lens: Lens) -> View:
    found = lens.importance()
    regimes = dict(lens.regimes(found.days))
    table = np.array([mean(found.sizes[days], axis=0) for days in regimes.values()]).reshape(-1, len(found.names)).T
    heads = [f"{name} ({days.sum()})" for name, days in regimes.items()]
    title = f"{lens.label}'s drivers by market regime"
    if not np.nansum(table) > 1e-9:
        return View(title, [], _unmoved(lens))
    leaders = np.nan_to_num(table).argmax(axis=0).tolist()
    leads = [
        f"{_named(lens, found.names[leader])} in {regime} markets"
        for regime, leader in zip(regimes, leaders, strict=True)
    ]
    if len(set(leaders)) == 1 < len(leaders):
        leads = [f"{_named(lens, found.names[leaders[0]])} in every kind of market here"]
    few = [name for name, days in regimes.items() if days.sum() < 10]
    reading = f"The top driver is {listed(leads)}. Each heading gives its number of days."
    reading += f" There are too few {listed(few)} days to rely on." * bool(few)
    reading += lens.say(" Bull means that prices had been rising for months, and bear that they had been falling.", "")
    return View(title, [_grid(_caption(lens, found), found.names, heads, table)], reading)


def by_checkpoint(lens: Lens) -> View:
    title, card = f"{lens.label}'s drivers as it learned", lens.session.card.agent(lens.agent)
    if not (stages := card.checkpoints):
        why = "Its mix was worked out in one go" if card.is_static else "It was imported as a finished model"
        return View(title, [], f"{why}, so there are no earlier checkpoints to compare.")
    motifs = lens.grouping == "motif"
    names, members = membership([term(p).motif.capitalize() if motifs else lens.name(p) for p in lens.audit.players])
    table = members @ lens.audit.checkpoints[..., int(lens.on_preference)].T
    order = np.argsort(-table[:, -1], kind="stable")
    first, last = (
        _named(replace(lens, grouping="indicator"), names[leader]) for leader in table[:, [0, -1]].argmax(axis=0)
    )
    heads = [f"{number(stage.steps / 1000, int(stage.steps < 10_000))}k" for stage in stages]
    caption = f"Mean size of the bars in {lens.unit}, by training steps. Shapley, on a few sampled days"
    ending = "still was" if first == last else f"was {last}"
    reading = f"Early in training the top driver was {first}, and at the end it {ending}."
    if not card.flat:
        reading += f" The one in use is {heads[np.argmax([stage.score for stage in stages])]}, which validated best."
    reading += lens.say(
        " Each column is a saved copy of the agent, shown the same days.",
        " Each checkpoint's proposer meets the recorded states and the final controller.",
    )
    if not table.sum() > 1e-9:
        reading = _unmoved(lens)
    return View(title, [_grid(caption, [names[row] for row in order], heads, table[order])], reading)


def by_agent(lens: Lens) -> View:
    shares = {}
    for agent, audit in lens.audits.items():
        found = replace(lens, agent=agent, method=lens.method if lens.method in audit.methods else SHAPLEY).importance()
        if (total := found.overall.sum()) > 1e-9:
            shares[lens.session.card.label(agent)] = dict(zip(found.names, 100 * found.overall / total, strict=True))
    names = list(dict.fromkeys(name for own in shares.values() for name in own))
    if not names:
        return View("The agents' drivers", [], _unmoved(lens))
    table = np.array([[own.get(name, np.nan) for own in shares.values()] for name in names])
    order = np.argsort(-np.nansum(table, axis=1), kind="stable")
    leads = [f"{_named(lens, next(iter(own)))} for {agent}" for agent, own in shares.items()]
    missing = len(lens.session.card.agents) - len(lens.audits)
    leads[-1] += f" ({count(missing, 'other agent')} not audited yet)" * bool(missing)
    caption = f"Percent of each agent's bars. {METHODS[lens.method]}"
    reading = f"The top driver is {listed(leads)}." + lens.say(
        " Agents can learn unlike habits from the same prices.", ""
    )
    return View("The agents' drivers", [_grid(caption, [names[r] for r in order], list(shares), table[order])], reading)


def agreement(lens: Lens) -> View:
    audit, title = lens.audit, f"Do the methods agree about {lens.label}?"
    names, others = [METHODS[method] for method in audit.methods], audit.agreement[0, 1:]
    if np.isnan(others).all():
        return View(title, [], "There is nothing to rank: the bars are all equal, or zero.")
    best, worst = 1 + int(np.nanargmax(others)), 1 + int(np.nanargmin(others))
    caption = f"Kendall's τ between rankings of the bars, averaged over proposals on {len(audit.sample)} sampled days"
    heads = ["".join(filter(str.isupper, name)) if " G" in name else name.split()[0][:8] for name in names]
    return View(
        title,
        [Heat(caption, names, heads, audit.agreement, 2)],
        lens.say(
            f"Each method ranks the reasons in its own way. 1 means the same order, and 0 no link. They agree "
            f"{'well' if np.nanmin(others) > 0.6 else 'in part' if np.nanmax(others) > 0.3 else 'poorly'} with the "
            f"main one, and {names[worst]} agrees least.",
            f"Against Shapley values, {names[best]} agrees most (τ = {number(others[best - 1], 2)}) and "
            f"{names[worst]} least (τ = {number(others[worst - 1], 2)}). Bars are ranked by size.",
        ),
    )


def _grid(caption: str, rows: list[str], columns: list[str], table: Floats) -> Heat:
    return Heat(caption, rows[:MOST_ROWS], columns, table[:MOST_ROWS], digits_for(float(np.nanmax(table))))


def _caption(lens: Lens, found: Importance) -> str:
    return f"Mean size of the bars in {lens.unit}. {lens.basis(found.days)}"


def _named(lens: Lens, name: str) -> str:
    return name if lens.by_ticker else lens.say(f"“{name}”", in_sentence(name))


def _unmoved(lens: Lens) -> str:
    if lens.method != SHAPLEY and np.nansum(np.abs(lens.audit.methods[SHAPLEY].effects)) > 1e-9:
        return f"{METHODS[lens.method]} finds a gradient of zero: no small change in any input moves {lens.subject}."
    return f"No input moves {lens.subject} on these days, so there are no drivers to show."
