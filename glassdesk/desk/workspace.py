"""What every use case needs: the settings and the store."""

import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from glassdesk.errors import GlassdeskError
from glassdesk.settings import Settings, home_folder
from glassdesk.store.database import Database


def store_path() -> Path:
    return home_folder() / "glassdesk.duckdb"


@dataclass(frozen=True)
class Workspace:
    settings: Settings
    database: Database

    @classmethod
    def open(cls, settings: Settings) -> "Workspace":
        return cls(settings, Database(store_path(), settings.store.lock_wait_seconds))

    def on_file(self, path: Path) -> "Workspace":
        """With an exported session, or a backup, as the store."""
        return Workspace(self.settings, Database(path, self.settings.store.lock_wait_seconds, is_foreign=True))

    def check_target(self, path: Path, overwrite: bool) -> Path:
        path = path.expanduser()
        if path.is_dir() or path.resolve() in (self.database.path.resolve(), store_path().resolve()):
            raise GlassdeskError(f"{path} is {'a folder' if path.is_dir() else 'the store itself'}. Name another file.")
        if path.exists() and not overwrite:
            raise GlassdeskError(f"{path} exists. Choose another name, or ask to overwrite it (--overwrite).")
        return path

    def back_up(self, path: Path | None = None, overwrite: bool = False) -> Path:
        dated = self.database.path.with_suffix(f".{datetime.now():%Y-%m-%d-%H%M%S}.duckdb")
        self.database.back_up(path := self.check_target(path or dated, overwrite))
        return path


def check_name(kind: str, name: str) -> str:
    """Names end up in commands and file names, so they are kept simple."""
    if not re.fullmatch(r"\w[\w.-]{0,63}", name):
        raise GlassdeskError(
            f"{name!r} cannot name a {kind}. Use up to 64 letters, digits, dots, dashes and underscores, "
            "starting with a letter or digit."
        )
    return name
