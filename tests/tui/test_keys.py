import tomllib
from dataclasses import replace

import pytest
from textual import events

from glassdesk.desk.sessions import open_session
from glassdesk.errors import GlassdeskError
from glassdesk.records.marks import Mark
from glassdesk.records.session import Place
from glassdesk.tui import keymap


def test_own_keys_act_and_show_in_hints_help_and_the_palette(drive, made, session):
    keys = {"next_day": ".", "audience": "Ctrl-G", "reference": "B"}

    async def script(user):
        await user.sees("←/. day")
        await user.press("right", "full_stop", "ctrl+g")
        await user.sees("In words · expert")
        assert user.app.screen.cursor.day == 1
        await user.press("4", "question_mark")
        await user.sees("switch (B)")
        await user.press("escape", "ctrl+p", *"next day")
        await user.sees(".         Next day")
        await user.press("enter")
        await user.sees(str(session.date_of(2)))

    drive(script, replace(made, settings=made.settings.changed(keys=keys)), session)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"next_dy": "."}, "Did you mean next_day"),
        ({"next_day": "rigth"}, "Did you mean right"),
        ({"next_day": "a"}, "both next_day and next_agent on a in the desk"),
        ({"next_agent": "ctrl+c"}, "both quit and next_agent"),
        ({"next_agent": "0"}, None),
        ({"next_day": "a", "next_agent": "right"}, "review screen"),
    ],
)
def test_mistakes_in_own_keys_are_named(keys, message):
    if message is None:
        assert keymap.checked(keys) == keys
        return
    with pytest.raises(GlassdeskError, match=message):
        keymap.checked(keys)


def test_keys_typed_ahead_reach_the_dialog(drive, made, session):
    async def script(user):
        await user.settles()
        for key in ["o", *"safe", "enter", "enter"]:
            user.app.post_message(events.Key(key, key if len(key) == 1 else None))
        await user.sees("¶ safe")
        await user.pilot.pause(0.2)
        assert (
            user.app.screen.cursor.mark == open_session(made, "made-1")[0].mark("made-ppo", 0) == Mark(notes=("safe",))
        )

    drive(script, made, session)


def test_the_theme_is_kept_beside_the_users_own_settings(drive, made, session, home):
    (home / "config.toml").write_text("# mine\n[account]\nfee_bp = 3\n")

    async def script(user):
        await user.press("ctrl+t")
        assert not user.app.current_theme.dark

    drive(script, made, session)
    text = (home / "config.toml").read_text()
    assert text.startswith("# mine") and tomllib.loads(text) == {"account": {"fee_bp": 3}, "app": {"theme": "light"}}


def test_the_tour_leaves_the_keys_working_and_can_be_ended(drive, made, session):
    async def script(user):
        await user.press("f3", "right", "enter", "enter")
        await user.sees("Tour 3/6")
        assert (user.app.screen.cursor.day, user.app.screen.focused.NUMBER) == (1, 2)
        await user.press("escape")
        assert "Tour" not in user.text()

    drive(script, made, session, size=(80, 24))


def test_the_mouse_works_hints_tabs_and_rows(drive, made, session):
    async def script(user):
        async def click(text, times=1):
            await user.sees(text)
            row, line = next((row, line) for row, line in enumerate(user.text().splitlines()) if text in line)
            await user.pilot.click(offset=(line.index(text), row), times=times)

        await click("review")
        await click("3 Days")
        await click("Worth a look")
        await user.sees("[4 Worth a look]")
        link = user.app.screen.view().links[1]
        await click(str(session.date_of(link.day)) + "  ", times=2)
        await user.sees("Orders")
        assert user.app.screen.cursor.day == link.day

    drive(script, made, session, size=(160, 40), place=Place(50))


def test_the_charts_follow_the_keys_and_hand_the_day_back(drive, made, session):
    async def script(user):
        await user.press("C")
        await user.sees("and PPO's trades")
        await user.press("right", "1", "a")
        await user.sees("TD3's allocation")
        await user.press("2", "p")
        await user.sees(f"TD3 beside PPO: stay or switch, {session.date_of(31)}")
        await user.press("escape")
        await user.sees("Why TD3 prefers")

    drive(script, made, session, size=(80, 24), place=Place(30))
