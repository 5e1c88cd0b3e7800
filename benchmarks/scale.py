"""Every command on a small universe and on a large one."""

import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

from benchmarks.common import GLASSDESK, empty_home, measure, show
from benchmarks.terminal import RIGHT, launched
from glassdesk.desk.sessions import list_sessions
from glassdesk.desk.workspace import Workspace
from glassdesk.settings import home_folder, load_settings


def _prepare(tickers: int, days: int) -> float:
    """Store made-up prices, and return the seconds that their features take."""
    from glassdesk.engine.market import build_market
    from tests.markets import random_prices, store_prices

    prices = random_prices(days, tickers, seed=11)
    store_prices(Workspace.open(load_settings()), "made", prices)
    started = time.perf_counter()
    build_market(prices)
    return time.perf_counter() - started


def run() -> None:
    for tickers, days in ((5, 252), (50, 5040), (500, 5040)):
        with empty_home() as workspace:
            print(f"{tickers} tickers, {days:,} days")
            # A child's peak memory starts from its parent's, so this process must not hold the prices.
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                show("  features", f"{pool.submit(_prepare, tickers, days).result():.1f} s")
            _time("train", "--data", "made", "--agents", "ppo,td3")
            _time("backtest", "--data", "made", "--agents", "ppo,td3")
            day = list_sessions(workspace)["made-1"].last_date
            _time("explain", "made-1", "--agent", "ppo", "--date", day, "--ticker", "T001")
            _time("export", "made-1", "--out", home_folder() / "out.jsonl", "--no-explanations")
            with launched(GLASSDESK) as terminal:
                show("  open", f"{terminal.until('Agents'):.2f} s")
                terminal.settle()
                show("  a key, median", f"{1000 * sorted(terminal.press(RIGHT) for _ in range(41))[20]:.0f} ms")


def _time(*arguments: object) -> None:
    seconds, megabytes = measure(*arguments)
    show(f"  {arguments[0]}", f"{seconds:.1f} s, {megabytes:,.0f} MB")


if __name__ == "__main__":
    run()
