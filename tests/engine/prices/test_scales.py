"""Each split and dividend counts once, and prices on different scales are never mixed."""

from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest

from glassdesk.engine.prices.joining import join
from glassdesk.engine.prices.options import Options, QuestionError
from glassdesk.errors import GlassdeskError
from tests.engine.prices.made_up import OHLC, as_traded, assert_bars, bars, with_events

ACME = with_events(bars(), splits={20: 4}, dividends={10: 6.0, 30: 7.0})


@pytest.mark.parametrize("seed", range(12))
def test_raw_and_adjusted_files_agree(histories, seed):
    random = np.random.default_rng(seed)
    days = random.permutation(np.arange(1, 60))
    splits = dict(zip(days[:2], random.choice([0.1, 1.5, 2, 7], 2), strict=True))
    truth = with_events(bars(60, seed), splits, dict.fromkeys(days[1:4], 5.0))
    raw = as_traded(truth)
    for written in (truth, raw, raw.assign(dividend=truth["dividend"]), raw.drop(columns="adj_close")):
        history = histories(written)["ACME"]
        assert_bars(history, truth)
        assert history.events_known


def test_the_adjusted_close_reveals_a_split(histories):
    history = histories(as_traded(ACME).drop(columns=["split", "dividend"]))["ACME"]
    assert_bars(history, ACME.drop(columns="dividend"))
    assert not history.events_known


def test_closes_that_may_hold_their_dividends_get_none_added(histories):
    history = histories(ACME.drop(columns="adj_close"))["ACME"]
    assert_bars(history, ACME.assign(adj_close=ACME["close"]))
    assert not history.events_known


@pytest.mark.parametrize(("listed", "known"), [(3, True), (2, False)])
def test_a_file_of_events_must_explain_every_drift(read, tmp_path, listed, known):
    folder = tmp_path / "both"
    folder.mkdir()
    ACME.drop(columns=["split", "dividend"]).to_csv(folder / "ACME.csv")
    with_events(bars(seed=1)).drop(columns=["split", "dividend"]).to_csv(folder / "QUIET.csv")
    events = ["2021-03-28,ACME,Stock split,4:1", "2021-03-15,ACME,dividend,6", "2021-04-12,ACME,dividend,7"]
    (folder / "events.csv").write_text("\n".join(["date,tic,event,value", *events[:listed]]))
    prices = read(folder)
    assert prices.events_known is known
    np.testing.assert_array_equal(prices.split[:, 0], ACME["split"])  # From a Sunday to the next bar.


def test_a_blank_adjusted_close_keeps_its_scale(histories):
    assert_bars(histories(ACME.assign(adj_close=ACME["adj_close"].drop([0, 15])))["ACME"], ACME)


@pytest.mark.parametrize("days", [1, 5, 40])
def test_no_open_stays_on_another_scale_than_its_close(read, days):
    frames = [bars(days).assign(tic=tic, close=bars(days)["close"] * f) for tic, f in (("A", 0.9), ("B", 0.999))]
    prices = read(pd.concat(frames))
    assert np.isnan([prices.open, prices.high, prices.low]).all()
    np.testing.assert_allclose(prices.close[:, 1], frames[1]["close"])


@pytest.mark.parametrize("ratio", [10, 3, 2, 1.5, 0.5, 0.05])
def test_an_unapplied_split_is_asked_about(histories, ratio):
    truth = with_events(bars(), splits={20: ratio}).drop(columns=["adj_close"])
    raw = as_traded(truth).drop(columns=["split", "dividend"])
    with pytest.raises(QuestionError, match="ACME on 2021-03-29") as asked:
        histories(raw)
    split, real = asked.value.answers
    assert (split.flag, real.flag) == ("--split ACME:2021-03-29", "--real-move ACME:2021-03-29")
    assert_bars(histories(raw, **asdict(split.options))["ACME"], truth)
    assert_bars(histories(raw, **asdict(real.options))["ACME"], raw)


def test_one_answer_covers_the_jumps_that_are_not_named(histories):
    raw = as_traded(with_events(bars(), splits={10: 5, 20: 10}))[["date", "close"]]
    history = histories(raw, splits=("all",), real_moves=("acme:2021-03-15",))["ACME"]
    assert np.flatnonzero(history["split"] > 0).tolist() == [20]


def test_a_crash_is_no_split(histories):
    crash = bars()
    crash.loc[20:, OHLC] *= 0.48
    crash.loc[20, "volume"] *= 8
    assert_bars(histories(crash)["ACME"], crash)


def test_real_crashes_pass_and_real_events_fit(histories, real_data, tmp_path):
    dow = histories(real_data / "dow30.csv.gz")
    assert len(dow) == 30
    assert len(histories(pd.DataFrame({"date": dow["AAPL"].dates, "close": dow["AAPL"]["close"]}))) == 1
    folder = tmp_path / "recent"
    folder.mkdir()
    recent = pd.read_csv(real_data / "dow30.csv.gz").query("date > '2014' and tic in ('AAPL', 'JNJ', 'MSFT')")
    recent.to_csv(folder / "prices.csv")
    (folder / "events.csv").symlink_to(real_data / "events.csv")
    assert all(history.events_known for history in histories(folder).values())


@pytest.fixture
def appended(histories, notes):
    return lambda old, new, **options: join(histories(old), histories(new), Options(**options), notes)["ACME"]


def downloaded_on(day):
    """ACME as a vendor gave it before the later events were known."""
    past = ACME[:day].copy()
    past[[*OHLC, "dividend"]] *= ACME["split"][day:].prod()
    past["volume"] = past["volume"] / ACME["split"][day:].prod()
    return with_events(past, past["split"], past["dividend"])


@pytest.mark.parametrize("overlap", [0, 1, 4])
@pytest.mark.parametrize("cut", [5, 10, 15, 20, 25, 30, 35])
def test_appending_gives_the_whole_history(appended, cut, overlap):
    for old in (downloaded_on(cut), ACME[:cut]):
        history = appended(old, ACME[cut - overlap :])
        assert_bars(history, ACME)
        assert history.events_known


def test_older_prices_can_be_added_too(appended):
    assert_bars(appended(ACME[12:], downloaded_on(15)), ACME)


@pytest.mark.parametrize("overlap", [1, 5])
def test_prices_that_disagree_are_not_appended(appended, overlap):
    closes = bars()[["date", "close"]]
    corrected = closes.copy()
    corrected.loc[19, "close"] *= 1.01
    with pytest.raises(GlassdeskError, match=r"ACME on 2021-03-26 closes at .* --replace"):
        appended(closes[:20], corrected[20 - overlap :])


def test_a_jump_at_the_seam_is_asked_about(appended):
    closes = bars()[["date", "close"]]
    old = closes[:20].assign(close=closes["close"] * 10)
    with pytest.raises(QuestionError, match="10-for-1"):
        appended(old, closes[20:])
    assert_bars(appended(old, closes[20:], splits=("all",)), closes)
