"""A flat network input by input, as Portelli (2026) explains it."""

from dataclasses import replace

import numpy as np
import torch

from glassdesk.engine.agent import Agent
from glassdesk.engine.proposers import FlatProposer, flat_inputs, flat_order
from glassdesk.engine.state import State
from glassdesk.explain.games import Game
from glassdesk.explain.shapley import Walk
from glassdesk.records.arrays import Floats, Ints
from glassdesk.records.explanation import CASH, SHARES_HELD, input_name

STEPS_AT_ONCE = 2048
"""Few enough for a layer's values to stay in the processor's cache."""


def input_game(agent: Agent, today: State, background: State) -> Game:
    """Every ticker's order in shares. The players are the network's inputs, in its order."""
    tickers, (close, *indicators) = agent.card.tickers, agent.card.ticker_features
    kinds = close, SHARES_HELD, *indicators
    players = (CASH, *(input_name(ticker, kind) for kind in kinds for ticker in tickers))
    places = 1 + np.arange(len(players) - 1).reshape(len(kinds), len(tickers))
    owners = np.delete(places, 1, axis=0).T, np.zeros(0, int), places[1], np.array(0)
    game = Game(players, owners, today, background, agent.proposer.output, flat_order, agent.proposer.blank)
    return replace(game, shortcut=lambda played: _running_sums(agent, played))


def _running_sums(agent: Agent, game: Game) -> Walk:
    """One more input changes the first layer by one column of its weights, so a whole order is a running sum."""
    proposer = agent.proposer
    assert isinstance(proposer, FlatProposer) and agent.card.flat
    network, hmax = proposer.networks[0], agent.card.flat.hmax
    weight, bias = (torch.tensor(part, device=network.device) for part in network.layers[0])
    columns = weight.T.contiguous()
    now, then = (
        torch.tensor(flat_inputs(s, agent.tensors), device=network.device) for s in (game.today, game.background)
    )
    start, end, change = then @ columns + bias, now @ columns + bias, now - then

    def along(rows: torch.Tensor, orders: torch.Tensor) -> torch.Tensor:
        sums = torch.empty((len(rows), 2, orders.shape[1] + 1, len(bias)), device=network.device)
        sums[:, 0, 0] = start[rows]
        torch.mul(columns[orders], change[rows].gather(1, orders)[..., None], out=sums[:, 0, 1:])
        sums[:, 0].cumsum_(dim=1)
        # Each prefix of the reversed order has just the inputs that one of the first order's lacks.
        torch.sub((start[rows] + end)[:, None], sums[:, 0].flip(1), out=sums[:, 1])
        return proposer.squashed(network.after_first_layer(sums)) * hmax

    def walk(rows: Ints, orders: Ints) -> Floats:
        size = max(STEPS_AT_ONCE // (2 * orders.shape[1]), 1)
        parts = (torch.as_tensor(part, device=network.device).split(size) for part in (rows, orders))
        return torch.cat([along(*part) for part in zip(*parts, strict=True)]).numpy(force=True)

    return walk
