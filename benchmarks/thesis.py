"""Portelli's experiment: four agents, 600,000 steps, three seeds, tested from 2020-07-01 to 2021-06-29."""

from dataclasses import replace
from datetime import date

from benchmarks.common import PAPER_TRAINING_END, VENDOR_DATA, add_dow, empty_home
from glassdesk.desk.backtests import backtest
from glassdesk.desk.scoring import scoreboard
from glassdesk.desk.training import Course, train

PERCENTAGES = ("annual_return", "total_return", "volatility", "max_drawdown", "value_at_risk")
COLUMNS = (
    *PERCENTAGES[:3],
    "sharpe",
    "calmar",
    "stability",
    "max_drawdown",
    "omega",
    "sortino",
    "skew",
    "kurtosis",
    "tail_ratio",
    "value_at_risk",
)


def run() -> None:
    if not VENDOR_DATA.is_dir():
        print("Skipped: this needs the real Dow prices.")
        return
    with empty_home() as workspace:
        add_dow(workspace)
        names = []
        for seed in range(3):
            seeded = replace(workspace, settings=workspace.settings.changed(training={"seed": seed}))
            course = Course(
                "dow", until=PAPER_TRAINING_END, since=date(2009, 1, 1), name=f"seed{seed}", preset="thesis"
            )
            names += [card.name for card in train(seeded, course)]
        board = scoreboard(backtest(workspace, "dow", sorted(names, key=lambda name: name[6:]), last=date(2021, 6, 29)))
    print("| |", " | ".join(COLUMNS), "|")
    for name, scores in board.scores.items():
        print(
            f"| {name} |", " | ".join(f"{scores[key] * (100 if key in PERCENTAGES else 1):.2f}" for key in COLUMNS), "|"
        )
    print("\n".join(board.remarks()))


if __name__ == "__main__":
    run()
