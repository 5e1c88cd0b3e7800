"""Layer 4: what made or lost the money."""

from functools import partial

from glassdesk.formats import count, known, listed, number, signed
from glassdesk.narrate.audit.lens import Lens
from glassdesk.records.audit import LEAST_REGRESSION_DAYS, WINDOW
from glassdesk.records.explanation import METHODS
from glassdesk.records.motifs import FEES, INDICATOR_MOTIFS, ROUNDING, RULES, STAYING, TYPICAL_MIX
from glassdesk.records.views import Bars, Table, View

_NOT_TILTS = (TYPICAL_MIX, STAYING, RULES, ROUNDING, FEES)
_ratio = partial(known, spell=partial(number, digits=2))


def account(lens: Lens) -> View:
    audit, parts = lens.audit, lens.audit.account
    labels = [(part if part in _NOT_TILTS else f"tilt: {part}").capitalize() for part in parts]
    currency = f" in {lens.session.card.currency}" * bool(lens.session.card.currency)
    chart = Bars(f"These sum to the profit{currency}, {signed(audit.profit, 2)}", labels, list(parts.values()))
    tilts = {part: amount for part, amount in parts.items() if part not in _NOT_TILTS}
    lead = max((part for part in tilts if part in INDICATOR_MOTIFS), key=lambda part: abs(tilts[part]))
    typical, tilted, fees = parts[TYPICAL_MIX], sum(tilts.values()), number(-parts[FEES], 0)
    held_back = [f"Staying put, not following each new plan, {_earned(parts[STAYING])} before fees."] * bool(
        parts[STAYING]
    )
    ruled = [f"The safety and opening rules {_earned(parts[RULES])}."] * bool(parts[RULES])
    novice = [
        f"{lens.label} {_earned(audit.profit)}. The usual part of its plans {_earned(typical)}.",
        f"Leaning away from the usual mix {_earned(tilted)}.",
        *held_back,
        *ruled,
        f"Fees took {fees}.",
    ]
    expert = (
        f"The typical allocation explains {signed(typical, 0)} and the tilts {signed(tilted, 0)}; the largest "
        f"indicator tilt is {lead}, at {signed(tilts[lead], 0)}. Staying adds {signed(parts[STAYING], 0)}, the rules "
        f"{signed(parts[RULES], 0)} and fees {signed(parts[FEES], 0)}. Each proposal is credited from its fill onward."
    )
    return View(f"What made or lost {lens.label}'s money", [chart], lens.say(" ".join(novice), expert))


def regression(lens: Lens) -> View:
    found, title = lens.findings.regression, f"Did {lens.label} earn more when a motif mattered more?"
    if found is None:
        return View(
            title, [], f"This needs {LEAST_REGRESSION_DAYS} days or more. The exact account works for any range."
        )
    slopes, fits = found.slopes, {name: own.regression for name, own in lens.audit.methods.items() if own.regression}
    caption = (
        f"{WINDOW}-day mean return in bp a day, from a motif's least to its most important. {METHODS[lens.method]}"
    )
    ranges = [f"95%: {signed(slope.low)} to {signed(slope.high)}" for slope in slopes.values()]
    bars = Bars(caption, [name.capitalize() for name in slopes], [s.value for s in slopes.values()], 1, ranges)
    rows = [
        [METHODS[name], *(signed(s.value) for s in fit.slopes.values()), _ratio(fit.fitted_r2), _ratio(fit.later_r2)]
        for name, fit in fits.items()
    ]
    table = Table("By method", [["", *(name.split()[-1] for name in slopes), "R²", "later R²"], *rows])
    holds, clear = (found.later_r2 or 0) > 0, [name for name, slope in slopes.items() if slope.sign]
    finding = "The link found in the early months failed in the later ones, so do not rely on these bars."
    if not clear:
        finding = "None of these bars is larger than chance could make it, so do not rely on them."
    elif holds:
        finding = "The link found in the early months also showed in the later ones. It may still be chance."
    return View(
        title,
        [bars, table],
        lens.say(
            f"This looks for a link between what the agent watched and what it earned. {finding}",
            f"R² is {_ratio(found.fitted_r2)} on {count(found.windows, 'overlapping window')} and "
            f"{_ratio(found.later_r2)} out of sample{', so the fit predicts nothing' * (not holds)}. The interval "
            f"excludes zero for {listed(clear) or 'no motif'}. The methods' slopes agree at τ = "
            f"{_ratio(lens.audit.slope_agreement)}.",
        ),
    )


def _earned(amount: float) -> str:
    return f"{'made' if amount >= 0 else 'lost'} {number(abs(amount), 0)}"
