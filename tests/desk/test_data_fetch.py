"""The real yfinance code against a stand-in for Yahoo. No socket is ever opened."""

import json
import os
import socket
from datetime import date
from urllib.parse import parse_qs, unquote, urlparse

import numpy as np
import pandas as pd
import pytest
import requests

from glassdesk.desk.data import list_datasets, load_prices
from glassdesk.desk.importing import Options, QuestionError, fetch, import_files
from glassdesk.engine.prices.history import to_histories
from glassdesk.errors import CancelledError, GlassdeskError, TryLaterError
from glassdesk.store import datasets
from tests.engine.prices.made_up import OHLC, as_traded, assert_bars, bars, with_events

# The default HTTP library bypasses Python's sockets, and yfinance chooses one when it is imported.
os.environ["YF_DISABLE_CURL_CFFI"] = "1"

ZONE = "America/New_York"
RECENT = str(date.today().year - 1)
ACME = with_events(bars(start=RECENT), splits={30: 4}, dividends={10: 6.0, 35: 7.0})


class Yahoo:
    def __init__(self):
        self.frames = {"ACME": ACME, "BOLT": with_events(bars(seed=1, start=RECENT))}
        self.about = {}
        self.troubles = []
        self.starts = []
        self.slept = 0

    def send(self, request, **_):
        url = urlparse(request.url)
        status, body = 200, "crumb"
        if "/chart/" in url.path:
            status, body = self._chart(unquote(url.path.rsplit("/")[-1]), parse_qs(url.query))
        elif "/quote" in url.path:
            body = json.dumps({"quoteResponse": {"result": []}})
        response = requests.Response()
        response.status_code, response._content, response.url = status, body.encode(), request.url
        return response

    def _chart(self, ticker, query):
        if self.troubles:
            if isinstance(trouble := self.troubles.pop(), Exception):
                raise trouble
            return trouble
        if ticker not in self.frames:
            error = {"code": "Not Found", "description": "No data found, symbol may be delisted"}
            return 404, json.dumps({"chart": {"result": None, "error": error}})
        frame = self.frames[ticker]
        stamps = (frame["date"] + pd.Timedelta("9.5h")).dt.tz_localize(ZONE).map(pd.Timestamp.timestamp)
        self.starts.append(start := int(query.get("period1", [0])[0]))
        frame = frame.assign(stamp=stamps.astype(int))[stamps >= start]
        columns = json.loads(frame.drop(columns="date").to_json(orient="columns", double_precision=15))
        columns = {name: list(values.values()) for name, values in columns.items()}
        rows = list(zip(columns["stamp"], columns["split"], columns["dividend"], strict=True))
        about = {"currency": "USD", "instrumentType": "EQUITY", "exchangeTimezoneName": ZONE}
        result = {
            "meta": about | {"regularMarketTime": int(stamps.max())} | self.about.get(ticker, {}),
            "timestamp": columns["stamp"],
            "indicators": {
                "quote": [{name: columns[name] for name in (*OHLC, "volume")}],
                "adjclose": [{"adjclose": columns["adj_close"]}],
            },
            "events": {
                "splits": {at: {"date": at, "numerator": n, "denominator": 1} for at, n, _ in rows if n},
                "dividends": {at: {"date": at, "amount": paid} for at, _, paid in rows if paid},
            },
        }
        return 200, json.dumps({"chart": {"result": [result], "error": None}})


@pytest.fixture(autouse=True)
def yahoo(monkeypatch):
    from yfinance._http import HAS_CURL_CFFI

    assert not HAS_CURL_CFFI, "yfinance was imported before its transport could be replaced"
    stand_in = Yahoo()
    monkeypatch.setattr(requests.adapters.HTTPAdapter, "send", staticmethod(stand_in.send))
    for owner, name in ((socket.socket, "connect"), (socket, "getaddrinfo")):
        monkeypatch.setattr(owner, name, lambda *_, **__: pytest.fail("The network was used."))
    monkeypatch.setattr("time.sleep", lambda seconds: setattr(stand_in, "slept", stand_in.slept + seconds))
    return stand_in


