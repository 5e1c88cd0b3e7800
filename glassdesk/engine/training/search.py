"""Suggesting settings to try, with Optuna."""

from collections import deque
from typing import Any

import optuna
from optuna.distributions import CategoricalDistribution, FloatDistribution

from glassdesk.engine.training.recipes import RECIPES

_SPACE = {
    "learning_rate": FloatDistribution(5e-4, 2e-2, log=True),
    "gamma": FloatDistribution(0.5, 0.99),
    "noise": FloatDistribution(0.1, 0.8),
    "hidden": CategoricalDistribution([8, 16, 32, 64]),
}


class Search:
    """The first suggestion is the algorithm's default."""

    def __init__(self, algorithm: str, guided: bool, seed: int) -> None:
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        samplers = optuna.samplers
        sampler = samplers.TPESampler(n_startup_trials=4, seed=seed) if guided else samplers.RandomSampler(seed)
        self._study = optuna.create_study(direction="maximize", sampler=sampler)
        self._study.enqueue_trial({name: RECIPES[algorithm][name] for name in _SPACE})
        self._open: deque[optuna.Trial] = deque()

    def ask(self, count: int) -> list[dict[str, Any]]:
        trials = [self._study.ask(_SPACE) for _ in range(count)]
        self._open += trials
        return [trial.params for trial in trials]

    def tell(self, score: float) -> bool:
        """Score the oldest open suggestion, and say whether it is the best so far."""
        return self._study.tell(self._open.popleft(), score).number == self._study.best_trial.number
