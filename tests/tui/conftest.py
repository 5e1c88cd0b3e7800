import asyncio

import pytest

from glassdesk.records.session import Place
from glassdesk.tui.app import Glassdesk


class User:
    """Presses keys and reads the screen."""

    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app
        self.press = pilot.press

    def text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    async def sees(self, text, seconds=20):
        for _ in range(seconds * 50):
            await self.pilot.pause(0.02)
            if text in self.text():
                return
        pytest.fail(f"{text!r} never appeared in:\n{self.text()}")

    async def settles(self):
        await self.pilot.pause(0.02)
        while "Working it out" in self.text():
            await self.pilot.pause(0.02)

    async def types(self, text):
        self.app.focused.value = text
        await self.press("enter")


@pytest.fixture
def drive():
    def run(script, workspace, session, size=(120, 36), place=None):
        async def main():
            app = Glassdesk(workspace, session and (session, place or Place()))
            async with app.run_test(size=size, notifications=True) as pilot:
                await script(User(pilot))

        asyncio.run(main())

    return run
