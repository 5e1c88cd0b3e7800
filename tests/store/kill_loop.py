"""Kills a busy process again and again, and checks the store each time. It forks, to spare 100 slow starts."""

import os
import random
import signal
import sys
import time
from itertools import count

from glassdesk.desk import marking, paper
from glassdesk.desk.backtests import Opening, backtest
from glassdesk.desk.sessions import list_sessions, open_session
from glassdesk.desk.verifying import verify
from glassdesk.desk.workspace import Workspace
from glassdesk.settings import load_settings
from tests.markets import random_prices, store_prices

workspace = Workspace.open(load_settings())
prices = random_prices(700, 2)
DATES = prices.dates.tolist()


def work(kind, turn):
    """Returns what it acknowledges."""
    session, _ = open_session(workspace, "p")
    if kind == "backtest":
        return backtest(workspace, "live", ["made-ppo"], DATES[70], DATES[74], f"b{turn}").card.name
    if kind == "step":
        return str(paper.step(workspace, "p", DATES[71 + len(session.dates)]).session.card.last_date)
    marking.add_note(workspace, session, "made-ppo", 0, turn)
    return turn


def check(kind, acknowledged):
    session, _ = open_session(workspace, "p")  # This refuses a day that any table lacks.
    if kind == "backtest":
        assert set(acknowledged) <= set(names := list_sessions(workspace))
        assert len(open_session(workspace, next(iter(names)))[0].tracks) == 3
    stored = session.dates.astype(str) if kind == "step" else session.mark("made-ppo", 0).notes
    assert kind == "backtest" or set(acknowledged) <= set(stored)


def main(kills):
    store_prices(workspace, "live", prices)
    paper.start(workspace, Opening("live", ["made-ppo"], DATES[70], name="p"))
    rng, seconds, done = random.Random(0), {}, 0
    for kind in ("backtest", "step", "note") * 2:
        started = time.perf_counter()
        work(kind, f"first{rng.random()}")
        seconds[kind] = time.perf_counter() - started
    for kill in range(kills):
        kind, (ours, theirs) = list(seconds)[kill % 3], os.pipe()
        if not (child := os.fork()):
            for turn in count():
                os.write(theirs, f"{work(kind, f'{kill}-{turn}')}\n".encode())
        os.close(theirs)
        time.sleep(rng.uniform(0.3, 1.8) * seconds[kind])
        os.kill(child, signal.SIGKILL)
        assert os.waitpid(child, 0)[1] == signal.SIGKILL, "the work failed by itself"
        with os.fdopen(ours) as pipe:
            check(kind, acknowledged := pipe.read().split())
        done += len(acknowledged)
    work("step", "")
    assert verify(workspace, "p").ok
    print(done)


if __name__ == "__main__":
    main(int(sys.argv[1]))
