import pytest

from glassdesk.desk.auditing import VIEWS
from glassdesk.explain.audit import sampled
from glassdesk.records.session import Place


@pytest.fixture(autouse=True)
def small_sample(monkeypatch):
    monkeypatch.setattr(sampled, "SAMPLED_DAYS", 3)


def test_walking_through_an_audit(drive, made, session, cli):
    async def script(user):
        await user.press("u")
        await user.sees("What drives PPO", seconds=60)
        for _ in VIEWS:
            await user.press("right")
        await user.press("m", "g")
        await user.sees("Integrated Gradients, 3 sampled")
        assert "Momentum" in user.text()
        await user.press("3", "right_square_bracket")
        await user.sees(f"on {session.date_of(1)}")
        await user.press("4", "d")
        await user.types("2011-10-01")
        await user.sees("2011-10-03 to")
        await user.press("a")
        await user.sees("What made or lost TD3's money")
        await user.press("escape")
        await user.sees("Why TD3 wants")

    drive(script, made, session, size=(80, 24))
    found = cli("audit", "made-1", "--from", "2011-10-01", "--json").json["agents"]["made-td3"]
    assert {"aim", "aum", "random", "ris", "surrogate_fidelity", "majority_baseline"} <= set(found)
    assert "Tree fidelity" in cli("audit", "made-1", "--from", "2011-10-01").out
    assert "has no days" in cli("audit", "made-1", "--from", "2031-10-01").err


def test_methods_and_what_if(drive, made, session):
    async def script(user):
        await user.sees("trust ●")
        await user.press("M")
        await user.sees("Conditional Shapley (Gaussian): T001")
        await user.press("M", "M", "M")
        await user.sees("Left unexplained")
        await user.press("w")
        await user.sees("realistic range")
        before = user.text()
        await user.press("down", "right", "right")
        assert user.text().count(f"{session.tracks['made-td3'].proposal[8, 1]:.2%}") == 1
        await user.press("0")
        assert user.text() == before

    drive(script, made, session, place=Place(8, "made-td3", "T001"))
