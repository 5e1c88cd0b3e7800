"""Layer 2, and the methods that are too slow for every day: seeded samples of days and tickers."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from glassdesk.engine.agent import Agent
from glassdesk.engine.state import State
from glassdesk.explain import masking
from glassdesk.explain.attribution import Scene, recorded_state, seed_of
from glassdesk.explain.audit.daily import players_of
from glassdesk.explain.flat_inputs import input_game
from glassdesk.explain.methods import solve
from glassdesk.records.arrays import Floats, Ints
from glassdesk.records.audit import MASKINGS
from glassdesk.records.explanation import Question
from glassdesk.records.session import Session

SAMPLED_DAYS, SAMPLED_TICKERS = 32, 2
NOISE = 0.01
"""For RIS, in deviations of each feature over the training days."""


@dataclass(frozen=True)
class Trial:
    """One method on one day. `Findings` describes the fields."""

    explained: Floats
    """(Q + 1, N + 1) bars and base values."""
    outputs: Floats
    inputs: Floats | None
    changes: Floats
    ris: float


def sample_days(agent: Agent, session: Session, days: range) -> Ints:
    """One from each of some equal stretches, among the days when it had a say."""
    rng = np.random.default_rng(zlib.crc32(agent.card.name.encode()))
    usable = np.array([day for day in days if recorded_state(agent, session, day).available.any()], int)
    stretches = np.array_split(usable, min(SAMPLED_DAYS, len(usable)) or 1)
    return np.array([rng.choice(stretch) for stretch in stretches if len(stretch)], int)


def try_methods(
    agent: Agent, session: Session, days: Ints, methods: Sequence[str], tick: Callable[[], None]
) -> dict[str, list[Trial]]:
    trials: dict[str, list[Trial]] = {method: [] for method in methods}
    for turn, day in enumerate(days.tolist()):
        case = _Case(agent, session, day, turn)
        for method in methods:
            trials[method].append(case.trial(method))
            tick()
    return trials


def relative_change(first: Floats, second: Floats) -> float:
    """As XRL-Bench defines it."""
    return float(
        np.linalg.norm(np.nan_to_num((first - second) / np.maximum(np.maximum(abs(first), abs(second)), 1e-3)))
    )


class _Case:
    """A day, and the tickers whose turn it is. Every method meets the same ones, with the same noise."""

    def __init__(self, agent: Agent, session: Session, day: int, turn: int) -> None:
        self._scene = scene = Scene.of(agent, session, day)
        self._seed, self._width = seed_of(session, Question(agent.card.name, day)), len(session.card.tickers) + 1
        available = np.flatnonzero(scene.today.available[0])
        queue = np.random.default_rng(zlib.crc32(agent.card.name.encode())).permutation(available)
        self._chosen = np.roll(queue, -SAMPLED_TICKERS * turn)[:SAMPLED_TICKERS]
        self._outputs = np.append(self._chosen - len(scene.columns) - 1, -1)
        self._game = scene.portfolio().only(self._outputs)
        self._change = masking.changes(self._game)
        self._nudged = _nudged(agent, scene.today, np.random.default_rng(self._seed))

    def trial(self, method: str) -> Trial:
        found, scene = solve(method, self._game, self._seed), self._scene
        columns = np.append(scene.columns[self._chosen], -1)
        explained, outputs = np.full((len(found.values) + 1, self._width), np.nan), np.full(self._width, np.nan)
        explained[:, columns], outputs[columns] = np.vstack([found.values, found.base_value]), self._game.outcome
        rng = np.random.default_rng(self._seed)
        changes = np.zeros((len(MASKINGS), len(masking.mask_counts(len(found.values)))))
        for output in range(len(self._chosen)):
            changes += self._change(masking.masks(found.values[:, output], rng))[..., output]
        return Trial(explained, outputs, self._by_input(method), changes, self._ris(method, found.values[:, 0]))

    def _ris(self, method: str, values: Floats) -> float:
        today, nudged = self._scene.today, self._nudged
        moved = solve(method, replace(self._game, today=nudged).only(0), self._seed).values
        before, after = (np.append(state.ticker, state.market) for state in (today, nudged))
        return relative_change(values, moved) / relative_change(before, after)

    def _by_input(self, method: str) -> Floats | None:
        agent, scene = self._scene.agent, self._scene
        if not agent.card.flat:
            return None
        game = input_game(agent, scene.today, agent.background)
        sizes = np.abs(solve(method, game.only(self._chosen), self._seed).values).mean(axis=1)
        inputs = np.full((len(players_of(agent)), self._width - 1), np.nan)
        inputs[:, scene.columns] = np.vstack([sizes[game.owners[0].T], sizes[game.owners[2]]])
        return inputs


def _nudged(agent: Agent, today: State, rng: np.random.Generator) -> State:
    own, market = np.split(NOISE * agent.scaler.deviation, [today.ticker.shape[-1]])
    return replace(
        today,
        ticker=today.ticker + own * rng.standard_normal(today.ticker.shape, np.float32),
        market=today.market + market * rng.standard_normal(today.market.shape, np.float32),
    )
