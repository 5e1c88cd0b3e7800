"""How easy a text is to read."""

import re
from collections.abc import Callable

_FUNCTION_WORDS = frozenset(
    """a about after against all also an and any are as at be because been before but by can could did do does for from
    had has have how if in into is it its may more most no not of on or other over so than that the their them there
    these this those to under was were what when where which while who will with would""".split()  # noqa: SIM905
)


def words(text: str) -> list[str]:
    return [word for token in text.split() if (word := token.strip("()“”.,;:±≤>"))]


def syllables(word: str) -> int:
    """By vowel groups, less silent endings. A number or a symbol counts as one."""
    if not (letters := re.sub(r"[^a-z]", " ", word.lower().removesuffix("'s")).split()):
        return 1
    return sum(map(_vowel_groups, letters))


def _vowel_groups(word: str) -> int:
    groups = len(re.findall(r"[aeiouy]+", word)) + len(re.findall(r"[^ct]ia|ua[lt]|[aeo]ying|eing|ier\b|io[^n]", word))
    silent = re.search(r"(?:[^aeiouy]e|[^aeiouytd]ed|[^aeiouyscxzhg]es|[^aeiouy]e(?:ly|ty|ment|ways))$", word)
    return max(groups - bool(silent and not re.search(r"[^aeiouyl]le[sd]?$", word)), 1)


def readability(text: str, count_syllables: Callable[[str], int] = syllables) -> dict[str, float]:
    found = words(text) or [""]
    counts = list(map(count_syllables, found))
    per_sentence = len(found) / max(len(re.findall(r"[.!?](?:\s|$)", text)), 1)
    flesch = 206.835 - 1.015 * per_sentence - 84.6 * sum(counts) / len(found)
    return {
        "words": len(found),
        "flesch": flesch,
        "fog": 0.4 * (per_sentence + 100 * sum(count >= 3 for count in counts) / len(found)),
        "clarity": min(max(flesch / 100, 0), 1) * min(len(found) / 30, 1, 150 / len(found)),
        "lexical_density": sum(word.lower() not in _FUNCTION_WORDS for word in found) / len(found),
    }
