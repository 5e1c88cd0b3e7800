"""Games and agents with known answers."""

from itertools import pairwise

import numpy as np

from glassdesk.engine.agent import Agent
from glassdesk.engine.proposers import input_scaling
from glassdesk.engine.state import State
from glassdesk.explain.games import Game
from glassdesk.records.agent import IMPORTED, AgentCard, FlatDesign
from tests.markets import names


def table_game(model, today, background):
    """Each column of a table is a player."""

    def state(rows):
        return State(np.zeros((len(rows), 1, 1)), rows, np.zeros((len(rows), 1)), np.zeros(len(rows)))

    owners = np.zeros((1, 1), int), np.arange(len(today)), np.zeros(1, int), np.array(0)
    players = tuple(map(str, range(len(today))))
    return Game(players, owners, state(today[None]), state(background), lambda s: model(s.market), lambda s: s.market)


def correlated(rng, features, rows):
    mixing = np.eye(features) + 0.9 * rng.standard_normal((features, features)) / np.sqrt(features)
    return rng.standard_normal((rows, features)) @ mixing


def flat_agent(rng, tickers, hidden, rows=64, indicators=5):
    """A random Tanh network with FinRL's inputs, a state and a background."""
    sizes = [1 + tickers * (2 + indicators), *hidden, tickers]
    tensors = input_scaling(np.zeros(sizes[0]), np.ones(sizes[0])) | {"scaler.mean": 0, "scaler.deviation": 1}
    for layer, (inputs, outputs) in enumerate(pairwise(sizes)):
        gain = 1.4 if layer < len(hidden) else 0.5
        tensors[f"actor.{layer}.weight"] = rng.normal(0, gain / np.sqrt(inputs), (outputs, inputs)).astype(np.float32)
        tensors[f"actor.{layer}.bias"] = np.zeros(outputs, np.float32)
    features = ("close", *(f"x{number}" for number in range(indicators)))
    card = AgentCard("flat", "ppo", "", 0, None, names(tickers), features, (), 0, 10, IMPORTED, FlatDesign())
    shapes = (tickers, len(features)), (0,), (tickers,), ()
    states = State(*(rng.standard_normal((1 + rows, *shape), np.float32) for shape in shapes))
    return Agent(card, tensors), states.rows(slice(1)), states.rows(slice(1, None))
