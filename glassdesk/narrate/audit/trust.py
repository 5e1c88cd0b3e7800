"""Layer 2: whether the bars can be trusted."""

import numpy as np

from glassdesk.formats import count, figure, known, number, percent
from glassdesk.narrate.audit.lens import Lens
from glassdesk.records.arrays import Floats, Mask
from glassdesk.records.audit import Findings, areas
from glassdesk.records.explanation import METHODS
from glassdesk.records.views import Plot, Series, Table, View

_CURVES = ("largest first (AIM)", "at random", "smallest first (AUM)")
_HEADER = ["AIM", "random", "AUM", "AIM*", "random*", "AUM*", "RIS"]
_KEY = "Areas on the policy, and * on the logistic surrogate. RIS is the median"
_NOTHING = "Masking the inputs does not move its proposals at all, so there are no bars to test."


def is_faithful(scores: dict[str, float | None]) -> bool:
    aim, random, aum = scores.values()
    return aim is not None and random is not None and aum is not None and aim < random < aum


def on_policy(lens: Lens) -> View:
    curves, title = lens.findings.policy_curves(), f"Do {lens.label}'s bars hold up?"
    if _is_unmoved(lens):
        return View(title, [], _NOTHING)
    scores, sampled = areas(curves), count(len(lens.audit.sample), "sampled day")
    caption = f"How much of the proposal survives masking. {METHODS[lens.method]}, {sampled}"
    verdict = (
        "So the bars rank the inputs well." if is_faithful(scores) else "Here it is not so, and the bars are in doubt."
    )
    return View(
        title,
        [_plot(caption, curves)],
        lens.say(
            "We hid inputs from the agent, one more at a time. If the bars are right, hiding the biggest first "
            f"changes its plan fastest, and hiding the smallest first changes it slowest. {verdict}",
            f"{_areas(scores)} Masked players take their background values, and the score is 1 less the change over "
            "the change with all masked. It falls below 0 where bars of opposite sign had cancelled.",
        ),
    )


def on_surrogate(lens: Lens) -> View:
    curves, title = lens.findings.surrogate_curves(), f"The same test on a simple copy of {lens.label}"
    if _is_unmoved(lens):
        return View(title, [], _NOTHING)
    if np.isnan(curves).any():
        return View(title, [], "Its labels are all the same, or no sampled day follows training, so there is no copy.")
    scores, accuracy = areas(curves), percent(curves[0, 0], 0)
    return View(
        title,
        [_plot(f"The logistic surrogate's accuracy. {lens.basis(lens.findings.days)}", curves)],
        lens.say(
            f"A simple formula guesses buy, hold or sell for the agent, and is right {accuracy} of the time. "
            f"Hiding the biggest bars {'hurts it most' if is_faithful(scores) else 'does not clearly hurt it most'}.",
            f"{_areas(scores)} This is Portelli's test. The surrogate is right on {accuracy} of the labels unmasked, "
            "so it says less than masking the policy does.",
        ),
    )


def by_method(lens: Lens) -> View:
    methods, every = lens.audit.methods, slice(None)
    rows = [
        [METHODS[name], *_scores(found, every, every), known(found.leftover, lambda share: percent(share, 0))]
        for name, found in methods.items()
    ]
    passed = sum(is_faithful(areas(found.policy_curves())) for found in methods.values())
    steadiest = METHODS[min(methods, key=lambda name: np.median(methods[name].ris))]
    table = Table(f"{_KEY}, on {len(lens.audit.sample)} sampled days", [["", *_HEADER, "left"], *rows])
    reading = lens.say(
        f"{passed} of the {len(methods)} methods pass the hiding test on the agent itself; the starred columns are "
        "for a simple copy. RIS shows how much the bars jump when the inputs barely move, and lower is better. "
        f"{steadiest} is the steadiest. “left” is what the bars leave unexplained.",
        f"AIM < random < AUM holds on the policy for {passed} of {len(methods)} methods. {steadiest} has the lowest "
        "RIS. “left” is the residual as a share of the bars' total size.",
    )
    return View(f"Trust in {lens.label}'s bars, by method", [table], _NOTHING if _is_unmoved(lens) else reading)


def by_regime(lens: Lens) -> View:
    found, explained = lens.findings, dict(lens.regimes(lens.findings.days))
    regimes = dict(lens.regimes(lens.audit.sample))
    rows = [[f"{name} ({days.sum()})", *_scores(found, days, explained[name])] for name, days in regimes.items()]
    passed = sum(is_faithful(areas(found.policy_curves(days))) for days in regimes.values())
    table = Table(f"{_KEY}. {METHODS[lens.method]}", [["market (sampled days)", *_HEADER], *rows])
    reading = lens.say(
        f"The bars pass the hiding test in {passed} of the {count(len(regimes), 'market mood')} seen here.",
        f"AIM < random < AUM holds on the policy in {passed} of {len(regimes)} market regimes.",
    )
    reading = _NOTHING if _is_unmoved(lens) else f"{reading} Few days make a rough figure."
    return View(f"Trust in {lens.label}'s bars, by market regime", [table], reading)


def _is_unmoved(lens: Lens) -> bool:
    return bool(np.isnan(lens.findings.policy_curves()).any())


def _scores(found: Findings, sampled: Mask | slice, days: Mask | slice) -> list[str]:
    both = [*areas(found.policy_curves(sampled)).values(), *areas(found.surrogate_curves(days)).values()]
    return [*(known(area, lambda value: number(value, 2)) for area in both), figure(np.median(found.ris[sampled]))]


def _plot(caption: str, curves: Floats) -> Plot:
    shares = np.linspace(0, 100, curves.shape[1])
    series = [Series(name, shares, curve) for name, curve in zip(_CURVES, curves, strict=True)]
    return Plot(caption, series, "percent of the inputs masked")


def _areas(scores: dict[str, float | None]) -> str:
    aim, random, aum = (number(area or 0, 2) for area in scores.values())
    order = "as faithful bars should give" if is_faithful(scores) else "which is not the order of faithful bars"
    return f"The areas are AIM {aim}, random {random} and AUM {aum}, {order}."
