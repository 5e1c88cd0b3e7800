"""Words beyond the built-in note, fetched once the cursor has come to rest."""

import threading
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from glassdesk.desk.explaining import Explainer
from glassdesk.desk.workspace import Workspace
from glassdesk.errors import GlassdeskError
from glassdesk.records.explanation import BUILT_IN, Sentence
from glassdesk.records.telling import ZERO_SHOT, Request, Telling

if TYPE_CHECKING:
    from glassdesk.desk.narrating import Narrator

GLANCE_SECONDS, REST_SECONDS = 0.05, 1.0
"""Before work that is free, and before a model is asked. A held key starts to repeat well within the second."""


class Teller:
    def __init__(self, workspace: Workspace, explainer: Explainer, done: Callable[[], object]) -> None:
        self.workspace, self._explainer, self._done = workspace, explainer, done
        self._known: dict[Request, Telling] = {}
        self._settled: set[Request] = set()
        self._request: Request | None = None
        self._moved = threading.Event()

    @cached_property
    def narrator(self) -> "Narrator":
        from glassdesk.desk.narrating import Narrator

        return Narrator(self.workspace, self._explainer)

    def known(self, request: Request) -> Telling | None:
        return self._known.get(request)

    def follow(self, request: Request | None, may_ask: bool = True) -> None:
        """None stops whatever has not been sent yet."""
        if request == self._request and may_ask:
            return
        self._moved.set()
        self._request, self._moved = request if may_ask else None, threading.Event()
        has_model = self.workspace.settings.narrator.provider != BUILT_IN
        if request and request not in self._settled and (has_model or request.mode != ZERO_SHOT):
            threading.Thread(target=self._work, args=(request, self._moved, may_ask), daemon=True).start()

    def _work(self, request: Request, moved: threading.Event, may_ask: bool) -> None:
        if moved.wait(GLANCE_SECONDS):
            return
        from glassdesk.desk.narrating import with_fallback

        try:
            stored = self.narrator.stored(request)
            self._show(request, stored or self.narrator.built_in(request))
            if self.narrator.model and not stored:
                if not may_ask or moved.wait(0 if request.asked else REST_SECONDS):
                    return
                self._settled.add(request)
                self._show(request, with_fallback(self.narrator, request))
        except Exception as error:  # It is a line in the pane, not the end of the app.
            reason = str(error) if isinstance(error, GlassdeskError) else f"This failed: {error!r}"
            self._show(request, Telling((Sentence(reason),)))
        self._settled.add(request)

    def _show(self, request: Request, telling: Telling) -> None:
        self._known[request] = telling
        self._done()
