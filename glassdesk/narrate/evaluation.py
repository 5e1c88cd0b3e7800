"""Scores of one text against the facts of its decision. They read the finished words, and not how they were made."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from numbers import Real
from types import SimpleNamespace
from typing import Any

import numpy as np

from glassdesk.narrate.claims import Claim
from glassdesk.narrate.facts import Facts
from glassdesk.narrate.readability import readability
from glassdesk.narrate.vocabulary import FLAT_TERMS, TERMS, term
from glassdesk.records.arrays import Floats
from glassdesk.records.explanation import OTHER_STOCKS
from glassdesk.records.features import TURBULENCE
from glassdesk.records.track import Action

METRICS = (
    *("hallucination", "coverage", "numbers", "signs", "reward_alignment"),
    *("words", "flesch", "fog", "clarity", "lexical_density", "bleu", "rouge1", "rougeL", "meteor"),
)
_OUTSIDERS = "earnings|volume|news|sentiment|dividends?|interest rates?|inflation|valuation|vix|stochastic|adx|economy"
_NUMBER = re.compile(r"(?<![\w./-])(?<!under )[+−-]?(?>\d+(?:,\d{3})*(?:\.\d+)?)(?!-\d)")
_BEYOND = ("market", "rule", "history", "counterfactual", "comparison", "outcome")
_UP = r"\badds\b|at \+|toward (?:more|staying|buying)|case for staying|rais|increas|boost"
_DOWN = r"takes off|at −|toward (?:less|switching|selling)|case for switching|lowers|reduc|decreas"


@dataclass(frozen=True)
class Record:
    facts: Facts
    regime: str
    claims: Sequence[Claim]
    """Those on offer. Only the ones from beyond the decision are consulted, as `facts` does not cover them."""


def score(record: Record, text: str) -> dict[str, float | None]:
    """None where the text gives a metric nothing to count."""
    facts, beyond = record.facts, " ".join(claim.sentence for claim in record.claims if claim.kind in _BEYOND)
    named, bars = [name for _, name in _mentions(text)], facts.attribution.bars
    clear = [*facts.drivers(1), *facts.drivers(-1)]
    in_scope = {term(bar.feature).technical for bar in (*clear, *bars[:2], *facts.attribution.disagreements)}
    in_scope |= {name for _, name in _mentions(beyond)} | {"Turbulence" if facts.action == Action.STOP else ""}
    leading = sorted(clear, key=lambda bar: -abs(bar.value))[:3]
    true = np.array([*_figures(facts), *map(_value, _NUMBER.findall(beyond))])
    return {
        "hallucination": _share([name not in in_scope for name in named]) or 0.0,
        "coverage": _share([term(bar.feature).technical in named for bar in leading]),
        "numbers": _share([_is_among(figure, true) for figure in _NUMBER.findall(text)]),
        "signs": _share(list(_signs(facts, text))),
        "reward_alignment": _reward_alignment(facts, text),
        **readability(text),
        **_overlap(_reference(record), text),
    }


def _figures(facts: Facts) -> Iterator[float]:
    found, subject = facts.attribution, facts.subject
    readings = [(bar.value, bar.error, bar.reading, bar.reference_reading, bar.ordinary) for bar in found.bars]
    orders = [(order.requested, order.filled) for order in facts.shortfalls[:1]]
    buys, short = sum(move.shares > 0 for move in facts.moves), len(facts.shortfalls)
    groups = [
        (facts.gain, facts.cost, facts.eta, facts.preference, facts.days_held, facts.turbulence // 1),
        (found.output, found.base_value, found.residual, found.leaders_move, found.others_move),
        (found.output // 1, -(-found.output // 1), found.base_value // 1, -(-found.base_value // 1)) * facts.advising,
        (found.trust and 100 * found.trust, facts.reward and facts.reward.earned),
        (100 * subject.held, 100 * subject.wanted, subject.shares) if subject else (),
        (
            buys,
            len(facts.moves) - buys,
            buys - 2,
            len(facts.moves) - buys - 2,
            *(move.shares for move in facts.moves[:1]),
        ),
        (
            len(facts.fills),
            len(facts.fills) - short,
            sum(bool(order.filled) for order in facts.fills),
            short,
            short - 1,
        ),
        [bar.reference_reading // 1 for bar in found.bars if bar.feature == TURBULENCE and bar.reference_reading],
    ]
    return (figure for group in (*groups, *readings, *orders) for figure in group if isinstance(figure, Real))  # type: ignore[misc]


def _value(figure: str) -> float:
    return float(figure.replace(",", "").replace("−", "-"))


def _is_among(figure: str, true: Floats) -> bool:
    """To the digits shown, and with its sign if it has one."""
    gaps = np.abs((true if figure[0] in "+−-" else np.abs(true)) - _value(figure))
    return bool(gaps.min() <= 0.5001 * 10.0 ** -len(figure.partition(".")[2]))


def _share(outcomes: list[bool]) -> float | None:
    return sum(outcomes) / len(outcomes) if outcomes else None


@cache
def _lexicon() -> tuple[re.Pattern[str], dict[str, str]]:
    """Every way that a feature is put, and its technical name."""
    names = {"likes the other stocks": TERMS[OTHER_STOCKS].technical}
    for entry in (*FLAT_TERMS.values(), *TERMS.values()):
        phrases = entry.technical, entry.plain, entry.topic, entry.higher, entry.lower, entry.pattern
        names |= {phrase.lower(): entry.technical for phrase in (*phrases, entry.technical.partition("-")[0]) if phrase}
    names = {
        phrase: name for phrase, name in names.items() if phrase not in ("price", "close", "cash", "holdings", "own")
    }
    pattern = "|".join([*map(re.escape, sorted(names, key=len, reverse=True)), _OUTSIDERS, r"(?<!its )holdings(?= \()"])
    return re.compile(rf"\b(?!volatility bands)(?:{pattern})(?!\w)", re.IGNORECASE), names | {"holdings": "Holdings"}


def _mentions(text: str) -> list[tuple[re.Match[str], str]]:
    pattern, names = _lexicon()
    return [(found, names.get(found[0].lower(), found[0].lower())) for found in pattern.finditer(text)]


def _signs(facts: Facts, text: str) -> Iterator[bool]:
    """For each driver that is named with a direction: the first one after it, or else the one that leads up to it."""
    values = {term(bar.feature).technical: bar.value for bar in facts.attribution.bars}
    for sentence in re.split(r"(?<=\.)\s+", text):
        mentions = [(found, name) for found, name in _mentions(sentence) if name in values]
        # These name no driver of this output.
        if re.search(r"surrogate tree|nudged most|^Had |\bhad .* been ", sentence):
            continue
        for (found, name), end in zip(mentions, [*(m.start() for m, _ in mentions[1:]), None], strict=False):
            before, after = sentence[: found.start()], sentence[found.end() : end]
            if cue := re.search(f"({_UP})|{_DOWN}", after) or re.search(
                f"({_UP})|{_DOWN}", before * (found is mentions[0][0])
            ):
                yield (values[name] > 0) == bool(cue[1])
            elif re.match(r"That is mainly|It is also partly|Against that", before):
                yield (values[name] * facts.shift > 0) != before.startswith("Against")


def _reward_alignment(facts: Facts, text: str) -> float | None:
    if facts.reward is None:
        return None
    told = re.search(rf"{facts.reward.motif}[^.]*?(?:(earned \+|paid off)|earned −|cost money)", text)
    return float(bool(told[1]) == (facts.reward.earned > 0)) if told else None


def _reference(record: Record) -> str:
    """As in the paper: the regime, the action, the leading features and the sign of the reward."""
    facts = record.facts
    drivers = ", ".join(term(bar.feature).technical for bar in facts.attribution.bars[:3])
    reward = f" The reward is {'positive' if facts.reward.earned > 0 else 'negative'}." if facts.reward else ""
    action = facts.action.name.lower()
    return f"The market regime is {record.regime}. {facts.agent} chose to {action}. The drivers are {drivers}.{reward}"


def _overlap(reference: str, text: str) -> dict[str, float]:
    from nltk.translate.meteor_score import single_meteor_score
    from sacrebleu import sentence_bleu

    rouge = _rouge().score(reference, text)
    tokens = (re.findall(r"\w+", each.lower()) for each in (reference, text))
    no_synonyms = SimpleNamespace(synsets=lambda word: [])  # WordNet would have to be downloaded.
    return {
        "bleu": sentence_bleu(text, [reference]).score / 100,
        **{name: found.fmeasure for name, found in rouge.items()},
        "meteor": single_meteor_score(*tokens, wordnet=no_synonyms),
    }


@cache
def _rouge() -> Any:
    from rouge_score.rouge_scorer import RougeScorer

    return RougeScorer(["rouge1", "rougeL"], use_stemmer=True)