def stored(workspace, added):
    return to_histories(load_prices(workspace, added.dataset))


def names(workspace):
    with workspace.database.reading() as connection:
        return list(datasets.list_datasets(connection))


def test_a_download_keeps_prices_and_events(workspace, yahoo):
    added = fetch(workspace, ["acme,", "BOLT"], "mine")
    assert_bars(stored(workspace, added)["ACME"], ACME)
    assert (added.dataset.events_known, added.dataset.currency, added.dataset.source) == (
        True,
        "USD",
        "yahoo",
    )
    assert date.today().year - date.fromtimestamp(max(yahoo.starts)).year == 15


def test_dow30_has_its_index_and_may_lack_a_delisted_member(cli, yahoo):
    from glassdesk.engine.prices.yahoo import DOW30

    yahoo.frames = dict.fromkeys({*DOW30, "^DJI"} - {"WBA"}, ACME[:5])
    result = cli("data", "fetch", "dow30", "--name", "dow", "--json").json
    assert (len(result["tickers"]), result["index"]) == (30, "^DJI")
    assert any(line.startswith("WBA: nothing was downloaded") for line in result["notes"])


def test_an_update_takes_the_new_scale_and_leaves_pinned_prices(workspace, yahoo):
    early = as_traded(ACME)[:25]
    yahoo.frames["ACME"] = early = with_events(early, dividends=early["dividend"])
    before = fetch(workspace, ["ACME"], "mine")
    with workspace.database.writing() as connection:
        connection.execute(
            "INSERT INTO sessions (name, snapshot, card) VALUES ('s', ?, '{}')", [before.dataset.snapshot]
        )
    yahoo.frames["ACME"] = ACME
    assert_bars(stored(workspace, fetch(workspace, [], "mine"))["ACME"], ACME)
    assert_bars(stored(workspace, before)["ACME"], early)
    assert fetch(workspace, ["BOLT"], "mine").dataset.tickers == ("ACME", "BOLT")
    assert fetch(workspace, ["BOLT"], "mine", Options("replace")).dataset.tickers == ("BOLT",)


def test_a_download_joins_imported_prices_only_when_told_to(workspace, tmp_path):
    ACME[:20].to_csv(tmp_path / "ACME.csv")
    import_files(workspace, [tmp_path / "ACME.csv"], "mine")
    with pytest.raises(QuestionError, match="--append"):
        fetch(workspace, ["ACME"], "mine")
    added = fetch(workspace, [], "mine", Options("append", since=ACME["date"][15].date()))
    assert_bars(stored(workspace, added)["ACME"], ACME)


@pytest.mark.parametrize(
    ("trouble", "message"),
    [
        ((429, "Too Many Requests"), "limiting requests"),
        (requests.ConnectionError("no route"), "Cannot reach Yahoo"),
        (requests.Timeout("slow"), "Cannot reach Yahoo"),
        ((200, "<html>Hello</html>"), "error page"),
        ((503, "Will be right back"), "error page"),
        ((200, "{}"), "error page"),
        (
            (500, '{"chart": {"result": null, "error": {"code": "Internal", "description": "Oops"}}}'),
            "error page",
        ),
    ],
)
@pytest.mark.parametrize("seen_before", [False, True])
def test_passing_troubles_are_told_apart(workspace, yahoo, trouble, message, seen_before):
    if seen_before:  # Then yfinance knows the time zone, and fails at another place.
        fetch(workspace, ["ACME"], "other")
    yahoo.troubles = [trouble] * 50
    with pytest.raises(TryLaterError, match=message):
        fetch(workspace, ["ACME"], "mine")
    assert "mine" not in names(workspace)
    assert (yahoo.slept > 0) == (message == "limiting requests")


def test_a_rate_limit_is_waited_out_unless_the_user_cancels(workspace, yahoo):
    def cancel(step):
        if "pause" in step.note:
            raise CancelledError

    yahoo.troubles = [(429, "")] * 4
    with pytest.raises(CancelledError):
        fetch(workspace, ["ACME"], "mine", report=cancel)
    assert fetch(workspace, ["ACME"], "mine").dataset.tickers == ("ACME",)
    assert yahoo.slept == 2


