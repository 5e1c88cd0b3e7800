"""The same bars, however the file is arranged."""

import gzip
import json

import numpy as np
import pandas as pd
import pytest

from glassdesk.engine.prices.options import QuestionError
from glassdesk.engine.prices.words import ticker_from_name
from glassdesk.errors import GlassdeskError
from tests.engine.prices.made_up import assert_bars, bars

ACME = bars()
CLEAN = ACME.to_csv(index=False)
HEADER, BODY = CLEAN.split("\n", 1)
PAIR = {"LOW": bars(seed=1), "NA": bars(seed=2, level=30)}
WIDE = pd.concat({ticker: frame.set_index("date") for ticker, frame in PAIR.items()}, axis=1)
LONG = pd.concat(frame.assign(Symbol=ticker) for ticker, frame in PAIR.items())

SAME_BARS = {
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", "   "),
    "spaces after commas": CLEAN.replace(",", ", "),
    "old line ends": CLEAN.replace("\n", "\r"),
    "blank lines": CLEAN.replace("\n", "\r\n\r\n"),
    "trailing separators": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "titles": "sep=,\nACME Corp, daily,,,,\nExported,2021-06-30\nRows,40\n\n" + CLEAN,
    "comments": "# Exported: 2021-06-30\nLast price,17\n2021-06-30,done\n" + CLEAN.replace(",", ", "),
    "footers": CLEAN + ",,,,,\nTotal,1,2,3,4,5\nDownloaded on 06-30-2021",
    "units": f"{HEADER}\n,USD,USD,USD,USD,-\n{BODY}",
    "group names": f"Details,Values,,,,\n{CLEAN}",
    "pasted twice": CLEAN + CLEAN,
    "no header": BODY,
    "no header, close first": ACME[["date", "close", "high", "low", "open", "volume"]].to_csv(
        header=False, index=False
    ),
    "no header but a title": "ACME Corp\n" + BODY,
    "no name for the dates": HEADER.removeprefix("date,") + "\n" + BODY,
    "row numbers": ACME.to_csv(),
    "reversed": ACME.iloc[::-1, ::-1].to_csv(index=False),
    "wordy": "Trade Date,Open Price,HIGH (USD),Low USD,Closing price,Vol.\n" + BODY,
    "numbered": "timestamp,1. open,2. high,3. low,4. close,5. volume\n" + BODY,
    "letters": "t,o,h,l,c,v\n" + BODY,
    "decoys": ACME.assign(**{"Prev Close": 1, "Last": 2, "Change %": -3, "Note": "a\nb"}).to_csv(index=False),
    "three header rows": f"Price,{HEADER[5:]}\nTicker{',acme' * 5}\nDate,,,,,\n{BODY}",
    "utf-16": CLEAN.encode("utf-16"),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "windows": ("Datum,Eröffnung,Hoch,Tief,Schluss (€),Stück\n" + BODY).encode("cp1252"),
    "chinese": "日期,开盘,最高,最低,收盘,成交量\n" + BODY,
}


@pytest.mark.parametrize("form", SAME_BARS)
def test_one_ticker(histories, form):
    assert_bars(histories(SAME_BARS[form])["ACME"], ACME)


def flat(pattern):
    return WIDE.set_axis([pattern.format(*names) for names in WIDE.columns], axis=1)


WRITERS = {
    "long.csv": lambda path: LONG.sample(frac=1, random_state=0).to_csv(path, index=False),
    "long.CSV.GZ": lambda path: path.write_bytes(gzip.compress(LONG.to_csv(index=False).encode())),
    "long.parquet": lambda path: LONG.astype({"Symbol": "category"}).assign(tags=[[1]] * 80).to_parquet(path),
    "long.xlsx": lambda path: LONG.to_excel(path, index=False, startrow=2, startcol=1),
    "by ticker.csv": WIDE.to_csv,
    "by field.csv": WIDE.swaplevel(axis=1).sort_index(axis=1).to_csv,
    "by ticker.xlsx": WIDE.to_excel,
    "by field.xlsx": WIDE.swaplevel(axis=1).sort_index(axis=1).to_excel,
    "zoned.parquet": WIDE.swaplevel(axis=1).tz_localize("Asia/Tokyo").to_parquet,
    "dotted.csv": flat("{}.{}").to_csv,
    "suffixed.csv": flat("{1}_{0}").to_csv,
}


