"""The ways to share an output out among a game's players. To add one, name it here and in `records/explanation.py`."""

from importlib import import_module

import numpy as np

from glassdesk.explain import shapley
from glassdesk.explain.games import Game
from glassdesk.explain.shapley import Estimate

ORDERS = 64
"""Pairs of orders to sample. With the usual 64 background days, each day gets one."""

# By module and function, because shap and Captum take seconds to import.
_METHODS: dict[str, tuple[str, str, dict[str, bool]]] = {
    "shapley": ("methods", "sampled_orders", {}),
    "inputs": ("methods", "sampled_orders", {}),
    "kernel-shap": ("kernel", "kernel_shap", {}),
    "integrated-gradients": ("gradients", "integrated_gradients", {}),
    "gradient-shap": ("gradients", "gradient_shap", {}),
    "saliency": ("gradients", "saliency", {}),
    "conditional": ("conditional", "empirical", {}),
    "conditional-aicc": ("conditional", "empirical", {"by_aicc": True}),
    "conditional-gaussian": ("conditional", "gaussian", {}),
}


def solve(method: str, game: Game, seed: int) -> Estimate:
    """Gradient methods take one output at a time. The others take them all at once."""
    module, function, options = _METHODS[method]
    solver = getattr(import_module(f"{__package__}.{module}"), function)
    if module != "gradients" or not np.ndim(game.outcome):
        return solver(game, np.random.default_rng(seed), **options)
    each = [solver(game.only(column), np.random.default_rng(seed)) for column in range(len(game.outcome))]
    base_value, values, errors, samples = zip(*(vars(found).values() for found in each), strict=True)
    return Estimate(np.array(base_value), np.column_stack(values), np.column_stack(errors), max(samples))


def sampled_orders(game: Game, rng: np.random.Generator, orders: int = ORDERS) -> Estimate:
    walk = game.shortcut(game) if game.shortcut else shapley.by_prefixes(game.payoff, game.outcome)
    return shapley.estimate(walk, len(game.players), np.resize(game.rows, orders), rng)
