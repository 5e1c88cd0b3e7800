"""The command palette: every action of the screen beneath it, with its key."""

from collections.abc import Callable, Iterator

from textual.command import DiscoveryHit, Hit, Hits, Provider
from textual.content import Content

from glassdesk.tui.keys import keyed

KEYS_WIDTH = 10


class Actions(Provider):
    def _entries(self) -> Iterator[tuple[str, Content, Callable[[], object]]]:
        screen = keyed(self.screen)
        for name, (first, *_) in screen.actions.items():
            if name != "palette":
                keys = Content.styled(" ".join(screen.keys_of(name)).ljust(KEYS_WIDTH), "dim")
                yield first.binding.description, keys, screen.performer(name)

    async def discover(self) -> Hits:
        for title, keys, perform in self._entries():
            yield DiscoveryHit(keys + Content(title), perform, title)

    async def search(self, query: str) -> Hits:
        matcher = self.matcher(query)
        for title, keys, perform in self._entries():
            if score := matcher.match(title):
                yield Hit(score, keys + matcher.highlight(title), perform, title)
