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
    row = [card.name, card.snapshot, to_json(card), _packed(tensors)]
    connection.execute("INSERT INTO agents VALUES (?, now(), ?, ?, ?)", row)


def load_tensors(connection: Connection, name: str) -> dict[str, Floats]:
    [(weights,)] = connection.execute("SELECT weights FROM agents WHERE name = ?", [name]).fetchall()
    return safetensors.numpy.load(weights)


def weights_hash(connection: Connection, name: str) -> str:
    [(digest,)] = connection.execute("SELECT sha256(weights) FROM agents WHERE name = ?", [name]).fetchall()
    return str(digest)


def save_draft(connection: Connection, job: str, card: AgentCard, tensors: Mapping[str, Floats]) -> None:
    connection.execute("INSERT OR REPLACE INTO drafts VALUES (?, ?, ?)", [job, to_json(card), _packed(tensors)])


def load_draft(connection: Connection, job: str) -> tuple[AgentCard, dict[str, Floats]] | None:
    row = connection.execute("SELECT card, weights FROM drafts WHERE job = ?", [job]).fetchone()
    return (from_json(AgentCard, row[0]), safetensors.numpy.load(row[1])) if row else None


def drop_drafts(connection: Connection, jobs: list[str]) -> None:
    connection.execute("DELETE FROM drafts WHERE list_contains(?::VARCHAR[], job)", [jobs])


def _packed(tensors: Mapping[str, Floats]) -> bytes:
    return safetensors.numpy.save({name: np.asarray(values, order="C") for name, values in tensors.items()})
