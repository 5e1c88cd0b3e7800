"""The words that price files use for columns, months and tickers."""

import re
import unicodedata
from functools import lru_cache

from glassdesk.formats import plain

CURRENCIES = "usdt|usd|eur|gbp|gbx|jpy|chf|cad|aud|nzd|inr|cny|hkd|sgd|krw|sek|nok|dkk|pln|brl|mxn|zar"

# Where a file has several names for one column, the earlier one here wins.
_NAMES = {
    "date": "date tradedate tradingdate datadate datetime timestamp day tradingday datum fecha data dates "
    "tarih dato дата 日期 交易日期 日付 날짜 dt opentime timeopen time unix period",
    "ticker": "ticker tic symbol tickers symbols tickersymbol stocksymbol code tscode stockcode "
    "instrument stock asset security pair simbolo symbole 代码 股票代码 isin name company",
    "open": "open opening opn pxopen first eroffnung eroffnungskurs erster apertura abertura ouverture ouv "
    "otwarcie acilis откр 开盘 开盘价 始値 시가 adjopen adjustedopen",
    "high": "high highest pxhigh max maximum hoch tageshoch hochst maximo maxima massimo haut plushaut "
    "hoog najwyzszy yuksek макс 最高 最高价 高値 고가 adjhigh adjustedhigh",
    "low": "low lowest pxlow min minimum tief tagestief tiefst minimo minima bas plusbas laag najnizszy "
    "dusuk мин 最低 最低价 安値 저가 adjlow adjustedlow",
    "close": "close closing closelast pxclose schluss schlusskurs cierre fechamento cloture chiusura slot "
    "slotkoers zamkniecie kapanis 收盘 收盘价 終値 종가 settle settlement last "
    "pxlast lastclose lasttraded ltp zuletzt letzter ultimo dernier price kurs precio preco prezzo "
    "cours koers цена",
    "adj_close": "adjclose adjustedclose closeadj closeadjusted adjclosing adjustedclosing adjusted adj "
    "cierreajustado 調整後終値",
    "volume": "volume tickvol vol totalvolume pxvolume sharestraded totaltradedquantity stuck stuecke "
    "volumen volumi wolumen hacim объем 成交量 出来高 거래량 tickvolume adjvolume",
    "split": "split splits stocksplit stocksplits splitratio splitfactor splitcoefficient",
    "dividend": "dividend dividends dividendamount divcash cashdividend exdividend dividende dividendo",
    "currency": "currency ccy wahrung moneda devise",
    "event": "event action eventtype type",
    "value": "value amount nav netassetvalue navpershare rate level ratio",
    "other": "bid ask mid change chg changepercent percentchange return vwap marketcap sharesoutstanding",
}
_ROLES = {word: (role, rank) for role, words in _NAMES.items() for rank, word in enumerate(words.split())}
_INDICATOR = re.compile(r"macd[sh]?|boll(_ub|_lb)?|(rsi|cci|dx|adx|atr|wr|mfi)_\d+|close_\d+_[se]ma|vixy?|turbulence")
_MONTHS = ("jan|ene|gen", "feb|fev", "mar|mrz|mrt|maerz", "apr|abr|avr", "may|mai|mag|mei", "jun|juin|giu",
           "jul|juil|lug", "aug|ago|aou", "sep|set", "oct|okt|out|ott", "nov", "dec|dez|dic")  # fmt: skip
_FILE_NOISE = re.compile(
    r"\(\d+\)|\d{9,}|(19|20)\d\d(-?\d\d){0,2}|-|historical(data)?|history|data|daily|1?d|prices?|quotes?|export|copy"
    r"|dividends?|splits?|actions|events|download",
    re.IGNORECASE,
)


def fold(text: str) -> str:
    """Lower case without accents, and full-width letters as ordinary ones."""
    if text.isascii():
        return text.lower()
    bare = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return unicodedata.normalize("NFC", bare).lower().replace("ı", "i")


@lru_cache(maxsize=2**12)
def meaning(name: str) -> tuple[str, int]:
    """A column's role and the rank of its name among that role's. The role is empty for an unknown name."""
    name = fold(name).replace("%", " percent ")
    words = re.findall(r"[^\W_]+", re.sub(r"^\d\w?\. |(?<=.)[(\[](?!adj)[^)\]]*[)\]]", "", name))
    if len(words) > 1 and is_currency(words[-1]) and not words[0].startswith("vol"):  # That is turnover.
        words.pop()
    if len(words) > 5:  # A name, and then a sentence about it.
        words = words[: 2 if words[0].startswith("adj") else 1]
    key = "".join(words)
    return _ROLES.get(key) or _ROLES.get(re.sub(r"^price|prices?$", "", key), ("", 0))


def role(name: str) -> str:
    return meaning(name)[0]


def indicator(name: str) -> str | None:
    key = "_".join(fold(name).split())
    return key if _INDICATOR.fullmatch(key) else None


def is_currency(word: str) -> bool:
    return word.lower() in CURRENCIES.split("|")


def month_number(word: str) -> int | None:
    return next((n for n, starts in enumerate(_MONTHS, 1) if re.match(starts, word)), None)


def clean_ticker(text: str) -> str:
    uncoloured = re.sub(r"\x1b\[[\d;]*m", "", unicodedata.normalize("NFKC", text))
    return " ".join(plain(uncoloured).split()).upper()


def ticker_from_name(stem: str) -> str:
    """AAPL from `aapl`, `AAPL Historical Data (1)` or `yahoo_AAPL`."""
    words = re.split(r"[_ ]+", stem)
    words = [word for word in words if not _FILE_NOISE.fullmatch(word)] or words[:1]
    capitals = [word for word in words if word.isupper() and len(word) > 1]
    return clean_ticker(capitals[0] if len(capitals) == 1 and words[-1] in capitals else "_".join(words))
