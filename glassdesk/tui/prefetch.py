"""Explanations worked out behind the keys."""

import threading
from collections.abc import Callable, Iterator

from glassdesk.desk.explaining import BRIEF_WAIT, Explainer
from glassdesk.errors import GlassdeskError, TryLaterError
from glassdesk.records.explanation import Question
from glassdesk.tui.cursor import Cursor

IDLE_SECONDS = 1.0
"""After this long without a key, new explanations and the user's place are stored."""
PAINT_SECONDS = 0.03
"""How long to keep out of the way of a repaint before looking ahead."""


class Prefetcher:
    """One thread that explains the cursor's question and then its neighbours. A newer cursor replaces the last."""

    def __init__(self, explainer: Explainer, tell: Callable[[Question | None, str | None], object]) -> None:
        """`tell` hears of each question that is done, with a message if it failed. None stands for saving."""
        self._explainer, self._tell = explainer, tell
        self._cursor: Cursor | None = None
        self._moved = threading.Event()
        self._closing = False
        self._thread = threading.Thread(target=self._work, name="prefetch", daemon=True)

    def follow(self, cursor: Cursor) -> None:
        self._cursor = cursor
        self._moved.set()
        if self._thread.ident is None:
            self._thread.start()

    def close(self) -> None:
        """Wait for the last save."""
        self._closing = True
        self._moved.set()
        if self._thread.ident:
            self._thread.join()

    def _work(self) -> None:
        saved = False
        while not self._closing:
            if not self._moved.wait(IDLE_SECONDS):
                saved = saved or self._save(BRIEF_WAIT)
                continue
            self._moved.clear()
            saved = False
            for question in self._questions():
                self._explain(question)
                if self._moved.is_set():
                    break
        if not saved:
            self._save(10 * BRIEF_WAIT)

    def _questions(self) -> Iterator[Question]:
        cursor = self._cursor
        if cursor is None or self._closing:
            return
        yield cursor.question
        if not self._moved.wait(PAINT_SECONDS):
            yield from (near.question for near in cursor.nearby() if not self._explainer.known(near.question))

    def _explain(self, question: Question) -> None:
        try:
            self._explainer.explain(question)
        except Exception as error:  # One failed explanation is a line in its pane, not the end of the app.
            self._tell(question, str(error) if isinstance(error, GlassdeskError) else f"This failed: {error!r}")
        else:
            self._tell(question, None)

    def _save(self, patience: float) -> bool:
        """False if it is worth trying again."""
        try:
            self._explainer.save(self._cursor.place if self._cursor else None, patience)
        except TryLaterError:
            return False
        except GlassdeskError as error:
            self._tell(None, str(error))
        return True
