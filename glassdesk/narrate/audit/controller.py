"""The controller's track record."""

import numpy as np

from glassdesk.formats import count, number, percent, signed
from glassdesk.narrate.audit.lens import Lens
from glassdesk.records.audit import Interval, TrackRecord
from glassdesk.records.session import EQUAL_WEIGHT
from glassdesk.records.views import Plot, Series, View


def verdict(record: TrackRecord) -> str:
    if record.correlation is None:
        return "There are too few calls, or too little variety in them, to tell whether its expected gains come true."
    return {
        1: "When it expected more from a switch, more did tend to follow.",
        0: "There is no evidence that its expected gains come true.",
        -1: "Its expected gains pointed the wrong way: when it expected more, less tended to follow.",
    }[record.correlation.sign]


def gains(lens: Lens) -> View:
    record, title = lens.audit.track_record, f"Did {lens.label}'s expected gains come true?"
    predicted, realised = record.predicted, record.realised
    if record.correlation is None:
        return View(title, [], verdict(record))
    ends = np.array([predicted.min(), predicted.max()])
    series = [
        Series("", predicted, realised, joined=False),
        Series("if they came true", ends, ends),
        Series.trend(predicted, realised, 5),
    ]
    chart = Plot(
        f"Realised gain from switching, in bp, on {count(len(predicted), 'day')}", series, "predicted gain, bp"
    )
    switches = ""
    if record.switches:
        switches = (
            f" Its {record.switch_count} switches promised {signed(record.promised or 0)} bp each and realised "
            f"{_interval(record.switches, 1)}."
        )
    return View(
        title,
        [chart],
        lens.say(
            f"{verdict(record)} For each day we played out both staying and switching. If it could tell which was "
            "better, the dots would rise to the right.",
            f"{verdict(record)} The rank correlation is {_interval(record.correlation, 2)}.{switches}",
        ),
    )


def all_actor(lens: Lens) -> View:
    session, always = lens.session, lens.audit.track_record.all_actor
    title = f"{lens.label} beside a twin that always switches"
    if always is None or session.card.agent(lens.agent).all_actor:
        return View(title, [], "This agent always trades as it proposes, so it is its own all-actor twin.")
    days = range(lens.audit.days.stop)[-len(always) :]
    values = {EQUAL_WEIGHT: session.tracks[EQUAL_WEIGHT].value[days], "always switching": always}
    values[lens.label] = session.tracks[lens.agent].value[days]
    series = [Series(name, np.array(days), 100 * (value / value[0] - 1)) for name, value in values.items()]
    twin, real = (line.y[-1] / 100 for line in series[1:])
    moral = f"So waiting {'paid' if real > twin else 'did not pay'} here, which may be luck."
    if percent(real) == percent(twin):
        moral = "So waiting made next to no difference here."
    gap = f"{number(100 * abs(real - twin))} points {'ahead of' if real >= twin else 'behind'}"
    return View(
        title,
        [Plot("Return in percent, after fees", series, x_ends=session.ends(days))],
        lens.say(
            f"The twin has the same plans, but trades on every one of them. It returned {percent(twin)}, and the real "
            f"agent {percent(real)}. {moral}",
            f"With its controller it returned {percent(real)}, {gap} the all-actor agent's {percent(twin)}. Both pay "
            "the same fees and obey the same stop. This is one path, not a test.",
        ),
    )


def _interval(found: Interval, digits: int) -> str:
    return f"{signed(found.value, digits)} (95% interval {signed(found.low, digits)} to {signed(found.high, digits)})"
