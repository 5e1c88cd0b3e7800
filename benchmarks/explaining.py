"""A decision's bars and words when they are not yet stored."""

import time

import numpy as np

from benchmarks.common import PAPER_TRAINING_END, add_dow, empty_home, measure, show
from glassdesk.desk.backtests import backtest
from glassdesk.desk.explaining import Explainer
from glassdesk.desk.training import Course, train
from glassdesk.records.explanation import Question


def run() -> None:
    with empty_home() as workspace:
        add_dow(workspace)
        train(workspace, Course("dow", ["ppo"], PAPER_TRAINING_END))
        session = backtest(workspace, "dow", ["ppo"])
        explainer = Explainer(workspace, session)
        for subject, ticker in (("a ticker", session.card.tickers[0]), ("the preference", None)):
            seconds = []
            for day in range(200):
                started = time.perf_counter()
                explainer.explain(Question("dow-ppo", day, ticker))
                seconds.append(time.perf_counter() - started)
            median, slow = 1000 * np.percentile(seconds, [50, 95])
            show(f"Bars and words for {subject}, Dow 30, 95th percentile", f"{slow:.1f} ms (median {median:.1f})")
        seconds, _ = measure("explain", "dow-1", "--agent", "ppo", "--date", session.date_of(9), "--preference")
        show("The whole explain command", f"{seconds:.2f} s")


if __name__ == "__main__":
    run()
