"""Pane 5: the decision in words."""

from rich.cells import cell_len, chop_cells

from glassdesk.records.explanation import BUILT_IN, Explanation, Sentence
from glassdesk.records.telling import ZERO_SHOT, Telling
from glassdesk.tui.cursor import Cursor
from glassdesk.tui.drawing import Line, Span, left, merged
from glassdesk.tui.keys import keyed
from glassdesk.tui.panes.base import Pane

LONGEST_LINE = 150


class WordsPane(Pane):
    NUMBER = 5
    GUIDE = (
        "The decision, the main reasons from the bars, and the orders. Press <audience> for the other audience, "
        "<narration> for other ways to tell it, and <ask> to ask a question. Here <up> and <down> pick a sentence, and "
        "pane 4 marks the bar that it rests on. Every statement comes from what was recorded at today's close. None is "
        "advice or a forecast."
    )
    telling: Telling | None = None
    _is_cut = False

    @property
    def sentences(self) -> tuple[Sentence, ...]:
        if self.telling:
            return self.telling.sentences
        if isinstance(self.explanation, Explanation) and self.cursor.request.mode == ZERO_SHOT:
            return self.explanation.narrative.sentences[self.cursor.request.audience]
        return (Sentence(self.explanation if isinstance(self.explanation, str) else "…"),)

    @property
    def chosen_features(self) -> tuple[str, ...]:
        chosen = self.cursor.sentence
        return self.sentences[chosen].features if chosen is not None and chosen < len(self.sentences) else ()

    def titles(self) -> tuple[str, str]:
        request, author = self.cursor.request, self.telling.author if self.telling else BUILT_IN
        parts = [request.audience, *[request.asked or request.mode] * (request.mode != ZERO_SHOT)]
        parts += [f"{author}, checked"] * (author != BUILT_IN)
        more = keyed(self).with_keys("more: press <pane_5>, then <down>") if self._is_cut else ""
        return " · ".join(["In words", *parts]), more

    def select(self, step: int) -> Cursor:
        chosen = -1 if self.cursor.sentence is None else self.cursor.sentence
        chosen = min(chosen + step, len(self.sentences) + len(self.cursor.mark.notes) - 1)
        return self.cursor.on_sentence(chosen if chosen >= 0 else None)

    def draw(self, width: int, height: int) -> list[Line]:
        remark = self.telling.remark if self.telling else ""
        top: list[Line] = [[(left(f" {remark} Built-in text:", width), "alert")]] * bool(remark)
        chosen, room, texts = self.cursor.sentence, height - len(top), [sentence.text for sentence in self.sentences]
        roles = ["alert" if isinstance(self.explanation, str) else "strong", *[""] * (len(texts) - 1)]
        spans = [*zip(texts, roles, strict=True), *((f"¶ {note}", "") for note in self.cursor.mark.notes)]
        spans = [(text, "chosen" if position == chosen else role) for position, (text, role) in enumerate(spans)]
        paragraphs = [spans[: len(texts)], *([note] for note in spans[len(texts) :])]
        rows = [row for each in paragraphs for row in _wrapped(each, min(max(width - 2, 10), LONGEST_LINE))]
        marked = [number for number, row in enumerate(rows) if any(role == "chosen" for _, role in row)] or [0]
        first = min(max(marked[-1] + 1 - room, 0), marked[0])
        self._is_cut = len(rows) - first > room
        return top + rows[first:]


def _wrapped(spans: list[Span], width: int) -> list[Line]:
    rows: list[Line] = [[]]
    used = 0
    for text, role in spans:
        for word in (
            part for whole in text.split() for part in ([whole] if len(whole) < 10 else chop_cells(whole, width))
        ):
            if used + cell_len(word) > width:
                rows.append([])
                used = 0
            rows[-1] += [(" ", role * bool(rows[-1] and rows[-1][-1][1] == role)), (word, role)]
            used += cell_len(word) + 1
    return [merged(row) for row in rows]
