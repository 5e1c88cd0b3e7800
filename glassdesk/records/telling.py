"""A decision told in another mode, or by a language model."""

from dataclasses import dataclass

from glassdesk.records.explanation import BUILT_IN, Question, Sentence

ZERO_SHOT, HINDSIGHT, ANSWER = "zero-shot", "hindsight", "answer"
MODES = {
    ZERO_SHOT: "The decision and its reasons",
    "few-shot": "The same, after showing the model examples",
    "historical": "With the days before",
    "few-shot-historical": "With the days before, and examples",
    "counterfactual": "With what would have changed the call",
    "comparison": "Beside the other agents",
    HINDSIGHT: "What followed, as far as you have seen",
}
OUTCOME_DAYS = 20
"""The most that a note with hindsight covers."""
PASSED, REPAIRED, FAILED = "passed", "repaired", "failed"


@dataclass(frozen=True)
class Request:
    question: Question
    audience: str
    mode: str = ZERO_SHOT
    asked: str = ""
    """What the user typed, for an answer."""
    horizon: int = 0
    """How many later days a note with hindsight covers."""


@dataclass(frozen=True)
class Telling:
    """Its sentences are always fit to show: a model's that passed the check, or else the built-in writer's."""

    sentences: tuple[Sentence, ...]
    writer: str = BUILT_IN
    model: str | None = None
    prompt_version: int | None = None
    check: str | None = None
    remark: str = ""
    """One line on why a model's text is not shown."""

    @property
    def text(self) -> str:
        return " ".join(sentence.text for sentence in self.sentences)

    @property
    def author(self) -> str:
        return f"{self.writer}/{self.model}" if self.check in (PASSED, REPAIRED) else BUILT_IN
