"""Stored agents: finding and loading them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from glassdesk.desk.workspace import Workspace
from glassdesk.errors import GlassdeskError, UnknownNameError
from glassdesk.records.agent import IMPORTED, AgentCard
from glassdesk.store import agents

if TYPE_CHECKING:
    from glassdesk.engine.agent import Agent


def list_agents(workspace: Workspace) -> dict[str, AgentCard]:
    with workspace.database.reading() as connection:
        return agents.list_agents(connection)


def find_agents(workspace: Workspace, names: Sequence[str], dataset: str) -> list[AgentCard]:
    """Agents by name. An algorithm's name stands for the newest such agent trained on the data set."""
    known = list_agents(workspace)
    newest = {card.algorithm: card for card in known.values() if card.dataset == dataset and card.origin != IMPORTED}
    found = {}
    for name in names:
        if not (card := known.get(name) or newest.get(name.lower())):
            raise UnknownNameError("agent", name, known, f"Train one with `glassdesk train --data {dataset}`.")
        found[card.name] = card
    if not found:
        raise GlassdeskError(f"No agents were named. Train some with `glassdesk train --data {dataset}`.")
    return list(found.values())


def load_agent(workspace: Workspace, card: AgentCard, states: int = 1) -> "Agent":
    return load_agents(workspace, [card], states)[0]


def load_agents(workspace: Workspace, cards: Sequence[AgentCard], states: int = 1) -> list["Agent"]:
    """Each on the device that suits batches of this many states."""
    from glassdesk.engine.agent import Agent

    with workspace.database.reading() as connection:
        loaded = [Agent(card, agents.load_tensors(connection, card.name)) for card in cards]
    return [agent.placed(workspace.settings.hardware.device, states) for agent in loaded]
