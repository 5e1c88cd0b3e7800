"""Bad rows are refused or reported, and never pass in silence."""

import numpy as np
import pytest

from glassdesk.engine.prices import history, sheets
from glassdesk.errors import GlassdeskError
from tests.engine.prices.made_up import assert_bars, bars

START = "date,close\n2021-03-15,10\n"
END = "\n2021-03-18,11\n"

FAULTS = [
    (
        START + "2021-03-15,10.5" + END,
        r"two values for the close: 10 \(ACME.csv, row 2\) and 10.5 \(ACME.csv, row 3",
    ),
    (START + "\n2021-03-16,0" + END, "row 4: '0' cannot be the close"),
    ("A title\n" + START + "2021-03-16,(4.5)" + END, r"row 4: '\(4.5\)' cannot be the close"),
    (START + "2021-03-16,about 10" + END, "row 3: 'about 10' is not a number"),
    (START + "2021-03-16,inf" + END, "row 3: 'inf' is not a number"),
    (START + "2021-02-30,10" + END, "row 3: '2021-02-30' is not a date"),
    (START + ",10" + END, "row 3: '' is not a date"),
    (START + "2021-03-16,1,010.5" + END, "row 3: '010.5' lies beyond the last named column"),
    (START + '2021-03-16,"10' + END * 2, "row 3: a quotation mark is never closed"),
    ("date;close\n2021-03-15;10,5\n2021-03-16;10,6\n2021-03-17;10.7\n", "row 4: '10.7' is not a number"),
    ("date,close\n13/03/2021,1\n03/14/2021,1\n", "cannot be day first"),
    (
        "date,close,volume\n2021-03-15,10.5,7\n2021-03-16,10.5,7\n2021-03-17,1",
        "row 4: the file stops in the middle",
    ),
    ("date,tic,close\n2021-03-15,A,1\n2021-03-16,,1\n", "row 3 has no ticker"),
    (
        "date,open,high,low,close\n2021-03-15,9,11,8,10\n2021-03-16,9,11,8,70\n",
        "row 3: the close of 70 is far",
    ),
    ("date,open,high,low,volume\n2021-03-15,9,11,8,100\n", "no column that is known as the close"),
    ("date,close,close\n2021-03-15,9,11\n", "both 'close' and 'close'"),
    ("date,A,date,B\n2021-03-15,9,2021-03-16,11\n", "side by side"),
    ("2021-03-15,9.5,3.5,7.5\n", "has no header"),
    ("date,tic,close,currency\n2021-03-15,A,1,USD\n2021-03-15,B,1,EUR\n", "A is in USD and B is in EUR"),
    ("date,close\n" + "".join(f"2021-03-15 1{n}:00,1{n}\n" for n in range(6)), "intraday"),
    ("date,time,close\n" + "".join(f"20210315,1{n}0000,1{n}\n" for n in range(6)), "intraday"),
    (bars(100)[::5].to_csv(index=False), "about 7 days apart"),
    ("date,close\n2021-03-15,null\n", "no closes"),
    ("date,tic,event,value\n2021-03-15,A,split,2\n", "no closes"),
    (
        "date,open,close\n2021-03-15,1,2\ndate,close,open\n2021-03-16,2,1\n",
        "row 3: 'close' stands below 'open'",
    ),
    (bars().to_csv(index=False).replace("2021-03-09", "2012-03-09"), "row 8: '2012-03-09' reads as"),
    ("date,Bid,Ask\n2021-03-15,9,9.1\n", "--close Bid"),
    (bars().assign(Vaihto=[10, 30] * 20)[["date", "Vaihto"]].assign(Kurssi=5).to_csv(), "--close Kurssi"),
    ("date,close\n2021-02-30,9.5" + END, "row 2: '2021-02-30' is not a date"),
    ("date,close\n", "has no prices"),
    ("", "has no prices"),
]


@pytest.mark.parametrize(("text", "message"), FAULTS, ids=[message for _, message in FAULTS])
def test_refusals_name_the_cause(read, text, message):
    with pytest.raises(GlassdeskError, match=message):
        read(text)


@pytest.mark.parametrize("name", ["a.csv", "a.csv.gz", "a.xlsx", "a.parquet"])
def test_a_file_that_is_not_what_its_name_says(read, name):
    with pytest.raises(GlassdeskError, match=name):
        read(np.random.default_rng(0).bytes(2_000), name)


@pytest.mark.parametrize(("module", "limit"), [(sheets, "MOST_BYTES"), (history, "MOST_CELLS")])
def test_limits_of_size(read, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 10)
    with pytest.raises(GlassdeskError, match="fewer tickers or a shorter period"):
        read(bars())


def test_skipped_rows_are_counted(read, notes):
    prices = read(START + "2021-03-15,10.0\n2021-03-16,null\n2021-03-17,#DIV/0!" + END + "Total,21\n")
    assert prices.close.ravel().tolist() == [10, 11]
    assert {
        "Skipped 1 row without a date (first: ACME.csv, row 7).",
        "Skipped 2 rows without a close (first: ACME.csv, row 4).",
        "Skipped 1 row that repeated an earlier one (first: ACME.csv, row 3).",
    } <= set(notes.lines())


def test_a_good_close_outlives_a_bad_range(histories, notes):
    written, expected = bars(), bars()
    written.loc[3, "open"], expected.loc[3, "open"] = 0, np.nan
    written.loc[5, "open"] *= 1.2
    expected.loc[5, ["open", "high", "low"]] = np.nan
    assert_bars(histories(written)["ACME"], expected)
    assert "Kept 1 row with a zero or missing open, high or low (first: ACME on 2021-03-04)." in notes.lines()


@pytest.mark.parametrize("seed", range(4))
def test_damage_never_ends_in_a_traceback_or_an_impossible_price(read, seed):
    random = np.random.default_rng(seed)
    clean = bars(8).assign(tic="A", split=0).to_csv(index=False)
    for _ in range(30):
        text = list(clean)
        for place in random.integers(len(text), size=3):
            text[place] = random.choice(["", ",", "\n", '"', "-", "x", "0", ".", "é", ";", " ", "e99"])
        try:
            prices = read("".join(text))
        except GlassdeskError as error:
            assert str(error)
        else:
            closes = prices.adj_close[~np.isnan(prices.close)]
            assert (closes > 0).all() and np.isfinite(closes).all() and (np.diff(prices.dates) > 0).all()
