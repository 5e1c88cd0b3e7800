"""The audit of four default agents over a year of the Dow 30, and what it finds."""

from datetime import date

from benchmarks.common import PAPER_TRAINING_END, add_dow, empty_home, measure, show
from glassdesk.desk.auditing import audit, summarise
from glassdesk.desk.backtests import backtest
from glassdesk.desk.training import Course, train
from glassdesk.records.agent import PLAIN_ALGORITHMS


def run() -> None:
    with empty_home() as workspace:
        add_dow(workspace)
        cards = train(workspace, Course("dow", PLAIN_ALGORITHMS, until=PAPER_TRAINING_END, since=date(2009, 1, 1)))
        session = backtest(workspace, "dow", [card.name for card in cards], last=date(2021, 6, 30))
        show("audit", "{:.1f} s, {:,.0f} MB".format(*measure("audit", "dow-1")))
        show("audit, once stored", f"{measure('audit', 'dow-1')[0]:.1f} s")
        keys = "aim", "random", "aum", "ris", "surrogate_fidelity", "majority_baseline", "yesterday_baseline"
        show("", " ".join(keys))
        for agent, found in audit(workspace, session, range(len(session.dates))).items():
            summary = summarise(session, found)
            show(agent, " ".join(f"{summary[key]:.2f}" for key in keys))
            show("  its controller's rank correlation", str(summary["track_record"]["rank_correlation"]))
        day = "--agent", "ppo", "--date", session.date_of(9)
        show("what-if", f"{measure('what-if', 'dow-1', *day)[0]:.1f} s")


if __name__ == "__main__":
    run()
