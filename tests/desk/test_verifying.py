import numpy as np
import pytest

from glassdesk.desk.backtests import backtest
from glassdesk.desk.verifying import verify
from glassdesk.engine import indicators
from glassdesk.engine.perceptron import Perceptron

DAY = "date = '2011-09-01'"
PPO = f"agent = 'made-ppo' AND {DAY}"


@pytest.mark.parametrize(
    ("edit", "named"),
    [
        (f"UPDATE decisions SET cash = cash + 0.02 WHERE {PPO}", "On 2011-09-01, made-ppo's cash"),
        (f"UPDATE decisions SET preference = preference + 0.1 WHERE {PPO}", "On 2011-09-01, made-ppo's preference"),
        (f"UPDATE decisions SET action = 'stop' WHERE {PPO}", "made-ppo's action is recorded as stop"),
        (f"UPDATE decisions SET shares = [s + 1 FOR s IN shares] WHERE {PPO}", "On 2011-09-01, made-ppo's shares for"),
        (f"DELETE FROM decisions WHERE {PPO}", "exactly one decision for 2011-09-01"),
        ("UPDATE orders SET price = price * 1.0001 WHERE date = '2011-07-18'", "order's price for T000"),
        ("DELETE FROM orders WHERE date = '2011-07-18' AND ticker = 'T002'", "for T002 is recorded as 0"),
        (f"UPDATE days SET market_features = [9, 9, 0, 0] WHERE {DAY}", "market_volatility"),
        (f"UPDATE prices SET open = open * 1.01, adj_close = adj_close * 1.01 WHERE {DAY}", "On 2011-09-01, close"),
        ("UPDATE agents SET weights = (SELECT weights FROM agents WHERE name = 'made-td3')", "made-ppo's proposal"),
    ],
)
def test_an_edited_row_is_named(made, cli, edit, named):
    with made.database.writing() as connection:
        connection.execute(edit)
    outcome = cli("verify", "made-1", "--json")
    assert outcome.status == 1 and '"ok": false' in outcome.out and named in outcome.err


def test_a_planted_look_ahead_is_caught_even_while_the_code_still_has_it(made, monkeypatch):
    honest = indicators.INDICATORS["rsi"]
    monkeypatch.setitem(indicators.INDICATORS, "rsi", lambda bars: honest(bars).shift(-1).ffill())
    verdict = verify(made, backtest(made, "made", ["made-ppo"]).card.name)
    assert not verdict.ok and "rsi for T000" in verdict.message and "prices that end on" in verdict.message


@pytest.mark.parametrize("name", ["made-1", "flat"])
def test_another_processors_rounding_is_within_the_tolerance(flat, monkeypatch, name):
    assert verify(flat, name).ok
    for method in ("_on_numpy", "on_torch"):
        exact = getattr(Perceptron, method)
        monkeypatch.setattr(Perceptron, method, lambda *given, exact=exact: exact(*given) * np.float32(1 + 3e-7))
    assert verify(flat, name).ok
