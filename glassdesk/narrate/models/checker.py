"""Checking a model's reply. It is text with citations such as {3}, each of which code replaces with that claim.

So every name, number and direction that is shown comes from a typed fact. The model's own words can still mislead,
and they are screened here: they may only link, and may call one claim the cause of another only where it is.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from glassdesk.narrate.claims import Claim
from glassdesk.narrate.models import lexicon
from glassdesk.records.explanation import Sentence

CITATION = re.compile(r"\{\s*(\d{1,3})\s*\}")
LONGEST_REPLY, LONGEST_LINK = 4000, 12
"""Characters, and words between two citations."""
_BACKWARD_OPENING = re.compile(r"^\W*(?:(?:and|but|also|yet)\W+)?(?:because|since|as|given)\b")


@dataclass(frozen=True)
class Brief:
    """What a text may say. Claims are cited from 1."""

    claims: Sequence[Claim]
    agent: str
    names: Sequence[str]
    """The session's agents, which keep their letter case."""
    tickers: Sequence[str]

    def clause(self, number: int) -> str:
        return self.claims[number - 1].clause(self.agent, self.names)


def find_fault(brief: Brief, reply: str) -> str | None:
    """What is wrong, as it would follow "the text", or None."""
    return next(_faults(brief, _sentences(reply)), None) if len(reply) <= LONGEST_REPLY else "is far too long"


def render(brief: Brief, reply: str) -> tuple[Sentence, ...]:
    """With the claims in place. Only a reply without a fault is fit to show."""
    sentences, subject = [], ""
    for sentence in _sentences(reply):
        parts, cited = CITATION.split(sentence), []
        for place in range(1, len(parts), 2):
            if not 0 < (number := int(parts[place])) <= len(brief.claims):
                continue
            clause = brief.clause(number)
            first, _, rest = clause.partition(" ")
            parts[place], subject = f"it {rest}" if first == subject == brief.agent else clause, first
            cited.append(brief.claims[number - 1].feature)
        text = "".join(parts)
        is_name = text.split()[0].removesuffix("'s") in brief.names
        text = (text if is_name else text[0].upper() + text[1:]).rstrip(".,;: ") + "."
        sentences.append(Sentence(text, tuple(filter(None, cited))))
    return tuple(sentences)


def _sentences(reply: str) -> list[str]:
    return [part for part in re.split(r"(?<=\.)\s+", " ".join(reply.replace("’", "'").split())) if part]


def _faults(brief: Brief, sentences: list[str]) -> Iterator[str]:
    cited = [int(number) for sentence in sentences for number in CITATION.findall(sentence)]
    for sentence in sentences:
        for link in CITATION.split(sentence)[::2]:
            yield from _word_faults(link)
    if not sentences or not all(CITATION.search(sentence) for sentence in sentences):
        yield "has a sentence that cites no fact"
    yield from (f"cites {{{number}}}, which is not a fact" for number in cited if not 0 < number <= len(brief.claims))
    yield from (f"cites {{{number}}} twice" for number in cited if cited.count(number) > 1)
    for number, claim in enumerate(brief.claims, 1):
        if claim.required and number not in cited:
            yield f"leaves out {{{number}}}"
    if re.search(r"\}\s*\{|[\w']\{|\}[\w']", " ".join(sentences)):
        yield "runs a fact into the words or the fact beside it"
    yield from _cause_faults(brief, sentences)


def _word_faults(link: str) -> Iterator[str]:
    text = _without_idioms(link)
    for kind, pattern in lexicon.FORBIDDEN_PATTERNS.items():
        if found := pattern.search(text):
            yield f"adds {kind} of its own (“{found[0][:20]}”)"
    for word in re.findall(r"[\w']+", link):
        if word.isupper() and word != "A":
            yield f"adds a ticker of its own (“{word[:20]}”)"
    words = re.findall(r"[\w']+|[^\s,.;:—–-]", text)
    yield from (f"adds “{word[:20]}”, which is not a linking word" for word in words if word not in lexicon.ALLOWED)
    if len(words) > LONGEST_LINK:
        yield "has too many words of its own in a row"


def _without_idioms(link: str) -> str:
    text = link.lower()
    for pattern, meaning in lexicon.IDIOM_PATTERNS.items():
        text = pattern.sub(meaning, text)
    return text


def _cause_faults(brief: Brief, sentences: list[str]) -> Iterator[str]:
    """A cause may be one of a run of causes of the same effect."""
    earlier: list[Claim] = []
    for sentence in sentences:
        parts = CITATION.split(sentence)
        links, claims = [*map(_without_idioms, parts[::2])], [brief.claims[int(n) - 1] for n in parts[1::2]]
        # Words that close a sentence speak of the claim before them, as in "{2} is the reason".
        links[-2] += " " + " ".join(word for word in re.findall(r"\w+", links[-1]) if word in lexicon.CAUSE_FOLLOWS)
        if set(re.findall(r"\w+", links[-1])) & set(lexicon.EFFECT_FOLLOWS):
            yield "says that a fact has an effect, and does not cite it"
        giving_reasons = False
        for place, (link, claim) in enumerate(zip(links, claims, strict=False)):
            words = set(re.findall(r"\w+", link))
            giving_reasons = bool(words & set(lexicon.CAUSE_FOLLOWS)) or (giving_reasons and link.strip() == "and")
            if place == 0 and _BACKWARD_OPENING.match(link):
                holds, giving_reasons = len(claims) > 1 and _explains(claim, claims[1:]), False
            elif giving_reasons:
                holds = _explains(claim, earlier[::-1])
            else:
                follows = words & set(lexicon.EFFECT_FOLLOWS)
                holds = not follows or any(claim.kind in cause.explains for cause in earlier[-1:])
            if not holds:
                yield "gives one fact as the cause of another, which the record does not"
            earlier.append(claim)


def _explains(cause: Claim, outward: Sequence[Claim]) -> bool:
    for other in outward:
        if other.kind in cause.explains:
            return True
        if not set(other.explains) & set(cause.explains):
            break
    return False


def unquoted(fault: str) -> str:
    """For the user, who is never shown an unchecked word and has not seen the citations."""
    fault = re.sub(r"adds “.*”, which is not a linking word", "adds words that cannot be checked", fault)
    return CITATION.sub("a fact", re.sub(r" \(“.*”\)", "", fault)).replace(
        "a fact, which is not a fact", "no real fact"
    )
