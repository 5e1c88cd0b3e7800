"""Comparing an imported agent with a run that its owner recorded."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from glassdesk.engine.agent import Agent
from glassdesk.engine.market import Market
from glassdesk.engine.prices.dates import looks_like_date, read_dates
from glassdesk.engine.prices.numbers import decimal_mark, read_numbers
from glassdesk.engine.prices.options import Options, QuestionError
from glassdesk.engine.prices.sheets import Sheet, read_sheets
from glassdesk.engine.prices.words import clean_ticker
from glassdesk.engine.rollout import View, decide
from glassdesk.engine.simulator import Accounts
from glassdesk.errors import GlassdeskError, VerificationError
from glassdesk.records.arrays import Dates, Floats
from glassdesk.records.orders import Terms

ACTION_TOLERANCE = 1e-4


@dataclass(frozen=True)
class Recording:
    dates: Dates
    values: Floats
    """(T, N) shares filled, as FinRL saves them; or shares requested; or the model's raw actions."""


def read_recording(path: Path, tickers: tuple[str, ...]) -> Recording:
    for sheet in read_sheets(path):
        for number, row in enumerate(sheet.top, 1):
            # With one ticker, FinRL calls the column "actions".
            names = [tickers[0] if name == "ACTIONS" and len(tickers) == 1 else name for name in map(clean_ticker, row)]
            dated = next((below for below in sheet.top[number:] if any(map(looks_like_date, below))), None)
            if set(tickers) <= set(names) and dated:
                when = names.index("DATE") if "DATE" in names else [*map(looks_like_date, dated)].index(True)
                return _recording(sheet, number, when, [names.index(ticker) for ticker in tickers])
    raise GlassdeskError(f"{path} needs a date column and a column for each of the agent's {len(tickers)} tickers.")


def _recording(sheet: Sheet, header: int, when: int, columns: list[int]) -> Recording:
    below = sheet.rows > header
    rows, cells = (
        sheet.rows[below],
        [pc.utf8_trim(sheet.columns[n].filter(below).cast(pa.string()), "[]") for n in columns],
    )
    try:
        dates, _ = read_dates(sheet.columns[when].filter(below), lambda position: sheet.at(rows[position]), Options())
        mark = decimal_mark(sheet, cells, Options())
    except QuestionError as doubt:
        raise GlassdeskError(f"{doubt.question} Write dates like 2021-03-31, and numbers plainly.") from None
    values = np.column_stack([read_numbers(column, mark) for column in cells])
    order = np.flatnonzero(~np.isnat(dates))
    order = order[np.argsort(dates[order], kind="stable")]
    if not len(order):
        raise GlassdeskError(f"{sheet.label} has no dated rows.")
    for row in rows[order][~np.isfinite(values[order]).all(axis=1)]:
        raise GlassdeskError(f"{sheet.at(row)} lacks a number for some ticker.")
    return Recording(dates[order], values[order])


def compare(agent: Agent, market: Market, terms: Terms, recording: Recording) -> str:
    """Replay from the recording's first day, and say what matched. Raises `VerificationError` if it does not."""
    view, days = (
        View(market, agent.card),
        np.searchsorted(market.dates, recording.dates).clip(max=len(market.dates) - 1),
    )
    for date in recording.dates[(market.dates[days] != recording.dates) | ~view.available[days].any(axis=1)]:
        raise GlassdeskError(
            f"The recorded run includes {date}, for which the data set has no prices or no indicators yet. "
            "Import the processed file that the run used."
        )
    account, action, replayed = Accounts(market.quotes, terms, days[:1]), None, []
    for _ in range(days[0], days[-1] + 1):
        evening = decide(agent, view, account, 0.0, action)
        action, fills = evening.action, account.trade(evening.instruction)
        replayed.append([fills.filled[0], fills.requested[0], evening.verdict.proposal.scores[0]])
        if account.days[0] < days[-1]:
            account.next_day()
    filled, requested, raw = np.array(replayed)[days - days[0]].swapaxes(0, 1)
    is_raw = (recording.values % 1 != 0).any() or np.abs(recording.values).max() <= 1
    readings = {"shares filled": filled, "shares requested": requested} | ({"actions": raw} if is_raw else {})
    wrong = {
        kind: np.flatnonzero(np.abs(ours - recording.values) > ACTION_TOLERANCE) for kind, ours in readings.items()
    }
    # The reading that holds longest is the one that the file has.
    kind = max(wrong, key=lambda kind: wrong[kind][0] if len(wrong[kind]) else np.inf)
    if not len(wrong[kind]):
        return f"The {kind} match the recorded run on all {len(days):,} days."
    day, column = divmod(int(wrong[kind][0]), len(market.tickers))
    tied = requested[day, column] > 0 and (requested[day] == requested[day, column]).sum() > 1
    advice = "Check the tickers' order, the indicators, hmax, the stop, the cash and the normalisation."
    if tied and kind == "shares filled" and (filled[day] != requested[day]).any():
        advice = (
            "The cash ran out among equal orders, which FinRL ranks differently on different processors. "
            "Up to that day the runs agree, so the import is probably right: repeat it without the check."
        )
    raise VerificationError(
        f"First difference: {market.tickers[column]} on {recording.dates[day]}. The file has "
        f"{recording.values[day, column]:g} {kind} and Glassdesk has {readings[kind][day, column]:g}. {advice} "
        "The agent was not stored."
    )
