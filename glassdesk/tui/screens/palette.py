"""The command palette. Textual's own finds its matches after a delay, so it loses a quick Enter."""

from typing import Any, ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.fuzzy import Matcher
from textual.widgets import Input, OptionList
from textual.widgets.option_list import Option

from glassdesk.tui.keys import KeyedScreen
from glassdesk.tui.screens.dialog import Dialog

KEYS_WIDTH = 10


class Palette(Dialog[str]):
    """Every action of the screen beneath it. It hands back the id of the chosen one."""

    HINT = "↑↓ select · Enter does it · Esc closes"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down", "select(1)"),
        Binding("up", "select(-1)"),
        Binding("pagedown", "select(10)"),
        Binding("pageup", "select(-10)"),
    ]

    def __init__(self, screen: KeyedScreen[Any]) -> None:
        super().__init__("All actions")
        self._actions = {name: row for name, row in screen.described().items() if name != "palette"}
        self._matches = OptionList(compact=True)
        self._matches.can_focus = False

    def body(self) -> ComposeResult:
        yield Input(placeholder="Type what you want to do", compact=True, classes="paragraph")
        yield self._matches

    def on_mount(self) -> None:
        self._find("")

    def on_input_changed(self, event: Input.Changed) -> None:
        self._find(event.value.strip())

    def _find(self, query: str) -> None:
        matcher = Matcher(query)
        scores = {name: matcher.match(f"{title} {name}") if query else 1 for name, (_, title) in self._actions.items()}
        ranked = sorted((name for name in scores if scores[name]), key=lambda name: -scores[name])
        rows = ((name, *self._actions[name]) for name in ranked)
        options = [Option(Text.assemble((keys.ljust(KEYS_WIDTH), "bold"), title), name) for name, keys, title in rows]
        self._matches.set_options(options or [Option("No action matches that.", disabled=True)])
        self._matches.highlighted = 0 if options else None

    def action_select(self, step: int) -> None:
        if self._matches.highlighted is not None:
            self._matches.highlighted += step

    def on_input_submitted(self) -> None:
        self._matches.action_select()

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(event.option_id)
