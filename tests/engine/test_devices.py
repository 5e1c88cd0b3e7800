import time
from dataclasses import replace

import numpy as np
import pytest
import torch

from glassdesk.desk.agents import load_agent
from glassdesk.engine import devices
from glassdesk.engine.backtest import following, run_backtest
from glassdesk.engine.market import build_market
from glassdesk.errors import GlassdeskError
from glassdesk.explain.attribution import attribute
from glassdesk.records.explanation import Question
from glassdesk.records.orders import Terms
from tests.markets import awkward_prices


@pytest.mark.parametrize(("cuda_seconds", "expected"), [(1, "cuda"), (9, "cpu"), (30, "cpu")])
def test_auto_takes_the_device_that_is_clearly_faster(monkeypatch, cuda_seconds, expected):
    clock = [0]
    monkeypatch.setattr(devices, "present_devices", lambda: ["cpu", "cuda"])
    monkeypatch.setattr(time, "perf_counter", lambda: clock[-1])
    cost = {"cpu": 10, "cuda": cuda_seconds}
    assert devices.pick_device("auto", lambda device: clock.append(clock[-1] + cost[device])) == expected


def test_a_missing_device_is_named(monkeypatch):
    monkeypatch.setattr(devices, "present_devices", lambda: ["cpu"])
    with pytest.raises(GlassdeskError, match="no cuda device"):
        devices.pick_device("cuda", print)


# To the shared network, "cpu" means NumPy, and "cpu:0" takes the path of a GPU.
@pytest.mark.parametrize(
    "device",
    ["cpu:0", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA"))],
)
def test_torch_gives_the_decisions_and_bars_that_numpy_does(made, session, device):
    agent, market = load_agent(made, session.card.agent("td3")), build_market(awkward_prices()).cut(slice(400, 420))
    moved, terms = replace(agent, device=device), Terms(fractional=True)
    assert moved.proposer.networks[0].device == device
    ours, theirs = (run_backtest("", following(each, market), market, terms) for each in (agent, moved))
    np.testing.assert_allclose(theirs.proposal, ours.proposal, atol=1e-5)
    for ticker in ("T001", None):
        found = [attribute(each, session, Question("made-td3", 9, ticker)).bars for each in (agent, moved)]
        assert {b.feature: b.value for b in found[1]} == pytest.approx({b.feature: b.value for b in found[0]}, abs=1e-3)
