"""Actions and their keys. Hints, help and the palette all read them here, so they follow the user's own keys."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar, Generic, TypeVar

from textual import work
from textual.binding import ActiveBinding, Binding, BindingType
from textual.widget import Widget

from glassdesk.tui.fast_typing import ClosesOnce, hold_keys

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


class KeyedScreen(ClosesOnce[Result], Generic[Result]):
    BINDINGS: ClassVar[list[BindingType]] = [bind("palette", "ctrl+p,colon", "palette", "All actions")]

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

    def described(self) -> dict[str, tuple[str, str]]:
        """Each action's keys, and what it does."""
        return {
            name: (" ".join(self.keys_of(name)), each[0].binding.description) for name, each in self.actions.items()
        }

    def with_keys(self, text: str) -> str:
        """With each `<id>` replaced by that action's first key."""
        return re.sub(r"<(\w+)>", lambda found: next(iter(self.keys_of(found[1])), found[0]), text)

    def perform(self, name: str) -> None:
        node, binding, *_ = self.actions[name][0]
        self.app.call_later(self.app.run_action, binding.action, node)

    async def action_palette(self) -> None:
        await hold_keys(self.app, self._choose_action())

    @work
    async def _choose_action(self) -> None:
        from glassdesk.tui.screens.palette import Palette

        if name := await self.app.push_screen_wait(Palette(self)):
            self.perform(name)

    def hints(self) -> list[Hint]:
        raise NotImplementedError


def keyed(widget: Widget) -> KeyedScreen[object]:
    assert isinstance(widget.screen, KeyedScreen)
    return widget.screen
