"""`FUZZ_KEYS=10000 pytest tests/tui/test_fuzz.py` is the long run."""

import asyncio
import os
import random
from dataclasses import replace

from textual import events
from textual.geometry import Size
from textual.keys import key_to_character

from glassdesk.desk import playing
from glassdesk.desk.auditing import audit
from glassdesk.engine.prices import yahoo
from glassdesk.errors import TryLaterError
from glassdesk.tui import keymap
from glassdesk.tui.app import Glassdesk

KEYS = int(os.environ.get("FUZZ_KEYS", 200))


def test_random_keys_clicks_and_sizes_never_crash_it(drive, made, session, provider, monkeypatch, tmp_path):
    def offline(*_, **__):
        raise TryLaterError("Offline.")

    monkeypatch.setattr(yahoo, "download", offline)
    monkeypatch.setattr(Glassdesk, "action_quit", lambda _: None)
    monkeypatch.chdir(tmp_path)
    rng, screens = random.Random(int(os.environ.get("FUZZ_SEED", 0))), set()
    bindings = [binding for screen in keymap.SCREENS for binding in keymap.actions(screen, {}).values()]
    keys = sorted({key for binding in bindings for key in binding.key.split(",")})
    keys += ["escape"] * 10 + ["tab", "enter", "right"] * 4 + ["shift+tab", "delete", "ctrl+s"]

    async def script(user):
        for _ in range(KEYS):
            if rng.random() < 0.03:
                size = Size(rng.randint(10, 200), rng.randint(4, 60))
                user.app.post_message(events.Resize(size, size))
            if rng.random() < 0.05:
                x, y = map(rng.randrange, user.app.size)
                for kind in (events.MouseDown, events.MouseUp) * rng.randint(1, 2):
                    user.app.post_message(kind(None, x, y, 0, 0, 1, False, False, False))
            key = rng.choice(keys)  # Sent without waiting for the app to be idle, as a fast typist would.
            user.app.post_message(events.Key(key, key_to_character(key)))
            user.app.call_later((taken := asyncio.Event()).set)
            await asyncio.wait_for(taken.wait(), 20)
            await asyncio.sleep(0.005)
            screens.add(type(user.app.screen).__name__)
            assert user.app.is_running
        await user.pilot.resize_terminal(80, 24)
        for _ in range(100):
            if len(user.app.screen_stack) > 2:
                await user.press("escape")
        assert len(user.app.screen_stack) == 2
        await user.press("1")
        await user.sees("5 In words")

    if KEYS > 1000:  # Or a random Esc would cancel each audit before its screen opened.
        audit(made, session, range(len(session.dates)))
    brief = made.settings.changed(training={"steps": 2000}, goal={"steps": 20_000})
    drive(script, replace(made, settings=brief), playing.choose(made, session, 0, "made-ppo", None)[0])
    print(*sorted(screens))
    assert len(screens) > 4
