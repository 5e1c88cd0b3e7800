import numpy as np
import pandas as pd
import pytest

from glassdesk.desk import picturing
from glassdesk.desk.explaining import Explainer
from glassdesk.desk.sessions import open_session
from glassdesk.records.explanation import Question
from glassdesk.tui.charts import as_text
from tests.markets import awkward_prices


def test_the_bands_are_bollingers_and_the_marks_are_the_fills(session):
    prices, days = awkward_prices(), range(5, 70)
    view = picturing.price_view(session, "made-ppo", "T000", days, expert=True)
    lower, upper, close, sold, bought = view.charts[0].series
    adjusted, rows = pd.Series(prices.adj_close[:, 0]), np.searchsorted(prices.dates, session.dates[days])
    adjusted *= session.close[days[-1], 0] / adjusted[rows[-1]]
    middle, deviation = adjusted.rolling(20).mean()[rows], adjusted.rolling(20).std()[rows]
    np.testing.assert_allclose(close.y, adjusted[rows], rtol=1e-5)
    np.testing.assert_allclose([lower.y, upper.y], [middle - 2 * deviation, middle + 2 * deviation], rtol=1e-5)
    fills = {day: o.filled for day in days for o in session.fills("made-ppo", day) if o.ticker == "T000" and o.filled}
    assert fills and list(bought.x) == [day for day in fills if fills[day] > 0]
    assert list(sold.x) == [day for day in fills if fills[day] < 0]


@pytest.mark.parametrize("day", [0, 1, 41, 60])
def test_nothing_comes_from_after_the_day(session, day):
    def drawn(known):
        days = picturing.days_up_to(day, 30)
        views = [picturing.price_view(known, "made-td3", "T001", days, False)]
        return [as_text(view, 100) for view in (*views, picturing.allocation_view(known, "made-td3", days, False))]

    assert drawn(session) == drawn(session.until(day))


def test_side_by_side_has_each_agents_own_bars(made, session):
    explainer = Explainer(made, session)
    pairs = picturing.side_by_side(explainer, Question("made-ppo", 9, "T001"), "made-td3", expert=True).charts[-1]
    for values, agent in zip(pairs.values, ("made-ppo", "made-td3"), strict=True):
        assert sorted(values) == sorted(b.value for b in explainer.explain(Question(agent, 9, "T001")).attribution.bars)


def test_shares_are_never_set_beside_weights(flat, cli):
    assert cli("backtest", "--data", "made", "--agents", "flat-ppo,made-td3", "--name", "both").status == 0
    assert "stay or switch" in cli("chart", "both", "side-by-side", "--ticker", "T001").out
    assert "two different agents" in cli("chart", "flat", "side-by-side").err
    assert str(open_session(flat, "flat")[0].card.last_date) in cli("chart", "flat", "price").out
