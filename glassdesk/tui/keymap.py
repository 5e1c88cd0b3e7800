"""The `[keys]` settings, checked against every screen's actions."""

from collections.abc import Mapping

from textual.binding import Binding
from textual.keys import Keys, format_key

from glassdesk.errors import GlassdeskError, UnknownNameError
from glassdesk.tui.app import Glassdesk
from glassdesk.tui.screens.audit import AuditScreen
from glassdesk.tui.screens.charts import ChartsScreen
from glassdesk.tui.screens.desk import DeskScreen
from glassdesk.tui.screens.goal import ScenariosSheet
from glassdesk.tui.screens.patience import PatienceScreen
from glassdesk.tui.screens.review import ReviewScreen
from glassdesk.tui.screens.what_if import WhatIfScreen

SCREENS = {
    "desk": DeskScreen,
    "charts": ChartsScreen,
    "review": ReviewScreen,
    "audit": AuditScreen,
    "what-if": WhatIfScreen,
    "patience": PatienceScreen,
    "scenarios": ScenariosSheet,
}
_SPELLINGS = {"esc": "escape", "return": "enter", "pgup": "pageup", "pgdn": "pagedown", "del": "delete"}


def actions(screen: str, keymap: Mapping[str, str]) -> dict[str, Binding]:
    kinds = reversed([*SCREENS[screen].__mro__, Glassdesk])
    own = {b.id: b for kind in kinds for b in vars(kind).get("BINDINGS", ()) if isinstance(b, Binding) and b.id}
    return {name: binding.with_key(keymap.get(name, binding.key)) for name, binding in own.items()}


def checked(settings: Mapping[str, str]) -> dict[str, str]:
    """With the keys spelled as Textual has them. No action may lose its key to another."""
    known = {name: None for screen in SCREENS for name in actions(screen, {})}
    for name in settings.keys() - known.keys():
        raise UnknownNameError("action", name, known, "`glassdesk keys` lists the names for [keys].")
    keymap = {name: ",".join(_key(name, key) for key in keys.split(",")) for name, keys in settings.items()}
    for screen in SCREENS:
        owners = {"ctrl+c": "quit", "ctrl+q": "quit"}
        for name, binding in actions(screen, keymap).items():
            for key in binding.key.split(","):
                if (owner := owners.setdefault(key, name)) != name:
                    raise GlassdeskError(
                        f"[keys] leaves both {owner} and {name} on {format_key(key)} in the {screen} screen. "
                        "Give one of them another key."
                    )
    return keymap


def _key(action: str, typed: str) -> str:
    if len(key := typed.strip()) == 1:
        return next(iter(Binding.make_bindings([(key, "", "")]))).key
    key = key.lower().replace(" ", "").replace("-", "+")
    names = [name.value for name in Keys]
    if (key := _SPELLINGS.get(key, key)) not in names and len(format_key(key.removeprefix("alt+"))) != 1:
        raise UnknownNameError("key", typed, names, f"Check keys.{action}, and write a comma as comma.")
    return key
