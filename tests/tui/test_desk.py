import json
import threading
from datetime import date

from glassdesk.desk.backtests import backtest
from glassdesk.desk.sessions import open_session
from glassdesk.explain import attribution
from glassdesk.records.session import Place
from glassdesk.records.track import Action
from tests.markets import random_prices, store_prices


def test_stepping_and_jumping(drive, made, session):
    async def script(user):
        await user.sees("Mon 2011-07-18")
        await user.press("left", "right", "right", "left")
        await user.sees("Tue 2011-07-19")
        await user.press("end", "right")
        await user.sees("100/100")
        await user.press("home", "n")
        actions = session.tracks["made-ppo"].action
        await user.sees(str(session.date_of(1 + (actions[1:] != Action.STAY).argmax())))
        await user.press("slash")
        await user.types("2031")
        await user.sees("runs from 2011-07-18")
        await user.types("2011-09")
        await user.sees("Thu 2011-09-01")
        assert "equal weight" in user.text()

    drive(script, made, session)


def test_choosing_agent_ticker_subject_reference_and_audience(drive, made, session):
    async def script(user):
        await user.press("right", "down", "slash")
        await user.types("t002")
        await user.sees(f"Why TD3 wants {100 * session.tracks['made-td3'].proposal[1, 2]:.1f}% in T002")
        await user.sees("Gains vs losses (")
        await user.press("e")
        await user.sees("RSI-30 (")
        await user.press("p", "r")
        await user.sees("Why TD3 prefers to")
        await user.sees("at the last switch, on")
        await user.press("4", "question_mark")
        await user.sees("How far each input moved the output")

    drive(script, made, session)
    assert open_session(made, "made-1")[1] == Place(1, "made-td3", "T002", True, "expert", "last-switch", seen=1)


def test_a_fill_shows_on_its_own_day_and_not_before(drive, made, session):
    order = session.orders("made-ppo", 0)[0]

    async def script(user):
        await user.sees("buy about")
        assert "bought" not in user.text()
        await user.press("right")
        await user.sees(f"bought {order.filled:,.0f} at {order.price:.2f}")

    drive(script, made, session, size=(180, 40))


def test_playing_stops_at_the_last_day(drive, made, session):
    async def script(user):
        await user.press("space")
        await user.sees("pause")
        await user.press("plus", "plus")
        await user.sees("100/100")
        await user.sees("space play")

    drive(script, made, session, place=Place(90))


def test_a_slow_result_neither_blocks_keys_nor_lands_on_another_day(drive, made, session, monkeypatch):
    real, started, gates = (
        attribution.attribute,
        threading.Event(),
        {0: threading.Event(), 1: threading.Event()},
    )

    def slow(agent, session, question):
        started.set()
        assert question.day not in gates or gates[question.day].wait(20)
        return real(agent, session, question)

    monkeypatch.setattr(attribution, "attribute", slow)

    async def script(user):
        await user.sees("Working it out")
        assert started.wait(20)
        await user.press("right")
        await user.sees("Tue 2011-07-19")
        gates[0].set()
        await user.pilot.pause(0.3)
        assert "Working it out" in user.text() and "its money" not in user.text()
        gates[1].set()
        await user.sees("of its money in")

    drive(script, made, session)


def test_a_failed_explanation_is_a_line_in_its_pane(drive, made, session, monkeypatch):
    monkeypatch.setattr(attribution, "attribute", lambda *_: 1 / 0)

    async def script(user):
        await user.sees("This failed")
        await user.press("right")
        await user.sees("2/100")

    drive(script, made, session)


def test_export_asks_before_overwriting(drive, made, tmp_path):
    out = tmp_path / "out.jsonl"
    out.write_text("mine")

    async def script(user):
        await user.press("x")
        await user.types(str(out))
        await user.sees("Overwrite it")
        assert out.read_text() == "mine"
        await user.press("down", "enter")
        await user.sees("Wrote 5 decisions")

    drive(script, made, backtest(made, "made", ["ppo"], last=date(2011, 7, 22)))
    assert json.loads(out.read_text().splitlines()[0])["narratives"]["novice"].startswith("PPO")


def test_the_scoreboard_is_labelled_as_hindsight(drive, made, session):
    async def script(user):
        await user.press("b")
        await user.sees("with hindsight")
        assert all(
            text in user.text() for text in ("Sharpe", "variance", f"{session.tracks['made-td3'].value[-1]:,.0f}")
        )
        await user.sees("buy-and-hold")

    drive(script, made, session)


def test_markup_in_a_ticker_stays_text(drive, made):
    store_prices(made, "odd", random_prices(410, 1, tickers=("[/RED]",)))

    async def script(user):
        await user.sees("% in [/RED]")
        await user.sees("[/RED], ")

    drive(script, made, backtest(made, "odd", ["made-ppo"]))
