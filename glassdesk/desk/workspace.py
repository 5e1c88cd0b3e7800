"""What every use case needs: the settings and the store."""

import re
from dataclasses import dataclass

from glassdesk.errors import GlassdeskError
from glassdesk.settings import Settings, home_folder
from glassdesk.store.database import Database


@dataclass(frozen=True)
class Workspace:
    settings: Settings
    database: Database

    @classmethod
    def open(cls, settings: Settings) -> "Workspace":
        return cls(settings, Database(home_folder(), settings.store.lock_wait_seconds))


def check_name(kind: str, name: str) -> str:
    """Names end up in commands and file names, so they are kept simple."""
    if not re.fullmatch(r"\w[\w.-]{0,63}", name):
        raise GlassdeskError(
            f"{name!r} cannot name a {kind}. Use up to 64 letters, digits, dots, dashes and underscores, "
            "starting with a letter or digit."
        )
    return name
