"""What leaves the machine has no ticker, name, date or amount in it. A model needs none: it only cites claims."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, product
from string import ascii_uppercase

COMPANIES = {
    "AAPL": "apple", "AMD": "advanced micro devices", "AMGN": "amgen", "AMZN": "amazon", "AXP": "american express|amex",
    "BA": "boeing", "BAC": "bank of america", "BBY": "best buy", "CAT": "caterpillar", "CRM": "salesforce",
    "CSCO": "cisco", "CVX": "chevron", "DIS": "disney", "GE": "general electric", "GOOGL": "google|alphabet",
    "GS": "goldman(?: sachs)?", "HD": "home depot", "HON": "honeywell", "INTC": "intel",
    "JNJ": "johnson(?: (?:&|and) johnson)?|j&j", "JPM": "j\\.?p\\.? ?morgan(?: chase)?", "KO": "coca[- ]?cola|coke",
    "LLY": "(?:eli )?lilly", "MCD": "mcdonald'?s", "META": "facebook", "MMM": "3m", "MRK": "merck", "MSFT": "microsoft",
    "NKE": "nike", "NVDA": "nvidia", "PEP": "pepsi(?:co)?", "PFE": "pfizer", "PG": "procter(?: (?:&|and) gamble)?|p&g",
    "RRC": "range resources", "TRV": "travelers", "TSLA": "tesla", "UNH": "united ?health", "V": "visa",
    "VZ": "verizon", "WBA": "walgreens", "WMT": "wal-?mart", "XOM": "exxon(?: ?mobil)?",
    "BTC-USD": "bitcoin", "ETH-USD": "ethereum",
}  # fmt: skip
"""These let a question name a company. Any other name is withheld all the same, as an unknown word."""

_QUESTION_WORDS = """
    a about after all also an and any are as at be because but by can case choose chose for from go has have here in
    input inputs into is it its just like made make much now of on one or other out over same see so still that the
    their them then there these this those time to today too up us very way we what what's where which why with you
    agent agents am anything bars before big bigger biggest bought buy buying buys cash change changed changes compare
    confident cost could day days decide decided did didn't different do does doesn't don't drive driver drivers drives
    drop dropped drove earlier earn earned explain fee fees flip good had happen happened hold holding holds how i if
    important instead invest isn't keep kept last least less likely little lose loss lost low lower main mainly many
    market matters me mean money more most my next no not nothing order orders others past pick plan prefer preference
    price profit rather recent reliable risk risky rule rules say sell selling sells share shares should small smaller
    sold stay stayed staying stays stock stocks stop sure switch switched switching tell than they tomorrow trade
    traded trading trust usual want wanted wants was wasn't week weight were when who will won't would yesterday
""".split()  # noqa: SIM905
_AMOUNT = re.compile(r"\d{4}-\d\d-\d\d|(?<![A-Za-z]-)(?<![\w.,])\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?")


def mentioned(text: str, tickers: Sequence[str]) -> dict[str, str]:
    """The tickers that a question names, each with a pattern for how it does. An everyday word counts in capitals."""
    everyday, found = {*_QUESTION_WORDS}, {}
    for ticker in tickers:
        symbol = re.escape(ticker) if ticker.lower() in everyday else f"(?i:{re.escape(ticker)})"
        pattern = rf"(?<![\w'])(?:{symbol}|(?i:{COMPANIES.get(ticker, '(?!)')}))(?!\w)"
        if re.search(pattern, text):
            found[ticker] = pattern
    return found


class Veil:
    """Each name gets its stand-in when it is first met, so that one request is consistent with itself."""

    def __init__(self, agents: Sequence[str], tickers: Sequence[str]) -> None:
        self._tickers, self._kinds = tickers, dict.fromkeys(tickers, "Stock") | dict.fromkeys(agents, "Agent")
        names = "|".join(map(re.escape, sorted(self._kinds, key=len, reverse=True)))
        self._names, self._stand_ins = re.compile(rf"(?<!\w)(?:{names})(?!\w)"), dict[str, str]()
        self._letters = {kind: _letters() for kind in ("Stock", "Agent")}

    def claim(self, text: str) -> str:
        text = self._names.sub(lambda found: self._stand_in(found[0]), text)
        return _AMOUNT.sub(lambda found: "[date]" if len(found[0]) == 10 and found[0][4] == "-" else "#", text)

    def question(self, text: str, known_words: Iterable[str]) -> str:
        """Only words that are known to be harmless go out, since no list of names and amounts could be complete."""
        harmless = {*_QUESTION_WORDS, *known_words}
        patterns = mentioned(text, self._tickers)
        patterns |= {name: rf"(?i:(?<!\w){re.escape(name)}(?!\w))" for name, k in self._kinds.items() if k == "Agent"}
        names, shown = list(patterns), []
        for found in re.finditer("|".join([*(f"({p})" for p in patterns.values()), r"'s\b|[\w']+|[?,]"]), text):
            if found.lastindex:
                shown.append(self._stand_in(names[found.lastindex - 1]))
            elif found[0] != "'s":
                is_name = found[0].istitle() and found.start() and found[0] != "I"
                shown.append(found[0] if found[0].lower() in {*harmless, "?", ","} and not is_name else "[…]")
        return re.sub(r"\[…\](?:,? \[…\])+", "[…]", re.sub(r" ([?,])", r"\1", " ".join(shown)))

    def _stand_in(self, name: str) -> str:
        if name not in self._stand_ins:
            self._stand_ins[name] = f"{self._kinds[name]} {next(self._letters[self._kinds[name]])}"
        return self._stand_ins[name]


def _letters() -> Iterator[str]:
    return ("".join(letters) for length in count(1) for letters in product(ascii_uppercase, repeat=length))
