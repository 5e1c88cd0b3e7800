"""How slow work reports back."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    """One line of a progress display. Reports with the same `task` replace each other."""

    task: str
    done: float
    total: float
    note: str = ""


Report = Callable[[Progress], None]
"""Called often by slow work. It may raise `CancelledError` to stop that work."""


def silent(progress: Progress) -> None:
    """The report of work that nobody watches."""
