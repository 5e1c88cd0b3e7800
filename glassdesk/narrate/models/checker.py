"""Checking a model's reply. It is text with citations such as {3}, each of which code replaces with that claim.

So every name, number and direction that is shown comes from a typed fact. The model's own words can still mislead,
and they are screened here: they must be linking phrases, and any relation that those state must be in the record.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from glassdesk.narrate.claims import DECISION, Claim
from glassdesk.narrate.models import lexicon
from glassdesk.narrate.models.lexicon import CAUSE, CONTRAST, EFFECT, JOIN, LIKENESS
from glassdesk.narrate.models.privacy import Veil
from glassdesk.records.explanation import Sentence

CITATION = re.compile(r"\{\s*(\d{1,3})\s*\}")
LONGEST_REPLY, LONGEST_LINK = 4000, 14
"""Characters, and words between two citations."""
_OPENS_WITH_CAUSE = re.compile(r"(?:(?:and|but|also|yet)\W+)?(?:because|since|as|given(?: that)?)\W*", re.IGNORECASE)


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
    if len(reply) > LONGEST_REPLY:
        return "is far too long"
    return next(chain(_naming_faults(brief, reply), _faults(brief, _sentences(reply))), None)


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
    """Without the phrases that name a stand-in. The claim that follows one gives the real name."""
    text = lexicon.OWNER.sub("its", " ".join(reply.replace("’", "'").split()))
    text = lexicon.NAMING.sub("", text)
    return [part for part in re.split(r"(?<=\.)\s+", text) if part]


def _naming_faults(brief: Brief, reply: str) -> Iterator[str]:
    if named := re.findall(r"\b((?:Stock|Agent) [A-Z]+)\b[^{.]*\{\s*(\d{1,3})", reply):
        veil = Veil(brief.names, brief.tickers)
        sent = {number: veil.claim(brief.clause(number)) for number in range(1, len(brief.claims) + 1)}
        own = veil.claim(brief.agent)  # Every claim is about it, except a comparison.
        sent = {n: text + f" {own}" * (brief.claims[n - 1].kind != "comparison") for n, text in sent.items()}
        if any(not re.search(rf"\b{name}\b", sent.get(int(number), "")) for name, number in named):
            yield "announces one name and gives a fact about another"


def _faults(brief: Brief, sentences: list[str]) -> Iterator[str]:
    cited = [int(number) for sentence in sentences for number in CITATION.findall(sentence)]
    for sentence in sentences:
        *links, closing = CITATION.split(sentence)[::2]
        yield from (_reason(link) for link in links if _meanings(link) is None)
        if not lexicon.CLOSING.fullmatch(closing):
            yield _reason(closing)
    if not sentences or not all(CITATION.search(sentence) for sentence in sentences):
        yield "has a sentence that cites no fact"
    yield from (f"cites {{{number}}}, which is not a fact" for number in cited if not 0 < number <= len(brief.claims))
    yield from (f"cites {{{number}}} twice" for number in cited if cited.count(number) > 1)
    for number, claim in enumerate(brief.claims, 1):
        if claim.required and number not in cited:
            yield f"leaves out {{{number}}}"
    if re.search(r"\}\s*\{|[\w']\{|\}[\w']", " ".join(sentences)):
        yield "runs a fact into the words or the fact beside it"
    yield from _relation_faults(brief, sentences)


def _meanings(link: str) -> set[str] | None:
    """Of the phrases that the link is made of, each as long as it can be. None if anything is left over."""
    words, meanings = re.findall(r"[\w']+|[^\s,;:—–-]", link.lower()), set()
    while 0 < len(words) <= LONGEST_LINK:
        phrases = ((length, " ".join(words[:length])) for length in range(len(words), 0, -1))
        found = (
            (n, meaning) for n, text in phrases for meaning, known in lexicon.PHRASES.items() if known.fullmatch(text)
        )
        if not (match := next(found, None)):
            break
        words = words[match[0] :]
        meanings.add(match[1])
    return None if words else meanings


def _reason(link: str) -> str:
    for kind, pattern in lexicon.FORBIDDEN_PATTERNS.items():
        if found := pattern.search(link.lower()):
            return f"adds {kind} of its own (“{found[0][:20]}”)"
    if found := re.search(r"\b[A-Z]{2,6}\b", link):
        return f"adds a ticker of its own (“{found[0]}”)"
    return f"adds words that are not a linking phrase (“{link.strip(' ,.')[:40]}”)"


def _relation_faults(brief: Brief, sentences: list[str]) -> Iterator[str]:
    earlier: list[Claim] = []
    recent = 0
    for sentence in sentences:
        parts = CITATION.split(sentence)
        claims, giving_reasons, start = [brief.claims[int(number) - 1] for number in parts[1::2]], False, len(earlier)
        for place, (link, claim) in enumerate(zip(parts[::2], claims, strict=False)):
            meanings = _meanings(link) or set()
            giving_reasons = CAUSE in meanings or (giving_reasons and link.strip() in ("and", "and that"))
            if place == 0 and _OPENS_WITH_CAUSE.fullmatch(link):
                holds, giving_reasons = _explains(claim, claims[1:]), False
            else:
                is_further = re.search(r"\b(and|also|another|further)\b", link, re.IGNORECASE)
                holds = not giving_reasons or _explains(claim, earlier[::-1] if is_further else earlier[-1:])
            if not holds or (EFFECT in meanings and not _follows(claim, earlier[start if place else recent :])):
                yield "gives one fact as the cause of another, which the record does not"
            if LIKENESS in meanings and earlier and {earlier[-1].kind, claim.kind} == {DECISION, "comparison"}:
                yield "says that two agents are alike, which is for the facts to show"
            if earlier and earlier[-1].kind == claim.kind == "driver":
                same_way = earlier[-1].explains == claim.explains
                if (CONTRAST if same_way else LIKENESS) in meanings:
                    yield "is wrong about which way two drivers point"
            if any(
                not claim.kind.startswith(lexicon.COVERS.get(topic, topic))
                for topic in meanings - {JOIN, CAUSE, EFFECT, CONTRAST, LIKENESS}
            ):
                yield "announces one subject and gives a fact about another"
            earlier.append(claim)
        recent = start


def _follows(effect: Claim, before: Sequence[Claim]) -> bool:
    """From the last of these claims, or from one that the last is itself a reason for."""
    if not before:
        return False
    causes = [before[-1], *(claim for claim in before if claim.kind in before[-1].explains)]
    return any(effect.kind in cause.explains for cause in causes)


def _explains(cause: Claim, outward: Sequence[Claim]) -> bool:
    """It may be one of a run of causes of the same effect."""
    for other in outward:
        if other.kind in cause.explains:
            return True
        if not set(other.explains) & set(cause.explains):
            break
    return False


def unquoted(fault: str) -> str:
    """For the user, who is never shown an unchecked word and has not seen the citations."""
    return CITATION.sub("a fact", re.sub(r" \(“.*”\)", "", fault)).replace(
        "a fact, which is not a fact", "no real fact"
    )
