"""`glassdesk settings`, `paths` and `keys`."""

import json

from glassdesk.cli.shared import AsJson, open_workspace, print_json, print_table, say


def paths() -> None:
    """Print where the store and the settings file are."""
    from glassdesk.desk.workspace import store_path
    from glassdesk.settings import config_path

    say(f"store     {store_path()}")
    say(f"settings  {config_path()}{'' if config_path().is_file() else ' (none yet, so the defaults apply)'}")


def settings(as_json: AsJson = False) -> None:
    """Print the paths and the settings in use, and where each value comes from.

    Example: GLASSDESK_ACCOUNT__FEE_BP=5 glassdesk settings
    """
    from glassdesk.desk.workspace import store_path
    from glassdesk.settings import config_path, in_use

    found = in_use()
    if as_json:
        values = {name: {"value": value, "from": source} for name, (value, source) in found.items()}
        print_json({"store": store_path(), "config": config_path(), "settings": values})
        return
    paths()
    say("")
    print_table(
        ["setting", "value", "from"], ([n, json.dumps(value), source] for n, (value, source) in found.items()), 3
    )


def keys() -> None:
    """List the app's actions and keys, with the names that [keys] in config.toml uses."""
    from glassdesk.tui import keymap

    own = keymap.checked(open_workspace().settings.keys)
    rows: dict[tuple[str, str, str], str] = {}
    for screen in keymap.SCREENS:
        for name, binding in keymap.actions(screen, own).items():
            rows.setdefault((name, binding.key, binding.description), screen)
    print_table(["screen", "name", "keys", "does"], ([screen, *row] for row, screen in rows.items()), 4)