@pytest.mark.parametrize("name", WRITERS)
def test_several_tickers(histories, tmp_path, name):
    WRITERS[name](tmp_path / name)
    found = histories(tmp_path / name)
    assert found.keys() == PAIR.keys()
    for ticker, frame in PAIR.items():
        assert_bars(found[ticker], frame)


def test_a_folder_and_a_workbook_name_their_tickers(histories, tmp_path, notes):
    folder = tmp_path / "prices"
    folder.mkdir()
    for name in ("README.txt", "chart.png", ".hidden.csv"):
        (folder / name).write_text("Nothing to see.")
    ACME[:20].to_csv(folder / "acme_2020.csv")
    ACME[20:].to_csv(folder / "acme_2021.csv")
    with pd.ExcelWriter(folder / "book.xlsx") as book:
        for tab, frame in {"Notes": pd.DataFrame(["Exported on 2021-06-30"]), **PAIR}.items():
            frame.to_excel(book, sheet_name=tab, index=False)
    found = histories(folder)
    assert found.keys() == {"ACME", *PAIR}
    assert_bars(found["ACME"], ACME)
    assert "chart.png and README.txt: left out, as not a kind of price file." in notes.lines()


@pytest.mark.parametrize(
    ("stem", "ticker"),
    [("aapl", "AAPL"), ("BRK.B", "BRK.B"), ("BRK_B", "BRK_B"), ("MSFT Historical Data (1)", "MSFT"),
     ("yahoo_BTC-USD_2020", "BTC-USD"), ("2010", "2010"), ("D", "D"), ("US_apple", "US_APPLE")],
)  # fmt: skip
def test_ticker_from_a_file_name(stem, ticker):
    assert ticker_from_name(stem) == ticker


def test_columns_of_closes_are_tickers_whatever_they_spell(read):
    prices = read("Date,low,C,V,OPEN,10107,CCI,Remarks\n2021-03-01,1,2,3,4,5,,ok\n2021-03-02,1,2,3,4,5,6,ok\n")
    assert prices.tickers == ("10107", "C", "CCI", "LOW", "OPEN", "V")
    np.testing.assert_array_equal(prices.close, [[5, 2, np.nan, 1, 4, 3], [5, 2, 6, 1, 4, 3]])


def test_one_name_with_a_known_word_does_not_hide_the_other_tickers(read):
    assert read("Date,KO,MAX,Gold Price\n2021-03-01,1,2,3\n").tickers == ("GOLD PRICE", "KO", "MAX")


def test_tickers_stay_text(read):
    rows = "".join(f"2021-03-01,{ticker},1.5\n" for ticker in ("0700", " nan ", "\x1b[31mx\x07", "1E5"))
    assert read("date,tic,close\n" + rows).tickers == ("0700", "1E5", "NAN", "X")


def test_bars_under_unknown_names_are_not_taken_for_tickers(histories):
    text = "Pvm,Avaus,Ylin,Alin,Päätös,Vaihto\n" + BODY
    with pytest.raises(QuestionError, match="no column that is known as the close") as asked:
        histories(text)
    assert asked.value.answers[3].options.close_column == "Päätös"
    assert_bars(histories(text, close_column="Päätös")["ACME"], ACME[["date", "close"]])


def test_indicator_columns_are_kept(read):
    prices = read(ACME.assign(MACD=-0.5, rsi_30=np.inf, close_30_sma=7, day=3))
    assert list(prices.indicators) == ["close_30_sma", "macd", "rsi_30"]
    assert (prices.indicators["macd"] == -0.5).all() and np.isnan(prices.indicators["rsi_30"]).all()


def test_real_exports(histories, real_data):
    exports = json.loads((real_data / "exports" / "expected.json").read_text())
    with pytest.raises(GlassdeskError, match="intraday"):
        histories(real_data / "exports" / "yfinance_download_3row_header_hourly_SPY.csv")
    for name, expected in exports.items():
        if "hourly" in name:
            continue
        found = histories(real_data / "exports" / name)
        tickers = expected.get("tickers", dict.fromkeys(found, expected))
        assert found.keys() == tickers.keys()
        for ticker, facts in tickers.items():
            history = found[ticker]
            assert len(history.dates) == facts["rows"], name
            for end, day in (("first", 0), ("last", -1)):
                close = facts[f"{end}_close"]
                assert str(history.dates[day]) == facts[f"{end}_date"], name
                assert history["close"][day] == pytest.approx(close), name
                assert history["adj_close"][day] == pytest.approx(facts[f"{end}_adj_close"] or close), name
