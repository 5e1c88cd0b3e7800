"""What-ifs about one decision."""

from dataclasses import asdict
from math import inf
from typing import Any

from glassdesk.desk.agents import load_agent
from glassdesk.desk.workspace import Workspace
from glassdesk.errors import GlassdeskError, check_choice
from glassdesk.explain.what_if import WhatIf
from glassdesk.narrate import what_if as words
from glassdesk.records.features import MARKET_REGIME, REGIMES, TURBULENCE
from glassdesk.records.session import Session
from glassdesk.records.track import CHOICES
from glassdesk.records.views import View
from glassdesk.records.what_if import Dial, Flip, Outcome, Settings

_SCALES = {"rsi": (0, 100), "dx": (0, 100), TURBULENCE: (0, 100), MARKET_REGIME: (-1, 1)}


class Supposing:
    """An agent's day and one ticker, with the two smallest flips already found and verified."""

    def __init__(self, workspace: Workspace, session: Session, agent: str, day: int, ticker: str) -> None:
        session.card.check_trading("A what-if")
        self._session, self._ticker, self._column = session, ticker, session.column(ticker)
        self._label, self._date = session.card.label(agent), session.date_of(day)
        self._lazy = session.card.agent(agent).falls_back
        self._runs = WhatIf(load_agent(workspace, session.card.agent(agent)), session, day)
        self.dials = self._runs.dials(ticker)
        self.preference_flip, self.side_flip = self._runs.flip_preference(ticker), self._runs.flip_side(ticker)

    def parse(self, text: str) -> tuple[Dial, float]:
        """A setting as it is typed, such as `rsi=70`."""
        name, _, typed = text.partition("=")
        dials = {dial.feature: dial for dial in self.dials}
        dial = dials[check_choice(f"input that can be changed for {self._ticker}", name, dials)]
        regimes = {word: str(code) for code, word in REGIMES.items()}
        try:
            value = float(regimes.get(typed.strip().lower(), typed.replace("−", "-").strip().removesuffix("%")))
        except ValueError:
            value = float("nan")
        if not abs(value) < 1e12:
            raise GlassdeskError(f"{text!r} gives no usable number. Write it like {dial.feature}={dial.value:.3g}.")
        low, high = _SCALES.get(dial.feature, (-inf, inf))
        if not low <= value <= high:
            raise GlassdeskError(f"{dial.feature} runs from {low} to {high}, so it cannot be {value:g}.")
        return dial, value

    def view(self, settings: Settings, expert: bool, chosen: Dial | None = None) -> View:
        recorded, subject = self._runs.recorded, (self._ticker, self._column)
        sentences = [
            words.preference_flip(self._label, recorded, self.preference_flip, expert),
            words.side_flip(self._label, recorded, self.side_flip, *subject, expert),
        ]
        if any(not dial.low <= value <= dial.high for dial, value in settings.items()):
            sentences.append("A value lies beyond what it met in training, so take the result with care.")
        if self._lazy:
            sentences.append("While it stays, its orders go to its fixed mix and not to what it wants.")
        if recorded.action not in CHOICES:
            sentences.append("A rule decided this day, and it does not depend on these inputs.")
        tables = [
            words.outcome_table(recorded, self._runs.run(settings), *subject),
            words.dial_table(list(dict.fromkeys([*self.dials, *settings])), settings, expert, chosen),
        ]
        return View(f"What if: {self._label} on {self._date}", tables, " ".join(sentences))

    def record(self, settings: Settings) -> dict[str, Any]:
        def outcome(found: Outcome) -> dict[str, Any]:
            tickers = self._session.card.tickers
            proposal, orders = (
                {ticker: amount for ticker, amount in zip(tickers, values.tolist(), strict=True) if amount}
                for values in (found.proposal, found.orders)
            )
            action = found.action.name.lower()
            return {"action": action, "preference": found.preference, "proposal": proposal, "orders": orders}

        def flip(found: Flip | None) -> dict[str, Any] | None:
            return None if found is None else asdict(found.dial) | {"to": found.value, **outcome(found.outcome)}

        return {
            "ticker": self._ticker,
            "inputs": [asdict(dial) | {"to": settings.get(dial)} for dial in self.dials],
            "recorded": outcome(self._runs.recorded),
            "what_if": outcome(self._runs.run(settings)),
            "flips": {"preference": flip(self.preference_flip), "side": flip(self.side_flip)},
        }
