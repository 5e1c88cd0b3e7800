from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime

import numpy as np
import pandas as pd
import pytest

from glassdesk.desk import paper, playing
from glassdesk.desk.backtests import Opening, backtest
from glassdesk.desk.importing import Options, import_files
from glassdesk.desk.sessions import open_session
from glassdesk.desk.verifying import verify
from glassdesk.engine import calendars
from glassdesk.errors import RescaledError, TryLaterError
from glassdesk.records.orders import Result
from glassdesk.records.session import EQUAL_WEIGHT, YOU
from tests.markets import ENDING_DAY, awkward_prices, random_prices, sliced, store_prices, weekdays

AGENTS = ["made-ppo", "made-td3"]
DATES = weekdays(500).tolist()


def assert_same_run(ours, theirs):
    np.testing.assert_array_equal(ours.dates, theirs.dates)
    for name, track in theirs.tracks.items():
        for part in ("action", "shares", "cash", "value", "proposal", "preference", "novelty"):
            np.testing.assert_allclose(getattr(ours.tracks[name], part), getattr(track, part), 1e-9, 1e-5, True, part)
        for part, values in vars(track.orders).items():
            np.testing.assert_allclose(getattr(ours.tracks[name].orders, part), values, 1e-9, err_msg=part)


def opened(workspace, prices, day, agents=AGENTS):
    store_prices(workspace, "live", sliced(prices, slice(day + 1)))
    return paper.start(workspace, Opening("live", agents, name="p"))


@pytest.mark.parametrize(("agents", "days"), [(AGENTS, range(417, 443)), (["flat-ppo"], range(437, 443))])
def test_stepping_day_by_day_equals_the_backtest(flat, agents, days):
    """Through a pause in one ticker, its retried orders and a turbulence stop."""
    paper.start(flat, Opening("made", agents, DATES[days[0]], name="p"))
    for day in days[1:]:
        assert paper.step(flat, "p", DATES[day]).new_days == 1
    session, _ = open_session(flat, "p")
    assert_same_run(session, backtest(flat, "made", agents, DATES[days[0]], DATES[days[-1]]))
    assert not session.caught_up and verify(flat, "p").ok


def test_the_commands_catch_up_once_and_say_that_old_data_is_stale(made, cli):
    prices = random_prices(300, 4)
    store_prices(made, "live", sliced(prices, slice(291)))
    started = cli("paper", "start", "--data", "live", "--agents", "made-ppo", "--name", "p", "--json").json
    assert (started["session"], started["days"], started["as_of"], started["stale"]) == ("p", 1, str(DATES[290]), True)
    assert started["accounts"]["made-ppo"]["pending"] and "STALE" in cli("paper", "status", "p").out
    assert cli("sessions", "show", "p", "--json").json["metrics"]["made-ppo"]["sharpe"] is None
    store_prices(made, "live", prices)
    first, again = (cli("paper", "step", "p", "--json").json for _ in range(2))
    assert (first.pop("new_days"), again.pop("new_days"), first["days"]) == (9, 0, 10) and first == again
    assert first["caught_up"] == [str(day) for day in DATES[291:299]]
    assert "not a paper account" in cli("paper", "step", "made-1").err


def test_two_steps_at_once_trade_once(made):
    opened(made, prices := random_prices(300, 4), 290)
    store_prices(made, "live", prices)
    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(lambda _: paper.step(made, "p").new_days, range(2))) == [0, 9]
    assert_same_run(open_session(made, "p")[0], backtest(made, "live", AGENTS, DATES[290]))


def test_a_real_split_and_dividend_that_arrive_between_two_imports(made, real_data, tmp_path):
    table = pd.read_csv(real_data / "dow30.csv.gz").query("tic in ('AAPL', 'KO', 'MSFT') and date > '2020-01'")
    events = pd.read_csv(real_data / "events.csv").pivot_table("value", ["date", "tic"], "event").reset_index()
    table = table.merge(events, how="left").fillna({"split": 1, "dividend": 0})
    early = table[table.date <= "2020-08-06"].copy()
    early.loc[early.tic == "AAPL", ["open", "high", "low", "close", "adj_close", "dividend"]] *= 4
    for part in (early, table[table.date <= "2020-09-02"]):
        part.to_csv(tmp_path / "prices.csv", index=False)
        import_files(made, [tmp_path / "prices.csv"], "live", Options("replace"))
        if part is early:
            paper.start(made, Opening("live", AGENTS, date(2020, 8, 5), name="p"))
        session = paper.step(made, "p").session
    track, paid, split = session.tracks[EQUAL_WEIGHT], *(session.day_of(date(2020, 8, day)) for day in (7, 31))
    assert track.cash[paid] - track.cash[paid - 1] == pytest.approx(0.82 * track.shares[paid, 0])
    assert track.shares[split, 0] == 4 * track.shares[split - 1, 0] > 0
    assert session.close[split - 1, 0] == pytest.approx(499.23, abs=0.01)
    assert track.value[split] == pytest.approx(track.value[split - 1], rel=0.01)
    assert verify(made, "p").ok
    assert_same_run(session, backtest(made, "live", AGENTS, date(2020, 8, 5)))


