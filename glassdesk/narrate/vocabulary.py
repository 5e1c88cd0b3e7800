"""What each player is called, and how its value is put in words."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from glassdesk.formats import number, price, signed
from glassdesk.records.explanation import CASH, HOLDING, HOLDINGS, OTHER_STOCKS, SHARES_HELD, Bar, split_input
from glassdesk.records.features import MARKET_REGIME, REGIMES, STATIC_WEIGHT, TURBULENCE
from glassdesk.records.goal import INFLATION, LAST_RETURN, MIX_SHARE, WEALTH, YEARS_LEFT
from glassdesk.records.motifs import BANDS, DIRECTION, LEVEL, MARKET, MOMENTUM, OTHER, POSITION


@dataclass(frozen=True)
class Term:
    plain: str
    """The name for a novice."""
    technical: str
    meaning: str
    """For the glossary."""
    spell: Callable[[float], str]
    topic: str
    """A noun phrase that says nothing of the value: "because of …"."""
    higher: str = ""
    lower: str = ""
    """Clauses for a value above and below the reference's: "because … than usual"."""
    pattern: str = ""
    """The topic when the feature is taken across all stocks. Empty if it is not a ticker's own."""
    motif: str = OTHER


def _whole(value: float) -> str:
    return number(value, 0)


def _percent(value: float) -> str:
    return f"{number(value)}%"


def _daily(value: float) -> str:
    return f"{number(value)}% a day"


def _regime(value: float) -> str:
    return REGIMES[round(value)] if value == round(value) else ""


TERMS = {
    "macd_percent": Term(
        "Price trend",
        "MACD",
        "The 12-day average price less the 26-day one, as a percentage of the price. Above zero, the price is rising.",
        lambda value: f"{signed(value)}%",
        "the stock's price trend",
        "the stock's price trend is more positive",
        "the stock's price trend is more negative",
        "the stocks' price trends",
        motif=MOMENTUM,
    ),
    "rsi": Term(
        "Gains vs losses",
        "RSI-30",
        "Recent gains as a share of all recent moves, from 0 to 100. Above 50, gains have outweighed losses.",
        _whole,
        "the stock's recent gains and losses",
        "the stock's recent run has been stronger",
        "the stock's recent run has been weaker",
        "the stocks' recent gains and losses",
        motif=MOMENTUM,
    ),
    "cci": Term(
        "Price vs average",
        "CCI-30",
        "How far the price is from its 30-day average, against how far it usually is. Beyond ±100 is far.",
        lambda value: signed(value, 0),
        "how far the price is from its recent average",
        "the price, set against its recent average, is higher",
        "the price, set against its recent average, is lower",
        "how far prices are from their recent averages",
        motif=MOMENTUM,
    ),
    "dx": Term(
        "One-way movement",
        "DX-30",
        "How one-sided the last 30 days' moves were, up or down, from 0 to 100.",
        _whole,
        "how one-sided the price moves have been",
        "the price moves have been more one-sided",
        "the price moves have been less one-sided",
        "how one-sided price moves have been",
        motif=DIRECTION,
    ),
    "band_position": Term(
        "Place in range",
        "Bollinger %B",
        "Where the price sits between its Bollinger bands, two deviations either side of the 20-day average. "
        "0% is the lower band and 100% the upper.",
        lambda value: f"{_whole(value)}%",
        "where the price sits in its recent range",
        "the price sits higher in its recent range",
        "the price sits lower in its recent range",
        "where prices sit in their recent ranges",
        motif=BANDS,
    ),
    "band_width": Term(
        "Width of range",
        "Bollinger width",
        "The distance between the Bollinger bands, as a percentage of the 20-day average price.",
        _percent,
        "the width of the stock's recent price range",
        "the stock's recent price range is wider",
        "the stock's recent price range is narrower",
        "the width of recent price ranges",
        motif=BANDS,
    ),
    "volatility": Term(
        "Daily swings",
        "Volatility",
        "The standard deviation of the last 30 daily returns.",
        _daily,
        "the size of the stock's daily swings",
        "the stock's daily swings are bigger",
        "the stock's daily swings are smaller",
        "the size of each stock's daily swings",
        motif=BANDS,
    ),
    "market_volatility": Term(
        "Market swings",
        "Market volatility",
        "The standard deviation of the last 30 daily returns of the average stock.",
        _daily,
        "the size of the market's daily swings",
        "the whole market is swinging more",
        "the whole market is swinging less",
        motif=MARKET,
    ),
    TURBULENCE: Term(
        "Unusual day",
        "Turbulence",
        "How unusual today's moves are, taken together: the percentage of earlier days that were less so.",
        lambda value: f"{int(value)}/100",
        "how odd today's market moves were",
        "today's market moves were more out of line",
        "today's market moves were more orderly",
        motif=MARKET,
    ),
    MARKET_REGIME: Term(
        "Market direction",
        "Market regime",
        "Bull or bear when the market's 60-day return is over one deviation above or below its past average; "
        "otherwise sideways.",
        _regime,
        "the market's direction over the last few months",
        motif=MARKET,
    ),
    HOLDING: Term(
        "Already held",
        "Own holding",
        "The share of the account that is in this stock now.",
        _percent,
        "how much of the stock it already holds",
        "it already holds more of the stock",
        "it holds less of the stock",
        motif=POSITION,
    ),
    HOLDINGS: Term(
        "Current holdings",
        "Holdings",
        "Everything that the account holds now, taken together.",
        lambda value: f"{_whole(value)}% invested",
        "what it already holds",
        motif=POSITION,
    ),
    STATIC_WEIGHT: Term(
        "Share of fixed mix",
        "Static weight",
        "For the static and lazy agents: the stock's share of the single mix that did best over the training days.",
        _percent,
        "the stock's share of its fixed mix",
        "the stock's share of its fixed mix is higher",
        "the stock's share of its fixed mix is lower",
        "its fixed mix",
        motif=POSITION,
    ),
    OTHER_STOCKS: Term(
        "Other stocks",
        "Other stocks",
        "The features and holdings of every other stock. They compete for the same money.",
        _whole,
        "how the other stocks look",
    ),
}


