"""A decision's bars and words when they are not yet stored."""

import time
from datetime import date

import numpy as np

from benchmarks.common import PAPER_TRAINING_END, add_dow, empty_home, measure, show
from glassdesk.desk.backtests import backtest
from glassdesk.desk.explaining import Explainer
from glassdesk.desk.training import Course, train
from glassdesk.records.explanation import SHAPLEY, Question
from tests.markets import random_prices, store_prices


def run() -> None:
    with empty_home() as workspace:
        add_dow(workspace)
        train(workspace, Course("dow", ["ppo"], PAPER_TRAINING_END))
        session = backtest(workspace, "dow", ["ppo"])
        explainer = Explainer(workspace, session)
        for subject, ticker in (("a ticker", session.card.tickers[0]), ("the preference", None)):
            median, slow = 1000 * np.percentile(_timed(explainer, 200, ticker), [50, 95])
            show(f"Bars and words for {subject}, Dow 30, 95th percentile", f"{slow:.1f} ms (median {median:.1f})")
        seconds, _ = measure("explain", "dow-1", "--agent", "ppo", "--date", session.date_of(9), "--preference")
        show("The whole explain command", f"{seconds:.2f} s")
        for method in ("conditional", "conditional-aicc", "conditional-gaussian"):
            show(f"The preference by {method}, median", f"{np.median(_timed(explainer, 20, None, method)):.3f} s")
        store_prices(workspace, "wide", random_prices(600, 500, seed=3))
        wide = Explainer(workspace, backtest(workspace, "wide", ["dow-ppo"], first=date(2012, 1, 3)))
        show("A ticker's bars among 500, median", f"{np.median(_timed(wide, 20, 'T001')):.3f} s")


def _timed(explainer: Explainer, days: int, ticker: str | None, method: str = SHAPLEY) -> list[float]:
    seconds = []
    for day in range(days):
        started = time.perf_counter()
        explainer.explain(Question("dow-ppo", day, ticker, method=method))
        seconds.append(time.perf_counter() - started)
    return seconds


if __name__ == "__main__":
    run()
