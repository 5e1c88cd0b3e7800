from glassdesk.desk.workspace import Workspace
from glassdesk.records.session import Place
from glassdesk.settings import load_settings
from glassdesk.tui import telling

PLACE = Place(8, "made-td3", "T001")


def test_a_model_is_asked_only_at_rest_and_replaces_the_built_in_text(drive, made, session, provider, monkeypatch):
    workspace = Workspace(load_settings().changed(narrator={"provider": "openai"}), made.database)
    monkeypatch.setattr(telling, "REST_SECONDS", 60)

    async def script(user):
        await user.sees("TD3 keeps")
        await user.press(*["right"] * 5, *["left"] * 5, "minus", "minus", "minus", "space")
        monkeypatch.setattr(telling, "REST_SECONDS", 0.1)
        await user.sees("11/100")
        await user.pilot.pause(0.5)
        assert not provider.requests
        await user.press("space")
        await user.sees("In short, TD3")
        assert "openai/gpt-6.2-sol, checked" in user.text() and len(provider.requests) == 1
        provider.script = [429]
        await user.press("e")
        await user.sees("OpenAI is limiting requests")
        assert "by a margin of" in user.text()

    drive(script, workspace, session, place=PLACE)


def test_sentences_mark_their_bars_and_modes_and_questions_need_no_model(drive, made, session):
    async def script(user):
        await user.press("e")
        await user.sees("The main")
        await user.press("5", *["down"] * 4)
        why = user.app.screen.query_one("WhyPane")
        [feature] = why.marked
        assert feature in [bar.feature for bar in why.explanation.attribution.bars[:3]] and "│▸" in user.text()
        await user.press("i")
        await user.types("why not t002?")
        await user.sees("in T002 and wants")
        await user.press("e", "c", "down", "down", "enter")
        await user.sees("before today")
        await user.press("c", "end", "up", "enter")
        await user.sees("You arrange checked facts")
        await user.press("escape", "c", "end", "up", "up", "enter")
        await user.sees("not known yet")
        await user.press("right", "left")
        await user.sees("over the next 1 day")

    drive(script, made, session, place=PLACE)