def test_an_unknown_symbol_stops_the_download(cli, workspace):
    for tickers in (["NOPE"], ["ACME", "NOPE"]):
        outcome = cli("data", "fetch", *tickers, "--name", "mine")
        assert (outcome.status, names(workspace)) == (2, [])
        assert "no prices for NOPE" in outcome.err
    assert cli("data", "fetch", "ACME", "NOPE", "--name", "mine", "--skip-missing").status == 0


@pytest.mark.parametrize("tickers", [[], ["../x"]])
def test_symbols_are_checked_first(workspace, yahoo, tickers):
    with pytest.raises(GlassdeskError, match=r"such as AAPL|not a Yahoo symbol"):
        fetch(workspace, tickers, "mine")
    assert not yahoo.starts


def test_a_delisted_ticker_keeps_its_history(workspace, yahoo):
    yahoo.frames["BOLT"] = yahoo.frames["BOLT"][:20]
    fetch(workspace, ["ACME", "BOLT"], "mine")
    gone = yahoo.frames.pop("BOLT")
    assert_bars(stored(workspace, fetch(workspace, [], "mine"))["BOLT"], gone)


def test_mixed_currencies_are_refused(workspace, yahoo):
    yahoo.about["BOLT"] = {"currency": "EUR"}
    with pytest.raises(GlassdeskError, match="ACME is in USD and BOLT is in EUR"):
        fetch(workspace, ["ACME", "BOLT"], "mine")


@pytest.mark.parametrize(
    "reply", [ACME[10:], ACME[:-1], ACME.assign(close=ACME["close"][:9]), ACME.assign(close=np.nan)]
)
def test_a_partial_reply_changes_nothing(workspace, yahoo, reply):
    before = fetch(workspace, ["ACME"], "mine").dataset
    yahoo.frames["ACME"] = reply
    with pytest.raises(TryLaterError, match="incomplete"):
        fetch(workspace, [], "mine")
    assert list_datasets(workspace)["mine"] == before


def test_a_reply_that_stops_long_before_the_last_trade_is_partial(workspace, yahoo):
    yahoo.about["ACME"] = {"regularMarketTime": int(pd.Timestamp.now(ZONE).timestamp())}
    with pytest.raises(TryLaterError, match="though it last traded"):
        fetch(workspace, ["ACME"], "mine")


@pytest.mark.parametrize(("time", "rows"), [("12:00", 39), ("16:05", 39), ("18:00", 40)])
def test_a_bar_counts_once_its_day_has_closed(workspace, yahoo, monkeypatch, time, rows):
    today = ACME["date"].iloc[-1].date()
    end = int(pd.Timestamp(f"{today} 16:00", tz=ZONE).timestamp())
    hours = {"start": end - 23_400, "end": end, "gmtoffset": -18_000, "timezone": "EST"}
    yahoo.about["ACME"] = {"currentTradingPeriod": {"regular": hours}}
    monkeypatch.setattr("glassdesk.engine.prices.yahoo._now", lambda _: pd.Timestamp(f"{today} {time}", tz=ZONE))
    assert_bars(stored(workspace, fetch(workspace, ["ACME"], "mine"))["ACME"], ACME[:rows])


@pytest.mark.parametrize("answer", [0, 1])
def test_a_jump_is_asked_about_only_once(workspace, yahoo, answer):
    yahoo.frames["ACME"] = with_events(as_traded(ACME))
    with pytest.raises(QuestionError, match="4-for-1") as asked:
        fetch(workspace, ["ACME"], "mine")
    first = stored(workspace, fetch(workspace, ["ACME"], "mine", asked.value.answers[answer].options))
    again = stored(workspace, fetch(workspace, [], "mine"))
    np.testing.assert_array_equal(again["ACME"]["close"], first["ACME"]["close"])