def _level(plain: str, technical: str, topic: str, motif: str) -> Term:
    return Term(
        plain,
        technical,
        "",
        price,
        f"the stock's {topic}",
        f"the stock's {topic} is higher",
        f"the stock's {topic} is lower",
        f"each stock's {topic}",
        motif,
    )


# The inputs of flat agents, under FinRL's names. Most are prices, not ratios.
FLAT_TERMS = {
    **{f"{name}_30": TERMS[name] for name in ("rsi", "cci", "dx")},
    "macd": replace(TERMS["macd_percent"], spell=lambda value: signed(value, 2)),
    "close": _level("Price", "Close", "price", LEVEL),
    "boll_ub": _level("Top of range", "Bollinger upper", "recent price ceiling", BANDS),
    "boll_lb": _level("Bottom of range", "Bollinger lower", "recent price floor", BANDS),
    "close_30_sma": _level("30-day average", "SMA-30", "30-day average price", DIRECTION),
    "close_60_sma": _level("60-day average", "SMA-60", "60-day average price", DIRECTION),
    SHARES_HELD: replace(TERMS[HOLDING], technical="Shares held", spell=_whole),
    CASH: Term(
        "Cash", "Cash", "", _whole, "how much cash it has", "it has more cash", "it has less cash", motif=POSITION
    ),
}


GOAL_TERMS = {
    WEALTH: Term(
        "Wealth",
        "Wealth",
        "What the plan is worth now, after inflation.",
        _whole,
        "its wealth",
        "its wealth is higher",
        "its wealth is lower",
    ),
    YEARS_LEFT: Term(
        "Years left",
        "Years left",
        "Until the goal is due.",
        _whole,
        "the time that is left",
        "it has more years left",
        "it has fewer years left",
    ),
    INFLATION: Term(
        "Inflation",
        "Inflation",
        "How much prices rose last year.",
        _percent,
        "last year's inflation",
        "last year's inflation was higher",
        "last year's inflation was lower",
    ),
    LAST_RETURN: Term(
        "last year",
        "return",
        "An asset's return last year, before inflation.",
        lambda value: f"{signed(value)}%",
        "last year's return on {}",
        "last year's return on {} was higher",
        "last year's return on {} was lower",
    ),
    MIX_SHARE: Term(
        "in the mix",
        "weight",
        "An asset's share of the mix that was chosen last.",
        lambda value: f"{_whole(value)}%",
        "the share of {} in the mix",
        "the share of {} in the mix is higher",
        "the share of {} in the mix is lower",
    ),
}


def term(feature: str) -> Term:
    """A feature without an entry goes by its own name."""
    feature, ticker = split_input(feature)
    entry = TERMS.get(feature) or FLAT_TERMS.get(feature) or GOAL_TERMS.get(feature)
    entry = entry or Term(feature, feature, "", lambda value: number(value, 2), f"the input {feature}")
    if not ticker:
        return entry
    names = {part: f"{ticker} {getattr(entry, part)}" for part in ("plain", "technical")}
    if feature in GOAL_TERMS:
        phrases = {part: getattr(entry, part).format(ticker) for part in ("topic", "higher", "lower")}
        return replace(entry, **names, **phrases)  # type: ignore[arg-type]
    clauses = {part: f"for {ticker} {getattr(entry, part)}" * bool(entry.higher) for part in ("higher", "lower")}
    return replace(entry, topic=f"{entry.topic}, for {ticker}", **names, **clauses)  # type: ignore[arg-type]


def name_of(feature: str, expert: bool) -> str:
    return term(feature).technical if expert else term(feature).plain


def in_sentence(name: str) -> str:
    """Without the capital that it has only as a label."""
    return name[0].lower() + name[1:] if name[1:2].islower() and not name.startswith("Bollinger") else name


def spell(bar: Bar, reading: float | None, across_stocks: bool) -> str:
    if reading is None:
        return ""
    entry = term(bar.feature)
    return ("avg " if across_stocks and entry.pattern else "") + entry.spell(reading)


def label(bar: Bar, expert: bool, across_stocks: bool) -> str:
    """A bar's name with today's value, such as `RSI-30 (68)`."""
    name, reading = name_of(bar.feature, expert), spell(bar, bar.reading, across_stocks)
    return f"{name} ({reading})" if reading else name
