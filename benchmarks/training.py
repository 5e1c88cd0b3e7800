"""Steps a second on the Dow 30, beside FinRL's environment with Stable-Baselines3. Each side has one thread."""

import contextlib
import io
import time
from collections.abc import Callable
from datetime import date

import numpy as np
import stable_baselines3
import torch
from stable_baselines3.common.logger import Logger

from benchmarks.common import PAPER_TRAINING_END, add_dow, empty_home, measure, show
from glassdesk.desk.data import find_dataset, load_prices
from glassdesk.desk.training import Course, prepare
from glassdesk.engine.agent import Agent
from glassdesk.engine.market import tradable
from glassdesk.engine.rollout import View
from glassdesk.engine.training import thesis
from glassdesk.engine.training.learner import Learner
from glassdesk.engine.training.practice import Practice
from glassdesk.engine.training.trainer import train
from glassdesk.records.agent import PLAIN_ALGORITHMS
from tests.finrl_reference import finrl_defaults, processed, trading_env
from tests.markets import sliced

SINCE = date(2009, 1, 1)
PAPER_PPO = {"n_steps": 2048, "batch_size": 256, "n_epochs": 10, "ent_coef": 0.01}


def peer_model(algorithm: str, env: object, seed: int = 0, **options: object) -> stable_baselines3.PPO:
    kind = getattr(stable_baselines3, algorithm.upper())
    model = kind("MlpPolicy", env, seed=seed, device="cpu", **(options or finrl_defaults(algorithm)))
    model.set_logger(Logger(None, []))
    return model


def _rate(steps: int, work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return steps / (time.perf_counter() - started)


def _compare(what: str, ours: float, theirs: float) -> None:
    show(what, f"{ours:9,.0f} against {theirs:5,.0f} a second: {ours / theirs:,.0f} times")


def run() -> None:
    torch.set_num_threads(1)
    with empty_home() as workspace:
        add_dow(workspace)
        dataset = find_dataset(workspace, "dow")
        prices = load_prices(workspace, dataset)
        paper, paper_market = prepare(
            workspace, Course("dow", until=PAPER_TRAINING_END, since=SINCE, preset="thesis"), dataset, prices
        )
        usual, market = prepare(workspace, Course("dow", until=PAPER_TRAINING_END, since=SINCE), dataset, prices)
        prices = tradable(prices, np.datetime64(PAPER_TRAINING_END))
        with contextlib.redirect_stdout(io.StringIO()):
            frame = processed(sliced(prices, slice(np.searchsorted(prices.dates, np.datetime64(SINCE)), None)))
        peer, count = trading_env(frame), frame["tic"].nunique()
        print(f"FinRL keeps {count} of the {len(market.tickers)} tickers.")

        view, days, rng = View(paper_market, paper.card), paper.periods(paper_market)[0], np.random.default_rng(0)
        agent = Agent(paper.card, thesis.min_max_scaling(view, days))
        env, small = (thesis.SharesEnv(Practice(view, days, 10, rng), agent, 100, size) for size in (256, 64))
        actions = rng.uniform(-1, 1, (1000, 256, len(market.tickers))).astype(np.float32)
        env.reset(), peer.reset(), env.step(actions[0])
        ours = _rate(256_000, lambda: [env.step(each) and None for each in actions])
        _compare(
            "Simulator, with observations and rewards",
            ours,
            _rate(1000, lambda: [peer.step(each[0, :count]) for each in actions]),
        )

        learner = Learner(paper.of("ppo", "").card, thesis.RECIPES["ppo"], small, 0, 40_960, "cpu")
        model = peer_model(
            "ppo", trading_env(frame, [name for name in paper.card.ticker_features if name != "close"]), **PAPER_PPO
        )
        _compare(
            "PPO, the paper's network and updates",
            _rate(40_960, lambda: learner.learn(lambda _: True)),
            _rate(4096, lambda: model.learn(4096)),
        )

        train(usual.of("a2c", ""), market)  # Loads the compiled code.
        for algorithm in PLAIN_ALGORITHMS:
            ours = _rate(usual.steps, lambda algorithm=algorithm: train(usual.of(algorithm, ""), market))
            model, steps = peer_model(algorithm, peer), 2048 if algorithm in ("a2c", "ppo") else 1000
            _compare(
                f"{algorithm.upper()}, default settings, controller included",
                ours,
                _rate(steps, lambda m=model, s=steps: m.learn(s)),
            )
        seconds, _ = measure("train", "--data", "dow", "--agents", ",".join(PLAIN_ALGORITHMS), "--steps", 600_000)
        show("Four default agents, 600,000 steps each, with controllers", f"{seconds:.0f} s")


if __name__ == "__main__":
    run()
