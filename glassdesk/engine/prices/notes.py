"""The lines that tell the user what was read and what was done to it."""

from collections import Counter
from collections.abc import Sequence

from glassdesk.formats import count, listed


class Notes:
    """Remarks that repeat over files or tickers are gathered into one line each."""

    def __init__(self) -> None:
        self._subjects: dict[str, list[str]] = {}
        self._rows: Counter[str] = Counter()

    def add(self, remark: str, subject: str) -> None:
        self._subjects.setdefault(remark, []).append(subject)

    def add_rows(self, remark: str, total: int, first: str) -> None:
        """Count rows towards a remark that has `{}` for their number."""
        self._rows[remark] += total
        self.add(remark, first)

    def lines(self) -> tuple[str, ...]:
        return tuple(
            f"{remark.format(count(self._rows[remark], 'row'))} (first: {subjects[0]})."
            if remark in self._rows
            else f"{some(list(dict.fromkeys(subjects)))}: {remark}."
            for remark, subjects in self._subjects.items()
        )


def some(names: Sequence[str], most: int = 6) -> str:
    """A list that stays short."""
    return listed(names if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1:,} more"])
