"""Actions and their keys. Hints, help and the palette all read them here, so they follow the user's own keys."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Generic, TypeVar

from textual.binding import ActiveBinding, Binding, BindingType
from textual.screen import Screen
from textual.widget import Widget

Result = TypeVar("Result")
Hint = tuple[int, str, str]
"""How readily it is left out, the ids of one or two actions, and what they do."""


def bind(name: str, keys: str, action: str, description: str) -> Binding:
    """`name` is what the `[keys]` settings call it.

    With priority, each key is dealt with before the next is read, so keys typed ahead reach the dialog that it opens.
    """
    return Binding(keys, action, description, id=name, priority=True)


def numbered(kind: str, titles: Sequence[str]) -> list[BindingType]:
    return [bind(f"{kind}_{n}", str(n), f"{kind}({n - 1})", f"Go to {title}") for n, title in enumerate(titles, 1)]


class KeyedScreen(Screen[Result], Generic[Result]):
    @cached_property
    def actions(self) -> dict[str, list[ActiveBinding]]:
        """By id, with one entry for each key."""
        found: dict[str, list[ActiveBinding]] = {}
        for active in self.active_bindings.values():
            if active.binding.id:
                found.setdefault(active.binding.id, []).append(active)
        return found

    def keys_of(self, name: str) -> list[str]:
        shown = (self.app.get_key_display(active.binding) for active in self.actions.get(name, ()))
        return [re.sub(r"\^(?=.)", "ctrl+", key).replace("⏎", "enter") for key in shown]

    def with_keys(self, text: str) -> str:
        """With each `<id>` replaced by that action's first key."""
        return re.sub(r"<(\w+)>", lambda found: next(iter(self.keys_of(found[1])), found[0]), text)

    def performer(self, name: str) -> Callable[[], object]:
        node, binding, *_ = self.actions[name][0]
        return lambda: self.app.call_later(self.app.run_action, binding.action, node)

    def hints(self) -> list[Hint]:
        raise NotImplementedError


def keyed(widget: Widget) -> KeyedScreen[object]:
    assert isinstance(widget.screen, KeyedScreen)
    return widget.screen
