"""The same bars, however dates and numbers are spelled."""

from dataclasses import asdict

import numpy as np
import pandas as pd
import pytest

from glassdesk.engine.prices.options import QuestionError
from tests.engine.prices.made_up import OHLC, assert_bars, bars

ACME = bars()
DAYS = ACME["date"]
PATTERNS = ["%Y%m%d", "%Y/%m/%d", "%Y.%m.%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m-%d-%y", "%y-%m-%d",
            "%d %b %Y", "%d-%b-%y", "%B %d, %Y", "%a, %d %b %Y", "%A %m/%d/%Y", "%d%b%Y", "%Y年%m月%d日",
            "%Y-%m-%dT00:00:00.000Z", "%m/%d/%Y 4:00:00 PM", "%Y-%m-%d 16:00 EST"]  # fmt: skip
MARKS = [("", "."), (",", "."), ("'", "."), ("", ","), (".", ","), ("\xa0", ",")]


def unix(zone, hours=0):
    return (DAYS + pd.Timedelta(hours=hours)).dt.tz_localize(zone).map(pd.Timestamp.timestamp).astype(int)


DATES = {
    **{pattern: DAYS.dt.strftime(pattern) for pattern in PATTERNS},
    "spanish": DAYS.dt.strftime("%d de %B de %Y").str.replace("March", "marzo").str.replace("April", "abril"),
    "serial": (DAYS - pd.Timestamp("1899-12-30")).dt.days,
    "offsets": DAYS.dt.tz_localize("Asia/Tokyo"),
    "milliseconds": unix("UTC") * 1000,
    "New York's close": unix("America/New_York", 16),
    "Tokyo's midnight": unix("Asia/Tokyo"),
    "Sydney's open": unix("Australia/Sydney", 10),
    "London's midnight in UTC": DAYS.dt.tz_localize("Europe/London").dt.tz_convert("UTC"),
    "UTC's midnight in New York": DAYS.dt.tz_localize("UTC").dt.tz_convert("America/New_York"),
}


@pytest.mark.parametrize("spelling", DATES)
def test_dates(histories, spelling):
    assert_bars(histories(ACME.assign(date=DATES[spelling]))["ACME"], ACME)


def test_a_time_zone_places_the_days_of_a_market_without_weekends(read):
    days = pd.date_range("2021-03-01", periods=10, tz="Asia/Seoul")
    prices = read(pd.DataFrame({"time": days.tz_convert("UTC"), "close": 5}), time_zone="Asia/Seoul")
    assert prices.dates.tolist() == list(days.date)


@pytest.mark.parametrize("seed", range(30))
def test_any_mix_of_spellings(histories, seed):
    random = np.random.default_rng(seed)

    def any_of(choices):
        return choices[random.integers(len(choices))]

    frame = bars(seed=seed, level=any_of([3.0, 900.0, 40_000.0]))
    (group, point), money = any_of(MARKS), any_of(["{}", "${}", "{} €", "USD {}", "R$ {}"])
    marks = str.maketrans({",": group, ".": point})
    written = frame.assign(
        date=frame["date"].dt.strftime(any_of(PATTERNS)),
        volume=frame["volume"].map(lambda size: f"{size / 1e6:.3f}M".translate(marks)),
        **{name: frame[name].map(lambda value: money.format(f"{value:,.2f}".translate(marks))) for name in OHLC},
    )
    shuffled = written.iloc[:: any_of([1, -1]), random.permutation(6)].rename(columns=any_of([str.upper, str.title]))
    text = any_of(["", "Prices of ACME\n\n"]) + shuffled.to_csv(index=False, sep=any_of(",;\t|"))
    assert_bars(histories(text.encode(any_of(["utf-8", "utf-16", "utf-8-sig"])))["ACME"], frame)


@pytest.mark.parametrize(
    ("text", "flags", "last_bars"),
    [
        (
            "date,close\n01/02/2021,5\n01/03/2021,6\n",
            ["--dates day-first", "--dates month-first"],
            [("2021-03-01", 6), ("2021-01-03", 6)],
        ),
        (
            "date;close\n2021-03-01;1,234\n2021-03-02;1,250\n",
            ["--decimal point", "--decimal comma"],
            [("2021-03-02", 1250), ("2021-03-02", 1.25)],
        ),
    ],
)
def test_what_the_file_cannot_show_is_asked(read, text, flags, last_bars):
    with pytest.raises(QuestionError) as asked:
        read(text)
    assert [answer.flag for answer in asked.value.answers] == flags
    answered = [read(text, **asdict(answer.options)) for answer in asked.value.answers]
    assert [(str(prices.dates[-1]), prices.close[-1, 0]) for prices in answered] == last_bars


def test_one_late_cell_settles_the_decimal_mark(read):
    frame = bars(300).assign(close="1.250")[["date", "close"]]
    frame.loc[299, "close"] = "1.250,5"
    assert read(frame.to_csv(index=False, sep=";")).close[0, 0] == 1250


def test_an_answer_does_not_override_what_a_file_shows(histories):
    found = histories(ACME.assign(date=DATES["%m/%d/%Y"]), dates="day-first", decimal="comma")
    assert_bars(found["ACME"], ACME)
