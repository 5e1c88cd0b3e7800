"""Errors meant for the user. Each message names the cause and the remedy."""

from collections.abc import Iterable
from difflib import get_close_matches


class GlassdeskError(Exception):
    """Bad input: nothing was changed."""

    exit_status = 2


class DamagedError(GlassdeskError):
    """Stored rows that Glassdesk cannot have written."""

    def __init__(self, problem: str) -> None:
        super().__init__(f"The store has been edited or damaged: {problem}. Restore it from a backup.")


class RescaledError(GlassdeskError):
    """A paper account's past prices have been restated, which only the user can vouch for."""

    def __init__(self, finding: str, tickers: list[str]) -> None:
        remedy = (
            f"Import the splits with the prices, or carry on from the recorded ones: --rescaled {','.join(tickers)}"
        )
        super().__init__(f"{finding} {remedy}")
        self.finding, self.tickers = finding, tickers


class TryLaterError(GlassdeskError):
    """Nothing is wrong with the request, but it cannot be served now."""

    exit_status = 3


class VerificationError(GlassdeskError):
    """A check ran, and what it checked is not so."""

    exit_status = 1


class CancelledError(GlassdeskError):
    """The user stopped the work before it changed anything."""

    exit_status = 130


class UnknownNameError(GlassdeskError):
    """A name that matches nothing, reported with the names that would work."""

    def __init__(self, kind: str, name: str, known: Iterable[str], remedy: str = "") -> None:
        names = list(known)
        if close := get_close_matches(name, names, n=1, cutoff=0.7):
            hint = f"Did you mean {close[0]}?"
        elif names:
            hint = f"Choose from: {', '.join(names[:12])}{', …' if len(names) > 12 else '.'}"
        else:
            hint = ""
        super().__init__(" ".join(filter(None, [f"There is no {kind} named {name!r}.", hint, remedy])))


def check_choice(kind: str, name: str, known: Iterable[str]) -> str:
    """The choice that was meant, whatever its letter case."""
    choices = list(known)
    for choice in choices:
        if name.strip().casefold().replace("_", "-") == choice.casefold().replace("_", "-"):
            return choice
    raise UnknownNameError(kind, name, choices)
