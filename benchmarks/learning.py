"""Time to earn 60% of a tuned linear rule's net excess return, on unseen days of a market with a planted signal."""

import time
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context

import numpy as np
import pandas as pd
import torch
from stable_baselines3.common.callbacks import BaseCallback

from benchmarks.common import show
from benchmarks.training import peer_model
from glassdesk.engine.backtest import Choice, Strategy, following, run_backtest
from glassdesk.engine.baselines import equal_weight
from glassdesk.engine.market import Market
from glassdesk.engine.network import sparsemax
from glassdesk.engine.simulator import Accounts
from glassdesk.engine.training.job import Job
from glassdesk.engine.training.trainer import train
from glassdesk.records.agent import PLAIN_ALGORITHMS
from glassdesk.records.orders import Terms
from tests.finrl_reference import trading_env
from tests.markets import PLANTED, card_for, planted_market

TRAINING_DAYS, SEEDS, GOAL, HEAD_START = 2900, (31, 32, 33), 0.6, 20
BUDGETS = (12_500, 25_000, 50_000, 100_000, 200_000)


def _growth(strategy: Strategy, market: Market) -> float:
    value = run_backtest("", strategy, market, Terms()).value
    return np.log(value[-1] / value[0])


def _linear_rule(market: Market, slope: float, offset: float, pace: float, limit: float) -> Strategy:
    """Scores are linear in the signal up to ±`limit`, and the account moves part of the way there each day."""

    def choose(account: Accounts, last: Choice | None) -> Choice:
        scores = slope * (market.features.ticker[PLANTED][account.days[0]].astype(float) - offset)
        aim = sparsemax(2 * scores.clip(-limit, limit) / len(market.tickers))
        weights = aim if last is None else pace * aim + (1 - pace) * account.weights()[0]
        return Choice(1, weights, weights)

    return choose


def rule_excess(seed: int, limit: float) -> float:
    """On unseen days, for the rule that did best on the training days. A limit of 1 is what agents have."""
    market = planted_market(seed)
    seen, unseen = market.cut(slice(TRAINING_DAYS)), market.cut(slice(TRAINING_DAYS, None))
    rules = product((1, 2, 4, 16), (0, 0.5, 1), (0.5, 1), [limit])
    tuned = max(rules, key=lambda rule: _growth(_linear_rule(seen, *rule), seen))
    return _growth(_linear_rule(unseen, *tuned), unseen) - _growth(equal_weight, unseen)


def _peer_frame(market: Market) -> pd.DataFrame:
    """FinRL fills at the close that it has just seen, so its closes are a day ahead: it gets the same signal."""
    days, count = len(market.dates) - 1, len(market.tickers)
    columns = {name: values[:-1].ravel() for name, values in market.features.ticker.items()}
    keys = {"date": market.dates[:-1].astype(str).repeat(count), "tic": np.tile(market.tickers, days)}
    return pd.DataFrame(keys | columns | {"close": market.quotes.close[1:].ravel()})


class _Deadline(BaseCallback):
    def __init__(self, seconds: float) -> None:
        super().__init__()
        self._end = time.perf_counter() + seconds

    def _on_step(self) -> bool:
        return time.perf_counter() < self._end


def race(algorithm: str, seed: int, excess: float) -> tuple[float, float, float]:
    """Our seconds to the goal, and the share of the rule's excess earned by our defaults and by FinRL's best."""
    torch.set_num_threads(1)
    market = planted_market(seed)
    seen, unseen = market.cut(slice(TRAINING_DAYS)), market.cut(slice(TRAINING_DAYS, None))
    baseline = _growth(equal_weight, unseen)

    def ours(steps: int) -> tuple[float, float]:
        started = time.perf_counter()
        agent = train(Job(card_for(market, algorithm, TRAINING_DAYS, seed), steps), market)
        return time.perf_counter() - started, (_growth(following(agent, unseen), unseen) - baseline) / excess

    _, default_share = ours(BUDGETS[-1])  # This also loads the compiled code.
    seconds = next((seconds for seconds, share in map(ours, BUDGETS) if share >= GOAL), np.inf)
    if seconds == np.inf:
        return seconds, default_share, np.nan

    names, shares = list(market.features.ticker), []
    model = peer_model(algorithm, trading_env(_peer_frame(seen), names), seed)
    for _ in range(2):
        model.learn(10**9, _Deadline(HEAD_START * seconds / 2), reset_num_timesteps=False)
        env, done = trading_env(_peer_frame(unseen), names), False
        state, _ = env.reset()
        while not done:
            state, _, done, *_ = env.step(model.predict(np.float32(state), deterministic=True)[0])
        shares.append((np.log(env.asset_memory[-1] / env.asset_memory[0]) - baseline) / excess)
    return seconds, default_share, max(shares)


def run() -> None:
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        bounded, free = (np.array([*pool.map(rule_excess, SEEDS, [limit] * 3)]) for limit in (1, np.inf))
        show("The rule, with no limit on concentration, would earn", f"{np.median(free / bounded):.2f} times as much")
        races = {
            algorithm: [pool.submit(race, algorithm, *case) for case in zip(SEEDS, bounded, strict=True)]
            for algorithm in PLAIN_ALGORITHMS
        }
        for algorithm, futures in races.items():
            seconds, ours, theirs = np.median([future.result() for future in futures], axis=0)
            show(
                f"{algorithm.upper()}: to {GOAL:.0%} in {seconds:.1f} s, and {ours:.0%} with default steps",
                f"FinRL, given {HEAD_START} times as long: {theirs:.0%}",
            )


if __name__ == "__main__":
    run()
