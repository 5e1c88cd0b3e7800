from glassdesk.desk import paper
from glassdesk.desk.backtests import Opening
from glassdesk.desk.sessions import list_sessions, open_session
from glassdesk.records.marks import Mark
from glassdesk.records.session import Place
from tests.markets import ENDING_DAY, weekdays


def test_playing_along(drive, made, session):
    async def script(user):
        await user.sees("press y to play along")
        await user.press("y", "enter")
        await user.sees("You: follow PPO")
        await user.press("right", "right", "y", "tab")
        await user.types("T001 140")
        await user.sees("cannot borrow")
        await user.types("T001 40")
        await user.sees("You: 40% T001")
        await user.press("right", "right", "b")
        await user.sees("of your 1 override")
        assert f"up to {session.date_of(4)}" in user.text()
        await user.press("escape", "left", "y")
        await user.sees("is locked")

    drive(script, made, session)


def test_notes_ratings_and_the_review(drive, made, session):
    async def script(user):
        await user.press("f")
        await user.sees("▸!PPO")
        await user.press("o")
        await user.types("[red]odd[/]")
        await user.sees("¶ [red]odd[/]")
        await user.press("R")
        await user.types("4")
        await user.sees("built-in")
        await user.press("enter")
        await user.sees("1 Agents")
        await user.press("end", "v")
        await user.sees("The largest gains and losses")
        await user.press("right", "right", "right", "down", "slash")
        await user.types("ODD")
        await user.sees("1 decision found")
        await user.press("enter")
        await user.sees("4/100")

    drive(script, made, session, place=Place(3))
    assert open_session(made, "made-1")[0].marks == {("made-ppo", 3): Mark(True, ("[red]odd[/]",))}


def test_a_paper_account_is_stepped_verified_and_another_session_deleted(drive, made):
    session = paper.start(made, Opening("made", ["ppo"], weekdays(500)[ENDING_DAY - 4].item(), name="p"))

    async def script(user):
        await user.sees("STALE")
        await user.sees("buy about")
        await user.press("b")
        await user.sees("Final value")
        await user.press("escape", "P")
        await user.sees("T004 has no bar")
        await user.press("down", "enter")
        await user.sees("24/24")
        await user.press("left")
        await user.sees("caught up")
        await user.press("V")
        await user.sees("p is confirmed")
        await user.press("enter", "s")
        await user.sees("d delete")
        await user.press("down", "d")
        await user.sees("cannot be undone")
        await user.press("down", "enter")
        await user.sees("d delete")

    drive(script, made, session, size=(80, 24))
    assert list(list_sessions(made)) == ["p"]
