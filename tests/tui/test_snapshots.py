"""Pictures of the desk. Training rounds differently on each processor, so these agents have made-up weights."""

from dataclasses import replace

import numpy as np
import pytest

from glassdesk.desk.agents import list_agents, load_agent
from glassdesk.desk.backtests import backtest
from glassdesk.records.session import Place
from glassdesk.store.agents import save_agent
from glassdesk.tui.app import Glassdesk
from tests.tui.conftest import User


@pytest.fixture
def app(made):
    rng = np.random.default_rng(4)
    for card in list_agents(made).values():
        tensors = dict(sorted(load_agent(made, card).tensors.items()))
        for name, values in tensors.items():
            if name.startswith(("actor", "controller")):
                tensors[name] = rng.normal(0, 0.15, values.shape).astype(np.float32)
        tensors["background.holding"] = np.full_like(tensors["background.holding"], 0.2)
        with made.database.writing() as connection:
            save_agent(connection, replace(card, name=f"fixed-{card.algorithm}", eta=0.2), tensors)
    return Glassdesk(made, (backtest(made, "made", ["fixed-ppo", "fixed-td3"]), Place()))


@pytest.mark.parametrize(
    ("size", "keys"),
    [
        pytest.param((80, 24), "", id="first-day"),
        pytest.param((80, 24), "pagedown pagedown e p", id="stop-for-an-expert"),
        pytest.param((160, 48), "pagedown pagedown right right down", id="wide"),
        pytest.param((80, 24), "right 4 z", id="zoomed"),
        pytest.param((80, 24), "question_mark", id="help"),
        pytest.param((80, 24), "pagedown pagedown right right C", id="price"),
    ],
)
def test_picture(snap_compare, app, size, keys):
    async def drive(pilot):
        for key in keys.split():
            await User(pilot).settles()
            await pilot.press(key)
        await User(pilot).settles()

    assert snap_compare(app, terminal_size=size, run_before=drive)
