"""When the markets of some tickers open and close."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime
from functools import cache
from importlib import metadata

import pandas as pd

from glassdesk.settings import home_folder

_BY_SUFFIX = {
    "AS": "XAMS", "AX": "XASX", "BO": "XBOM", "BR": "XBRU", "CO": "XCSE", "DE": "XETR", "F": "XFRA", "HE": "XHEL",
    "HK": "XHKG", "KS": "XKRX", "L": "XLON", "MC": "XMAD", "MI": "XMIL", "NS": "XBOM", "OL": "XOSL", "PA": "XPAR",
    "SA": "BVMF", "SI": "XSES", "ST": "XSTO", "SW": "XSWX", "T": "XTKS", "TO": "XTSE", "VI": "XWBO",
}  # fmt: skip
"""Yahoo's suffixes."""
WEEKDAYS, EVERY_DAY = "24/5", "24/7"


class Hours:
    """Each ticker's exchange is told from its suffix. Without one it is New York, or weekdays in another currency."""

    def __init__(self, tickers: Iterable[str], currency: str | None, days_per_year: int) -> None:
        usual = EVERY_DAY if days_per_year > 330 else "XNYS" if currency in (None, "USD") else WEEKDAYS
        self._exchanges = {t: _BY_SUFFIX.get(t.partition(".")[2], usual) for t in tickers}

    def is_shut(self, ticker: str, day: date) -> bool:
        return pd.Timestamp(day) not in _schedule(self._exchanges[ticker], day).index

    def first_unfinished(self, moment: datetime) -> date:
        """The earliest day on which some of the markets had yet to close."""
        return min(table.index[table["close"] > moment][0].date() for table in self._schedules(moment.date()))

    def next_close(self, day: date) -> datetime:
        """When the first trading day after this one is over everywhere."""
        closes = [table["close"][table.index > pd.Timestamp(day)].iloc[0] for table in self._schedules(day)]
        return max(closes).to_pydatetime()

    def evening_before_open(self, moment: datetime) -> date:
        """The trading day whose orders fill at the first open after a moment."""
        return max(table.index[table["open"] <= moment][-1].date() for table in self._schedules(moment.date()))

    def _schedules(self, day: date) -> list[pd.DataFrame]:
        return [_schedule(exchange, day) for exchange in set(self._exchanges.values())]


def now() -> datetime:
    return datetime.now(UTC)


def _schedule(exchange: str, day: date) -> pd.DataFrame:
    return _around_year(exchange, day.year)


@cache
def _around_year(exchange: str, year: int) -> pd.DataFrame:
    """Kept on disk, since building a calendar would be a sixth of a paper step."""
    name = f"{exchange.replace('/', '-')}-{year}-{metadata.version('exchange-calendars')}.parquet"
    path = home_folder() / "calendars" / name
    with suppress(OSError, ValueError):
        return pd.read_parquet(path)
    import exchange_calendars

    try:
        table = exchange_calendars.get_calendar(exchange, date(year - 1, 12, 1), date(year + 1, 1, 31)).schedule
    except ValueError:  # Some exchanges' holidays are known only for certain years.
        return _around_year(WEEKDAYS, year)
    with suppress(OSError):
        path.parent.mkdir(exist_ok=True)
        table.to_parquet(path)
    return table
