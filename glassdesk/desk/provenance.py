"""What a session's results depend on, for whoever reviews them. It holds nothing about the user or the machine."""

import hashlib
import json
from importlib import metadata
from typing import Any

from glassdesk.desk.sessions import pinned_prices
from glassdesk.desk.workspace import Workspace
from glassdesk.records.prices import PRICE_COLUMNS, Prices
from glassdesk.records.session import SessionCard
from glassdesk.store import agents
from glassdesk.store.cards import to_json
from glassdesk.store.database import FORMAT_VERSION

_SESSION = ("kind", "dataset", "terms", "as_traded", "has_opens", "days_per_year", "delistings", "scales", "versions")
_TRAINING = ("algorithm", "origin", "seed", "steps", "fee_bp", "split", "training_known")
_AGENT = (*_TRAINING, "eta", "flat", "shaping", "mix", "all_actor", "goal")


def versions() -> dict[str, str]:
    return {name: metadata.version(name) for name in ("glassdesk", "numpy", "torch", "stable-baselines3", "stockstats")}


def _digest(prices: Prices) -> str:
    data = hashlib.sha256(json.dumps(prices.tickers).encode() + prices.dates.tobytes())
    for table in (*(getattr(prices, name) for name in PRICE_COLUMNS), *prices.indicators.values()):
        data.update(table.tobytes())
    return data.hexdigest()


def provenance(workspace: Workspace, card: SessionCard) -> dict[str, Any]:
    stored = json.loads(to_json(card))
    with workspace.database.reading() as connection:
        weights = {agent.name: agents.weights_hash(connection, agent.stored_name) for agent in card.agents}
    return {
        "session": card.name,
        **{key: stored[key] for key in _SESSION},
        "exported_with": metadata.version("glassdesk"),
        "store_format": FORMAT_VERSION,
        "data_sha256": None if card.goal else _digest(pinned_prices(workspace, card)),
        "agents": {
            agent["name"]: {key: agent[key] for key in _AGENT} | {"weights_sha256": weights[agent["name"]]}
            for agent in stored["agents"]
        },
    }
