from dataclasses import replace

import numpy as np
import pytest

from glassdesk.desk.agents import load_agent
from glassdesk.desk.sessions import open_session
from glassdesk.explain.what_if import WhatIf
from glassdesk.records.features import Features


@pytest.mark.parametrize("name", ["made-1", "flat"])
def test_with_nothing_changed_it_gives_the_recorded_decision(flat, name):
    session, _ = open_session(flat, name)
    agent = load_agent(flat, session.card.agents[0])
    track = session.tracks[agent.card.name]
    for day in range(0, 100, 4):
        outcome = WhatIf(agent, session, day).recorded
        assert (outcome.action, outcome.preference) == (track.action[day], track.preference[day])
        np.testing.assert_array_equal(outcome.orders, session.estimates(agent.card.name, day))


def test_a_flip_holds_when_the_record_itself_is_changed_and_no_smaller_one_does(made, session):
    agent, flips = load_agent(made, session.card.agent("td3")), 0
    before = {name: values.copy() for name, values in session.features.ticker.items()}
    for day in range(2, 38, 5):
        runs = WhatIf(agent, session, day)
        if not (flip := runs.flip_side("T001")):
            continue
        flips, dial, side = flips + 1, flip.dial, np.sign(runs.recorded.trades[1])
        features = Features(*({k: v.copy() for k, v in part.items()} for part in vars(session.features).values()))
        (features.ticker[dial.feature][:, 1] if dial.ticker else features.market[dial.feature])[day] = flip.value
        assert side * WhatIf(agent, replace(session, features=features), day).recorded.trades[1] < 0
        reach = abs(flip.value - dial.value) / dial.deviation
        for other in runs.dials("T001"):
            for value in other.value + reach * other.deviation * np.array([-0.7, -0.3, 0.3, 0.7]):
                value = round(value, other.digits)
                if other.low <= value <= other.high and abs(value - other.value) < 0.9 * reach * other.deviation:
                    assert side * runs.run({other: value}).trades[1] >= 0
    assert flips >= 3
    for name, values in before.items():
        np.testing.assert_array_equal(values, session.features.ticker[name])


def test_a_close_call_flips_and_a_hopeless_one_is_said_not_to(made, session, cli):
    agent, track = load_agent(made, session.card.agent("td3")), session.tracks["made-td3"]
    close = agent.amended(eta=agent.card.eta - track.preference[8] + 0.01)
    assert WhatIf(close, session, 8).flip_preference().outcome.preference < 0
    assert WhatIf(agent.amended(eta=1e4), session, 8).flip_preference() is None


def test_the_command(made, session, cli):
    command = "what-if", "made-1", "--agent", "td3", "--date", session.date_of(8), "--ticker", "t001", "--set"
    found = cli(*command, "RSI=75", "--set", "market_regime=bear", "--json").json
    assert found["what_if"]["proposal"]["T001"] != found["recorded"]["proposal"]["T001"]
    assert "A value lies beyond" in cli(*command, "rsi=99").out
    assert "Did you mean rsi" in cli(*command, "rsii=1").err and "no usable number" in cli(*command, "rsi=nan").err
