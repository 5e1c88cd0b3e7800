"""Stored agents. Weights are safetensors, so opening one can never run code."""

from collections.abc import Mapping

import numpy as np
import safetensors.numpy

from glassdesk.records.agent import AgentCard
from glassdesk.records.arrays import Floats
from glassdesk.store.cards import from_json, to_json
from glassdesk.store.database import Connection


def list_agents(connection: Connection) -> dict[str, AgentCard]:
    """Oldest first."""
    rows = connection.execute("SELECT name, card FROM agents ORDER BY created, rowid").fetchall()
    return {name: from_json(AgentCard, card) for name, card in rows}


def save_agent(connection: Connection, card: AgentCard, tensors: Mapping[str, Floats]) -> None:
    weights = safetensors.numpy.save({name: np.ascontiguousarray(values) for name, values in tensors.items()})
    row = [card.name, card.snapshot, to_json(card), weights]
    connection.execute("INSERT INTO agents VALUES (?, now(), ?, ?, ?)", row)


def load_tensors(connection: Connection, name: str) -> dict[str, Floats]:
    [(weights,)] = connection.execute("SELECT weights FROM agents WHERE name = ?", [name]).fetchall()
    return safetensors.numpy.load(weights)
