"""Overnight jumps that may be splits which nobody applied."""

import shlex
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from glassdesk.engine.prices.history import History
from glassdesk.engine.prices.notes import Notes
from glassdesk.engine.prices.options import EVERY_JUMP, Answer, Options, QuestionError
from glassdesk.formats import count, price, signed
from glassdesk.records.arrays import Mask

_USUAL_RATIOS = np.array([1.25, 4 / 3, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30, 40, 50, 100, 1000])


@dataclass(frozen=True)
class Jump:
    history: History
    day: int
    ratio: float
    """New shares per old share, if it is a split."""

    @property
    def key(self) -> str:
        return f"{self.history.ticker}:{self.history.dates[self.day]}"

    @property
    def terms(self) -> str:
        new, old = (3, 2) if self.ratio == 1.5 else (max(self.ratio, 1), max(1 / self.ratio, 1))
        return f"{new:g}-for-{old:g} split"


def split_ratio(fall: float) -> float:
    """The split that comes nearest to dividing a price by `fall`."""
    if fall < 1:
        return 1 / split_ratio(1 / fall)
    usual = _USUAL_RATIOS[np.abs(np.log(_USUAL_RATIOS / fall)).argmin()]
    return float(usual if fall < 8 or abs(np.log(usual / fall)) < 0.08 else round(fall))


def find_jumps(history: History, among: Mask | None = None) -> Iterator[Jump]:
    """`among` marks the steps from one day to the next that are in doubt, where not all are."""
    falls = history["adj_close"][:-1] / history["adj_close"][1:]
    large = (falls > 1.4) | (falls < 0.55)
    for step in np.flatnonzero(large if among is None else large & among):
        jump = Jump(history, int(step) + 1, split_ratio(falls[step]))
        if _looks_like_split(jump, falls[step]):
            yield jump


def _looks_like_split(jump: Jump, fall: float) -> bool:
    """The smaller the ratio, the more real moves come near it, and the more exactly it must be met.

    A crash draws a crowd, while a split only multiplies the volume by its ratio.
    """
    history, day = jump.history, jump.day
    miss = abs(np.log(fall / jump.ratio))
    miss_at_open = abs(np.log(history["close"][day - 1] / history["open"][day] / jump.ratio))
    usual_volume = np.median(history["volume"][max(day - 20, 0) : day]) * max(jump.ratio, 1)
    calm, crowded = history["volume"][day] < 2 * usual_volume, history["volume"][day] > 3 * usual_volume
    size = max(jump.ratio, 1 / jump.ratio)
    if size >= 3:
        return bool(size >= 4 or miss < 0.1 or miss_at_open < 0.03)
    if size == 2:
        return bool(miss < (0.08 if calm else 0.015 if crowded else 0.03) or miss_at_open < 0.015)
    return bool(size in (1.5, 2.5) and not crowded and (miss < 0.01 or (calm and miss_at_open < 0.015 and miss < 0.05)))


def settle_jumps(jumps: Iterable[Jump], options: Options, notes: Notes) -> None:
    """Apply the jumps that the user calls splits, keep those they call real, and ask about the others."""
    unsettled = []
    for jump in list(jumps):
        is_split = _verdict(jump, options)
        if is_split is None:
            unsettled.append(jump)
        elif is_split:
            _apply(jump)
            notes.add(f"taken as a {jump.terms}, and earlier prices restated", jump.history.at(jump.day))
        else:
            notes.add("the jump is kept as a real move", jump.history.at(jump.day))
    if unsettled:
        raise _question(unsettled, options)


def _verdict(jump: Jump, options: Options) -> bool | None:
    for key in (jump.key, EVERY_JUMP.upper()):
        for is_split, named in ((True, options.splits), (False, options.real_moves)):
            if key in map(str.upper, named):
                return is_split
    return None


def _apply(jump: Jump) -> None:
    history = jump.history
    days = np.arange(len(history.dates))
    factor = np.where(days < jump.day, 1 / jump.ratio, 1)
    if np.log(history["close"][jump.day - 1] / history["close"][jump.day]) / np.log(jump.ratio) > 0.5:
        history.scale_shares(factor)
        history.scale(factor, "dividend")
    history.scale(factor, "adj_close")
    history.columns["split"] = np.where(days == jump.day, jump.ratio, history["split"])


def _question(jumps: list[Jump], options: Options) -> QuestionError:
    jump = jumps[0]
    before, after = jump.history["adj_close"][jump.day - 1 : jump.day + 1]
    question = (
        f"{jump.history.at(jump.day)} goes from {price(before)} to {price(after)} "
        f"({signed(100 * (after / before - 1), 0)}%), like a {jump.terms} that was not applied."
    )
    choices = [(jump.key, "it is a split: restate earlier prices", "it is a real move: keep it")]
    if len(jumps) > 1:
        question += f" There {'is' if len(jumps) == 2 else 'are'} {count(len(jumps) - 1, 'more such jump')}."
        choices.append((EVERY_JUMP, "all of them are splits", "all of them are real moves"))
    answers = []
    for key, as_split, as_move in choices:
        answers += [
            Answer(as_split, f"--split {shlex.quote(key)}", replace(options, splits=(*options.splits, key))),
            Answer(
                as_move,
                f"--real-move {shlex.quote(key)}",
                replace(options, real_moves=(*options.real_moves, key)),
            ),
        ]
    return QuestionError(f"{question} If a price is simply wrong, correct the file. Otherwise, which is it?", *answers)
