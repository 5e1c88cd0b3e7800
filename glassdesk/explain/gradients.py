"""Captum's gradient methods, in the output's own unit.

Captum sees one input per player, which runs from 0 at a background day's values to 1 at today's. A player's bar is
then the sum of what the method would give each of its inputs.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import torch
from captum.attr import GradientShap, IntegratedGradients, Saliency

from glassdesk.engine.network import Array
from glassdesk.engine.state import State
from glassdesk.explain.games import Game
from glassdesk.explain.seeding import global_seed
from glassdesk.explain.shapley import Estimate
from glassdesk.records.arrays import Floats

TOLERANCE = 0.02
"""Integrated Gradients refines itself until what it leaves over is under this share of the bars' total size."""
PATH_STEPS = (4, 12, 36)
DRAWS = (4,)

Forward = Callable[[torch.Tensor, torch.Tensor], torch.Tensor]


def integrated_gradients(game: Game, rng: np.random.Generator) -> Estimate:
    def run(forward: Forward, ones: torch.Tensor, rows: torch.Tensor, steps: int) -> torch.Tensor:
        return IntegratedGradients(forward).attribute(ones, additional_forward_args=rows, n_steps=steps)

    return _refined(game, run, PATH_STEPS)


def gradient_shap(game: Game, rng: np.random.Generator) -> Estimate:
    def run(forward: Forward, ones: torch.Tensor, rows: torch.Tensor, draws: int) -> torch.Tensor:
        return GradientShap(forward).attribute(ones, 0 * ones[:1], draws, additional_forward_args=rows)

    with global_seed(rng):
        return _refined(game, run, DRAWS)


def saliency(game: Game, rng: np.random.Generator) -> Estimate:
    """Today's gradient, times how far each input is from its mean over the background."""
    average = State(*(part.mean(axis=0, keepdims=True) for part in _unmasked(game, game.background).parts))
    ones, first = torch.ones((1, len(game.players)), requires_grad=True), torch.zeros(1, dtype=torch.long)
    slopes = Saliency(_forward(replace(game, background=average))).attribute(
        ones, abs=False, additional_forward_args=first
    )
    return Estimate.of(_base_value(game), slopes.numpy(force=True), 1)


def _refined(game: Game, run: Callable[..., torch.Tensor], budgets: tuple[int, ...]) -> Estimate:
    torch.set_num_threads(1)
    forward, base_value = _forward(game), _base_value(game)
    rows = torch.as_tensor(np.resize(game.rows, max(len(game.rows), 8)))
    for budget in budgets:
        parts = rows.split(max(game.batch // budget, 1))
        draws = [run(forward, torch.ones((len(part), len(game.players))), part, budget) for part in parts]
        found = Estimate.of(base_value, torch.cat(draws).numpy(force=True), len(rows) * budget)
        if abs(game.outcome - base_value - found.values.sum()) <= TOLERANCE * abs(found.values).sum():
            break
    return found


def _base_value(game: Game) -> Floats:
    return game.worth(np.zeros((1, len(game.players)), bool))[0]


def _unmasked(game: Game, state: State) -> State:
    if game.blank is None:
        return state
    return replace(state, ticker=np.where(np.isnan(state.ticker), game.blank, state.ticker))


def _forward(game: Game) -> Forward:
    owners = [torch.tensor(owner) for owner in game.owners]
    start = _unmasked(game, game.background).parts
    change = [np.nan_to_num(now - then) for now, then in zip(_unmasked(game, game.today).parts, start, strict=True)]
    paths = [(torch.tensor(first), torch.tensor(step)) for first, step in zip(start, change, strict=True)]

    def forward(progress: torch.Tensor, rows: torch.Tensor) -> torch.Tensor:
        parts = zip(owners, paths, strict=True)
        tensors: list[Array] = [first[rows] + progress[:, owner] * step[rows] for owner, (first, step) in parts]
        return game.output(State(*tensors))

    return forward
