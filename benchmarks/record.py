"""Paper steps and exports for five agents on the Dow 30, and the narration scores."""

from datetime import date, timedelta

import numpy as np

from benchmarks.common import GLASSDESK, PAPER_TRAINING_END, add_dow, empty_home, measure, show
from benchmarks.terminal import LEFT, launched
from glassdesk.desk.backtests import backtest
from glassdesk.desk.training import Course, train
from glassdesk.settings import home_folder


def _open(session: str) -> tuple[float, float]:
    openings, steps = [], []
    for _ in range(5):
        with launched([*GLASSDESK, "open", session]) as terminal:
            openings.append(terminal.until("Agents"))
            terminal.settle()
            terminal.press(b"G")
            steps += [terminal.press(LEFT) for _ in range(8)]
    return np.median(openings), np.median(steps)


def run() -> None:
    with empty_home() as workspace:
        add_dow(workspace)
        names = [card.name for card in train(workspace, Course("dow", until=PAPER_TRAINING_END))]
        backtest(workspace, "dow", names, last=date(2021, 6, 30))
        first = date(2021, 3, 22)
        measure("paper", "start", "--data", "dow", "--agents", ",".join(names), "--name", "live", "--from", first)
        steps = [measure("paper", "step", "live", "--until", first + timedelta(day))[0] for day in range(1, 5)]
        show("A paper step, median of four", f"{np.median(steps):.2f} s (the slowest {max(steps):.2f})")
        out = home_folder() / "out"
        show(
            "A year as HTML, explained and audited first",
            f"{measure('export', 'dow-1', '--out', f'{out}.html')[0]:.1f} s",
        )
        for ending in ("jsonl", "csv", "parquet", "duckdb", "md", "html"):
            seconds = [measure("export", "dow-1", "--out", f"{out}.{ending}", "--overwrite")[0] for _ in range(3)]
            show(f"A year as {ending}, once explained, median of three", f"{np.median(seconds):.2f} s")
        backtest(workspace, "demo", names, first=date(2003, 1, 2), name="long")
        backtest(workspace, "demo", names, first=date(2022, 1, 3), name="short")
        for name, length in (("short", "one year"), ("long", "20 years")):
            show(f"Five agents over {length}: open, and a step (medians)", "{:.2f} s, {:.4f} s".format(*_open(name)))
        show("verify", f"{measure('verify', 'dow-1')[0]:.1f} s")
        show("narrate eval", f"{measure('narrate', 'eval', 'dow-1')[0]:.1f} s")


if __name__ == "__main__":
    run()
