from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from glassdesk.desk.agents import load_agent
from glassdesk.desk.backtests import backtest
from glassdesk.desk.explaining import Explainer, nearest_question
from glassdesk.desk.scoring import scoreboard
from glassdesk.desk.sessions import open_session
from glassdesk.desk.training import Course, train
from glassdesk.errors import CancelledError, GlassdeskError
from glassdesk.records.explanation import REFERENCES, Question
from glassdesk.records.orders import Result
from glassdesk.records.session import EQUAL_WEIGHT, INDEX
from glassdesk.records.track import Action
from tests.conftest import BRIEF_TRAINING
from tests.markets import ENDING_DAY, PAUSE, SHOCK_DAY, awkward_prices, prices_of, random_prices, sliced, store_prices

AGENTS = ["made-ppo", "made-td3"]
START = 400


def brief(workspace, **account):
    return replace(workspace, settings=workspace.settings.changed(training={"steps": 6000}, account=account))


def cut(prices, days):
    """As if the file ended there, so that a later listing is not in it at all."""
    return sliced(prices, slice(days), slice(np.isfinite(prices.close[:days]).any(axis=0).sum()))


def scrambled(prices, days):
    for column in (prices.open, prices.high, prices.low, prices.close):
        column[days:] *= np.random.default_rng(1).uniform(0.5, 2, column[days:].shape)
    return prices


@pytest.mark.parametrize("days", [405, PAUSE[0], SHOCK_DAY + 1, 475])
@pytest.mark.parametrize("alter", [cut, scrambled])
def test_later_prices_change_no_decision_bar_or_sentence(made, session, alter, days):
    store_prices(made, "altered", alter(awkward_prices(), days))
    other, known = backtest(made, "altered", AGENTS), days - START
    width, explainers = len(other.card.tickers), [Explainer(made, each) for each in (session, other)]
    for name in AGENTS:
        ours, theirs = session.tracks[name], other.tracks[name]
        for stage in ("action", "preference", "gain", "cost", "cash", "value"):
            np.testing.assert_array_equal(getattr(ours, stage)[:known], getattr(theirs, stage)[:known], stage)
        np.testing.assert_array_equal(ours.proposal[:known, :width], theirs.proposal[:known])
        for day in (0, known - 2, known - 1):
            for ticker in (None, "T000", "T003"):
                for reference in REFERENCES:
                    question = nearest_question(session, Question(name, day, ticker, reference))
                    assert explainers[0].explain(question) == explainers[1].explain(question)


def test_later_prices_change_nothing_in_training(made, session):
    store_prices(made, "short", cut(awkward_prices(), START))
    [card] = train(
        replace(made, settings=made.settings.changed(training=BRIEF_TRAINING)),
        Course("short", ["td3"], session.card.agent("td3").split.last),
    )
    for name, values in load_agent(made, session.card.agent("td3")).tensors.items():
        np.testing.assert_array_equal(load_agent(made, card).tensors[name], values, name)


def test_a_stored_session_comes_back_whole(made):
    fresh = backtest(made, "made", AGENTS)
    stored, _ = open_session(made, fresh.card.name)
    assert stored.card == fresh.card
    np.testing.assert_array_equal(stored.close, fresh.close)
    np.testing.assert_equal(vars(stored.features), vars(fresh.features))
    for name, track in fresh.tracks.items():
        np.testing.assert_equal(vars(stored.tracks[name].orders), vars(track.orders))
        np.testing.assert_equal(
            *(vars(each) | {"orders": None, "carry": None} for each in (stored.tracks[name], track))
        )


def test_the_ledger_follows_from_the_orders(session):
    for name, track in session.tracks.items():
        np.testing.assert_allclose(track.value, track.cash + (track.shares * session.close).sum(axis=1))
        for day in range(1, len(session.dates)):
            fills = [order for order in session.fills(name, day) if order.filled]
            spent = sum(order.filled * order.price + order.fee for order in fills)
            assert track.cash[day] == pytest.approx(track.cash[day - 1] - spent, abs=1e-6)
            assert all(
                order.price == awkward_prices().open[START + day, session.column(order.ticker)] for order in fills
            )


def test_the_controller_decides_unless_a_rule_does(session):
    shock = SHOCK_DAY - START
    for name in AGENTS:
        track = session.tracks[name]
        assert track.action[shock : shock + 2].tolist() == [Action.STOP, Action.RESUME]
        assert not track.shares[shock + 1].any() and track.shares[shock + 2].any()
        free = np.isin(track.action, (Action.STAY, Action.SWITCH))
        assert ((track.action == Action.SWITCH) == (track.preference < 0))[free].all()
        assert not np.isin(track.orders.day, np.flatnonzero(track.action == Action.STAY)).any()
        np.testing.assert_allclose(track.preference, track.cost + session.card.agent(name).eta - track.gain)


def test_the_stop_can_be_turned_off(made):
    assert Action.STOP not in backtest(brief(made, stop=False), "made", AGENTS).tracks["made-ppo"].action


def test_paused_and_ended_tickers_are_kept_at_their_last_price(session):
    track, ended = session.tracks["made-ppo"], ENDING_DAY - START
    assert len(set(track.shares[ended:, 4])) == len(set(session.close[ended - 1 :, 4])) == 1
    assert track.proposal[-1, 4] == pytest.approx(session.held("made-ppo", 99)[4]) and track.shares[-1, 4] > 0
    assert not track.proposal[:70, 5].any() and track.proposal[70:, 5].any()


