"""Stored agents: finding and loading them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from glassdesk.desk.workspace import Workspace
from glassdesk.errors import GlassdeskError, UnknownNameError
from glassdesk.records.agent import ALL_ACTOR, IMPORTED, AgentCard
from glassdesk.store import agents

if TYPE_CHECKING:
    from glassdesk.engine.agent import Agent


def list_agents(workspace: Workspace) -> dict[str, AgentCard]:
    with workspace.database.reading() as connection:
        return agents.list_agents(connection)


def list_traders(workspace: Workspace) -> dict[str, AgentCard]:
    """Without the agents that plan for a wealth goal."""
    return {name: card for name, card in list_agents(workspace).items() if not card.goal}


def find_agent(workspace: Workspace, name: str) -> AgentCard:
    if name not in (known := list_agents(workspace)):
        raise UnknownNameError("agent", name, known, "`glassdesk agents list` shows them.")
    return known[name]


def find_agents(workspace: Workspace, names: Sequence[str], dataset: str) -> list[AgentCard]:
    """Agents by name. An algorithm's name stands for the newest such agent trained on the data set."""
    known = list_traders(workspace)
    newest = {card.algorithm: card for card in known.values() if card.dataset == dataset and card.origin != IMPORTED}
    found = {}
    for wanted in names:
        name = wanted.removesuffix(ALL_ACTOR)
        if not (card := known.get(name) or newest.get(name.lower())):
            raise UnknownNameError("agent", name, known, f"Train one with `glassdesk train --data {dataset}`.")
        if name != wanted and not card.flat:  # A flat agent already ignores its controller.
            card = card.as_all_actor()
        found[card.name] = card
    if not found:
        raise GlassdeskError(f"No agents were named. Train some with `glassdesk train --data {dataset}`.")
    return list(found.values())


def load_agent(workspace: Workspace, card: AgentCard, states: int = 1) -> "Agent":
    return load_agents(workspace, [card], states)[0]


def load_agents(workspace: Workspace, cards: Sequence[AgentCard], states: int = 1) -> list["Agent"]:
    """Each on the device that suits batches of this many states."""
    from glassdesk.engine.agent import Agent
    from glassdesk.engine.goal.planner import Planner

    with workspace.database.reading() as connection:
        loaded = [(Planner if c.goal else Agent)(c, agents.load_tensors(connection, c.stored_name)) for c in cards]
    return [agent.placed(workspace.settings.hardware.device, states) for agent in loaded]
