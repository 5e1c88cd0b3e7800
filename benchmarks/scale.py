"""Every command and screen, on a small universe and on a large one. The session covers all but 80 of the days."""

from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from multiprocessing import get_context

import numpy as np

from benchmarks.common import GLASSDESK, empty_home, measure, show
from benchmarks.terminal import LEFT, launched
from glassdesk.desk.sessions import list_sessions
from glassdesk.desk.workspace import Workspace
from glassdesk.settings import home_folder, load_settings

SCREENS = {
    "price chart": ("C", "last closed"),
    "allocation": ("L", "Each row"),
    "side by side": ("S", "longest bar"),
    "scoreboard": ("b", "Sharpe"),
    "review": ("v", "what happened"),
    "what if": ("w", "realistic range"),
    "help": ("?", "Keys"),
    "palette": (":", "Go to a date"),
    "sessions": ("s", "New session"),
}
"""The key that opens each, and some text that shows that it is ready."""


def _prepare(tickers: int, days: int) -> date:
    """Store made-up prices, and return the first day of the session."""
    from tests.markets import random_prices, store_prices, weekdays

    prices = random_prices(days, tickers, seed=23, dates=weekdays(days, "2005-01-03"))
    store_prices(Workspace.open(load_settings()), "made", prices)
    return prices.dates[80].item()


def run() -> None:
    for tickers, days in ((5, 252), (500, 5040)):
        with empty_home() as workspace:
            print(f"{tickers} tickers, {days:,} days")
            # A child's peak memory starts from its parent's, so this process must not hold the prices.
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                first = pool.submit(_prepare, tickers, days).result()
            _time("train --data made --agents ppo,td3")
            _time(f"backtest --data made --agents ppo,td3 --from {first}")
            _commands(list_sessions(workspace)["made-1"].last_date)
            _screens()


def _commands(last: date) -> None:
    """The audit and the reports cover the last month of the session, and the rest all of it."""
    day, month = f"--agent ppo --date {last}", f"--from {last - timedelta(30)}"
    for command in (
        "data show made",
        "sessions show made-1",
        f"explain made-1 {day} --ticker T001",
        f"explain made-1 {day} --preference",
        f"what-if made-1 {day}",
        "chart made-1 price",
        "advise made-1 --weights T001=30",
        f"note made-1 {day} hello",
        "search made-1 T001",
        "review made-1",
        f"audit made-1 {month}",
        f"export made-1 --no-explanations --out {home_folder() / 'all.parquet'}",
        f"export made-1 {month} --out {home_folder() / 'month.html'}",
        f"export made-1 --no-explanations --out {home_folder() / 'own.duckdb'}",
        "verify made-1",
        "patience made-ppo",
        f"paper start --data made --agents ppo,td3 --name live --from {last - timedelta(7)}",
        "paper step live",
        "backup",
    ):
        _time(command)


def _screens() -> None:
    with launched([*GLASSDESK, "open", "made-1"]) as terminal:
        show("  open", f"{terminal.until('Agents'):.2f} s")
        terminal.reach("G", "Why")
        for name, key in (("a day back", LEFT), ("the next ticker", b"t")):
            show(f"  {name}, with its bars, median", f"{np.median([terminal.press(key) for _ in range(21)]):.3f} s")
        for name, (key, sign) in SCREENS.items():
            show(f"  {name}", f"{terminal.reach(key, sign):.2f} s")
            terminal.reach("\x1b", "Orders")


def _time(command: str) -> None:
    seconds, megabytes = measure(*command.split())
    show(f"  {command.replace(str(home_folder()), '')[:60]}", f"{seconds:.1f} s, {megabytes:,.0f} MB")


if __name__ == "__main__":
    run()