def test_the_last_days_orders_are_pending(made, session):
    short = backtest(made, "made", AGENTS, last=session.date_of(SHOCK_DAY - START))
    orders = short.orders("made-ppo", len(short.dates) - 1)
    assert orders and all((o.result, o.fill_date, o.filled) == (Result.PENDING, None, 0) for o in orders)


def test_an_account_can_start_from_holdings(made, tmp_path):
    (tmp_path / "held.csv").write_text("ticker,shares\nt001,100\ncash,250\n")
    session = backtest(made, "made", AGENTS, holdings=tmp_path / "held.csv")
    for track in session.tracks.values():
        assert track.value[0] == pytest.approx(250 + 100 * awkward_prices().close[START, 1])
    (tmp_path / "held.csv").write_text("T005,1\n")
    with pytest.raises(GlassdeskError, match="T005"):
        backtest(made, "made", AGENTS, holdings=tmp_path / "held.csv")


def test_a_session_keeps_its_prices_when_the_data_set_is_replaced(made, session):
    before = Explainer(made, session).explain(Question("made-ppo", 5, "T001"))
    store_prices(made, "made", random_prices(100, 2))
    with made.database.reading() as connection:
        kept = connection.execute("SELECT count(*) FROM prices WHERE snapshot = ?", [session.card.snapshot])
        assert kept.fetchone()[0] == np.isfinite(awkward_prices().close).sum()
    assert Explainer(made, open_session(made, "made-1")[0]).explain(before.question) == before


def test_an_agent_runs_on_tickers_it_never_saw_beside_their_index(made):
    store_prices(made, "other", random_prices(520, 9, 3, tickers=(*"ABCDEFGH", "^I"), index="^I"))
    session = backtest(made, "other", AGENTS)
    level = random_prices(520, 9, 3).close[START:, -1]
    np.testing.assert_allclose(session.tracks[INDEX].value, 1e6 * level / level[0])
    assert session.card.tickers == tuple("ABCDEFGH")
    found = Explainer(made, session).explain(Question("made-td3", 9, "C")).attribution
    assert found.output == pytest.approx(100 * session.tracks["made-td3"].proposal[9, 2])
    assert found.base_value == pytest.approx(12.5, abs=6)


def test_one_coin_that_trades_every_day(workspace):
    days = np.datetime64("2021-01-01") + np.arange(300)
    store_prices(workspace, "coin", prices_of(600 * random_prices(300, 1).close, days))
    train(brief(workspace), Course("coin", ["ddpg"]))
    session = backtest(workspace, "coin", ["ddpg"], cash=5000)
    assert (session.card.days_per_year, session.card.fill_time("coin-ddpg")) == (365, "the next close")
    assert 0 < session.tracks["coin-ddpg"].shares.max() < 1
    assert scoreboard(session).scores[EQUAL_WEIGHT]["total_return"] == pytest.approx(
        session.close[-1, 0] / session.close[1, 0] / 1.001 - 1
    )
    assert Explainer(workspace, session).explain(Question("coin-ddpg", 9, "T000")).attribution.bars


def test_stocks_beside_a_coin_trade_on_weekdays_and_retry_after_a_holiday(made):
    prices = random_prices(760, 3, dates=np.datetime64("2010-01-04") + np.arange(760))
    shut = ~np.is_busday(prices.dates, holidays=["2011-09-05", "2011-09-07"])
    prices.close[shut, :2] = prices.open[shut, :2] = np.nan
    store_prices(made, "mixed", prices)
    session = backtest(made, "mixed", AGENTS, first=date(2011, 9, 3))
    assert session.card.first_date == date(2011, 9, 6) and np.is_busday(session.dates).all()
    for name in (*AGENTS, EQUAL_WEIGHT):
        assert [order.result for order in session.orders(name, 0)][:2] == [Result.NO_PRICE] * 2
        assert session.tracks[name].shares[3].all()


def test_a_switch_always_trades_something(made):
    store_prices(made, "one", random_prices(700, 1))
    track = backtest(made, "one", AGENTS, cash=3000).tracks["made-ppo"]
    switches = np.flatnonzero(track.action == Action.SWITCH)
    assert len(switches) and np.isin(switches, track.orders.day[track.orders.estimate != 0]).all()


def test_too_little_history_says_how_much_is_needed(made):
    store_prices(made, "brief", random_prices(200, 2))
    with pytest.raises(GlassdeskError, match=r"needs 180 days.* there are 160 .* 225 in all"):
        train(made, Course("brief"))
    store_prices(made, "briefer", random_prices(50, 2))
    with pytest.raises(GlassdeskError, match="needs 62 days"):
        backtest(made, "briefer", AGENTS, first=date(2010, 1, 4))


def test_cancelled_training_stores_nothing(made, cli):
    def cancel(step):
        if step.task.startswith("made-"):
            raise CancelledError

    with pytest.raises(CancelledError):
        train(made, Course("made", ["a2c"]), report=cancel)
    assert [agent["name"] for agent in cli("agents", "list", "--json").json["agents"]] == AGENTS
