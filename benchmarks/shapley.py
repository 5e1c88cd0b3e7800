"""Shapley values beside shap's explainers, at equal error and on the same background rows."""

import time
from collections.abc import Callable

import numpy as np
import shap

from benchmarks.common import PAPER_TRAINING_END, add_dow, empty_home, show
from glassdesk.desk.agents import load_agent
from glassdesk.desk.backtests import backtest
from glassdesk.desk.training import Course, train
from glassdesk.explain.attribution import game_of
from glassdesk.explain.flat_inputs import input_game
from glassdesk.explain.games import Game
from glassdesk.explain.methods import ORDERS, sampled_orders, solve
from glassdesk.records.explanation import Question
from tests.games import correlated, flat_agent, table_game

Explain = Callable[[int], np.ndarray]
"""From a budget to the values."""


def _timed(explain: Explain, budget: int, reference: np.ndarray, repeats: int) -> tuple[float, float]:
    """The median seconds, and the root mean square of the error as a share of the values' size."""
    seconds, squares = [], []
    for _ in range(repeats):
        started = time.perf_counter()
        values = explain(budget)
        seconds.append(time.perf_counter() - started)
        squares.append(np.square(values - reference).sum() / np.square(reference).sum())
    return float(np.median(seconds)), float(np.sqrt(np.mean(squares)))


def _race(game: Game, model: Callable, today: np.ndarray, background: np.ndarray, repeats: int) -> list[float]:
    """Ours runs at its default. Each peer's budget grows until it is as accurate, and its time is interpolated."""
    rng, players = np.random.default_rng(0), len(game.players)
    reference = np.mean([sampled_orders(game, rng, 10 * ORDERS).values for _ in range(30)], axis=0)
    ours, goal = _timed(lambda orders: sampled_orders(game, rng, orders).values, ORDERS, reference, 15)
    kernel = shap.KernelExplainer(model, background)
    permutation = shap.PermutationExplainer(model, shap.maskers.Independent(background, max_samples=len(background)))
    peers: tuple[tuple[Explain, int], ...] = (
        (lambda budget: kernel.shap_values(today, nsamples=budget, l1_reg=False, silent=True), 3 * players),
        (lambda budget: permutation(today[None], max_evals=budget, silent=True).values[0], 2 * players + 1),
    )
    figures = [ours, goal]
    for explain, budget in peers:
        explain(budget)  # The first call compiles.
        runs = [_timed(explain, budget, reference, repeats)]
        while runs[-1][1] > goal:
            runs.append(_timed(explain, budget * 2 ** len(runs), reference, repeats))
        seconds, errors = np.log(runs[:-3:-1]).T
        figures.append(float(np.exp(np.interp(np.log(goal), errors, seconds))))
    return figures


def _report(what: str, races: list[list[float]]) -> None:
    ours, error, kernel, permutation = np.mean(races, axis=0)
    show(f"{what}, at an error of {error:.1%}", f"{1000 * ours:.1f} ms")
    for peer, seconds in (("KernelExplainer", kernel), ("PermutationExplainer", permutation)):
        show(f"  {peer}", f"{1000 * seconds:,.0f} ms, {seconds / ours:.1f} times as long")


def flat_network() -> None:
    import torch

    torch.set_num_threads(1)
    agent, today, background = flat_agent(np.random.default_rng(0), 30, (64, 64), indicators=6)
    game, network = input_game(agent, today, background), agent.proposer.networks[0]

    def model(inputs: np.ndarray) -> np.ndarray:
        return 100 * network(inputs.astype(np.float32, copy=False)).clip(-1, 1)

    _report(
        "241 inputs, 30 outputs, 64×64", [_race(game, model, game.readings(today)[0], game.readings(background), 2)]
    )


def default_agent() -> None:
    """shap masks columns, so it is given one per player that says which row the player's inputs come from."""
    with empty_home() as workspace:
        add_dow(workspace)
        [card] = train(workspace, Course("dow", ["ppo"], PAPER_TRAINING_END))
        session, agent = backtest(workspace, "dow", ["ppo"]), load_agent(workspace, card)
    for subject, tickers in (("A default agent's ticker", session.card.tickers[::8]), ("Its preference", [None] * 4)):
        races = []
        for turn, ticker in enumerate(tickers):
            game = game_of(agent, session, Question(card.name, 20 + 50 * turn, ticker))

            def model(sources: np.ndarray, game: Game = game) -> np.ndarray:
                return game.payoff(sources.max(axis=1).clip(min=0).astype(int), sources < 0)

            rows = np.tile(game.rows[:, None], len(game.players)).astype(float)
            races.append(_race(game, model, -np.ones(len(game.players)), rows, 7))
        _report(subject, races)


def conditional() -> None:
    rng = np.random.default_rng(0)
    rows, layers = correlated(rng, 17, 1000), [rng.normal(0, 0.2, shape) for shape in ((17, 64), (64, 64), 64)]

    def model(inputs: np.ndarray) -> np.ndarray:
        return np.maximum(np.maximum(inputs @ layers[0], 0) @ layers[1], 0) @ layers[2]

    for method in ("conditional", "conditional-aicc", "conditional-gaussian"):
        seconds = []
        for today in correlated(rng, 17, 9):
            started = time.perf_counter()
            solve(method, table_game(model, today, rows), 0)
            seconds.append(time.perf_counter() - started)
        show(f"{method}, 17 features, 1,000 training rows", f"{np.median(seconds):.2f} s")


if __name__ == "__main__":
    flat_network()
    conditional()
    default_agent()
