"""The line of keys at the foot of a screen. A click on one presses it."""

from textual.events import Click

from glassdesk.tui.drawing import Line, fitted
from glassdesk.tui.keys import keyed
from glassdesk.tui.panes.base import Lines


class HintBar(Lines):
    _targets: dict[str, str]
    """The action that each piece of text stands for."""

    def draw(self, width: int, height: int) -> list[Line]:
        screen, parts, self._targets = keyed(self), [], {}
        for rank, names, verb in screen.hints():
            keys = {screen.keys_of(name)[0]: name for name in names.split()}
            gap = "" if set(keys) <= set("←→↑↓") else "/"
            spans = [span for key in keys for span in ((gap, "faint"), (key, "accent"))][1:]
            parts.append((rank, [*spans, (f" {verb}", "faint")]))
            self._targets |= {**keys, f" {verb}": names.split()[-1]}
        return [fitted(parts, width, 2)]

    def on_click(self, event: Click) -> None:
        if name := self._targets.get(self.text_at(event)):
            keyed(self).perform(name)
