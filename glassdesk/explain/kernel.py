"""Kernel SHAP, from the shap package."""

from dataclasses import replace

import numpy as np
import shap

from glassdesk.explain.games import Game
from glassdesk.explain.seeding import global_seed
from glassdesk.explain.shapley import Estimate

RUNS = 4
"""Each takes a part of the background and its own coalitions, so that their spread gives an error."""


def kernel_shap(game: Game, rng: np.random.Generator) -> Estimate:
    players = len(game.players)
    coalitions, draws, bases = 64 + 4 * players, [], []
    for run in range(RUNS):
        part = replace(game, background=game.background.rows(game.rows[run % len(game.rows) :: RUNS]))
        explainer = shap.KernelExplainer(lambda present, part=part: part.worth(present > 0), np.zeros((1, players)))
        with global_seed(rng):
            # By default shap would keep only ten players.
            draws.append(explainer.shap_values(np.ones(players), nsamples=coalitions, l1_reg=False, silent=True))
        bases.append(explainer.expected_value)
    return Estimate.of(np.mean(bases, axis=0), np.array(draws), RUNS * coalitions)