def test_a_backtest_that_ends_before_a_split_trades_the_prices_of_its_day(made):
    prices = random_prices(300, 2, events_known=True)
    prices.split[295, 0] = 4
    store_prices(made, "live", prices)
    assert backtest(made, "live", AGENTS, DATES[280], DATES[290]).close[0, 0] == 4 * prices.close[280, 0]


def test_an_unexplained_rescaling_stops_the_step_until_it_is_confirmed(made):
    before = opened(made, prices := random_prices(300, 4), 290)
    halved = prices.mapped(lambda table: table * [1, 0.5, 1, 1])
    store_prices(made, "live", sliced(halved, slice(295)))
    with pytest.raises(RescaledError, match=r"T001 \(× 0.500\)"):
        paper.step(made, "p")
    assert open_session(made, "p")[0].card == before.card
    paper.step(made, "p", rescaled=["t001"])
    store_prices(made, "live", halved)
    session = paper.step(made, "p").session
    store_prices(made, "live", prices)
    assert_same_run(session, backtest(made, "live", AGENTS, DATES[290]))


def test_a_revision_never_rewrites_a_decision(made):
    opened(made, prices := random_prices(300, 4), 285)
    store_prices(made, "live", sliced(prices, slice(291)))
    before = paper.step(made, "p").session
    prices.close[[270, 290], 1] *= 1.05
    store_prices(made, "live", prices)
    after = paper.step(made, "p").session.until(5)
    np.testing.assert_equal(vars(after.features), vars(before.features))
    for name, track in before.tracks.items():
        np.testing.assert_array_equal(after.tracks[name].proposal, track.proposal)
        np.testing.assert_array_equal(after.tracks[name].value, track.value)
    assert verify(made, "p").ok


def test_a_missing_bar_waits_until_a_delisting_is_confirmed(made, cli):
    opened(made, awkward_prices(), ENDING_DAY - 4)
    store_prices(made, "live", awkward_prices())
    waited = cli("paper", "step", "p")
    assert waited.status == 3 and f"T004 has no bar on {DATES[ENDING_DAY]}" in waited.err
    held = open_session(made, "p")[0]
    assert len(held.dates) == 4 and held.tracks[EQUAL_WEIGHT].shares[-1, 4] > 0
    assert cli("paper", "step", "p", "--delisted", "T004", "--json").json["days"] == 24
    track = open_session(made, "p")[0].tracks[EQUAL_WEIGHT]
    assert track.cash[4] - track.cash[3] == pytest.approx(track.shares[3, 4] * held.close[3, 4])
    assert track.shares[4, 4] == 0 and verify(made, "p").ok
    assert cli("review", "p", "--json").status == 0


def test_an_unfinished_bar_is_skipped(made, monkeypatch):
    opened(made, prices := random_prices(300, 4), 297)
    store_prices(made, "live", prices)
    for hour, new_days in ((18, 1), (22, 1)):  # New York closes at 21:00 UTC.
        monkeypatch.setattr(calendars, "now", lambda hour=hour: datetime(*DATES[299].timetuple()[:3], hour, tzinfo=UTC))
        assert paper.step(made, "p").new_days == new_days


def test_a_holiday_is_no_reason_to_be_stale_or_to_wait():
    hours = calendars.Hours(["AAPL", "SAP.DE"], None, 252)
    assert hours.is_shut("AAPL", date(2021, 7, 5)) and not hours.is_shut("SAP.DE", date(2021, 7, 5))
    assert calendars.Hours(["AAPL"], "USD", 252).next_close(date(2021, 7, 2)) == datetime(2021, 7, 6, 20, tzinfo=UTC)


def test_a_failed_download_changes_nothing_and_says_so(made, monkeypatch):
    opened(made, random_prices(300, 4), 290)
    with made.database.writing() as connection:
        connection.execute("UPDATE snapshots SET source = 'yahoo' WHERE name = 'live'")

    def fail(*_):
        raise TryLaterError("Cannot reach Yahoo.")

    monkeypatch.setattr("glassdesk.desk.importing.fetch", fail)
    with pytest.raises(TryLaterError, match=f"Cannot reach Yahoo. p stays at {DATES[290]}, and is stale"):
        paper.step(made, "p")


@pytest.mark.parametrize(("hour", "fill_day"), [(13, 1), (16, 2)])
def test_a_choice_fills_at_the_first_open_after_it_was_entered(made, monkeypatch, hour, fill_day):
    session = opened(made, prices := random_prices(300, 4), 291)
    with monkeypatch.context() as patch:  # New York opens at 14:30 UTC.
        patch.setattr(calendars, "now", lambda: datetime(*DATES[292].timetuple()[:3], hour, tzinfo=UTC))
        playing.choose(made, session, 0, weights="T002 50")
    store_prices(made, "live", prices)
    session = paper.step(made, "p").session
    [order] = [order for day in range(9) for order in session.orders(YOU, day)]
    assert (order.fill_date, order.result) == (DATES[291 + fill_day], Result.FILLED)
    assert order.price == prices.open[291 + fill_day, 2] and verify(made, "p").ok
