"""What the user may settle about incoming prices, and how they are asked."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from glassdesk.errors import GlassdeskError

DateOrder = Literal["day-first", "month-first"]
DecimalMark = Literal["point", "comma"]
EVERY_JUMP = "all"


@dataclass(frozen=True)
class Options:
    """Choices for an import or a download. The defaults guess nothing that the prices cannot show."""

    existing: Literal["append", "replace"] | None = None
    """What to do with a data set that already has the name."""
    index: str | None = None
    splits: tuple[str, ...] = ()
    """Jumps that are splits, each as `TICKER:DATE`, or `all`."""
    real_moves: tuple[str, ...] = ()
    """Jumps that really happened, written the same way."""

    # Files only. The date order and the decimal mark apply to files that do not show their own.
    dates: DateOrder | None = None
    decimal: DecimalMark | None = None
    time_zone: str | None = None
    close_column: str | None = None
    ticker: str | None = None

    # Downloads only.
    since: date | None = None
    skip_missing: bool = False


@dataclass(frozen=True)
class Answer:
    """One way to settle a question: call again with `options`, or add `flag` on the command line."""

    label: str
    flag: str
    options: Options


class QuestionError(GlassdeskError):
    """Only the user can tell how to go on."""

    def __init__(self, question: str, *answers: Answer) -> None:
        self.question, self.answers = question, answers
        width = max(len(answer.flag) for answer in answers)
        choices = "".join(f"\n  {answer.flag:{width}}  {answer.label}" for answer in answers)
        super().__init__(f"{question} Run the command again with one of:{choices}")
