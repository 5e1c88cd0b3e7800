import numpy as np
import pytest

from glassdesk.desk.advising import advise
from glassdesk.desk.backtests import backtest
from glassdesk.desk.data import find_dataset, load_prices
from glassdesk.desk.explaining import Explainer
from glassdesk.desk.training import Course, prepare, save_all
from glassdesk.desk.verifying import verify
from glassdesk.desk.workspace import Workspace
from glassdesk.engine.training.trainer import train
from glassdesk.records.explanation import Question
from glassdesk.records.track import Action


def test_static_lazy_and_all_actor_agents_do_as_they_say(made):
    workspace, dataset = (
        Workspace(made.settings.changed(account={"fractional": True}), made.database),
        find_dataset(made, "made"),
    )
    job, market = prepare(workspace, Course("made", steps=3000), dataset, load_prices(made, dataset))
    save_all(workspace, "made", [train(job.of(name, name), market) for name in ("static", "lazy")])
    session = backtest(workspace, "made", ["static", "lazy", "ppo+all-actor"])
    static, lazy, restless = (session.tracks[card.name] for card in session.card.agents)
    card, day = session.card.agent("static"), int(np.flatnonzero(lazy.action == Action.STAY)[5])
    mix = [dict(zip(card.tickers, card.mix, strict=True)).get(ticker, 0) for ticker in session.card.tickers]
    np.testing.assert_allclose(static.proposal[day], mix, atol=1e-6)
    np.testing.assert_allclose(session.aim("made-lazy", day), mix, atol=2e-3)
    assert set(restless.action) <= {Action.ALWAYS, Action.STOP}
    assert verify(workspace, session.card.name).ok

    explainer = Explainer(workspace, session)
    told = {c.algorithm: explainer.explain(Question(c.name, day)) for c in session.card.agents}
    assert told["lazy"].attribution.output == pytest.approx(lazy.preference[day], abs=1e-3)
    assert "goes with its fixed mix" in told["lazy"].narrative.novice
    assert "by rule" in told["ppo"].narrative.expert and "stuck" not in told["static"].narrative.novice
    fixed = explainer.explain(Question("made-static", day, card.tickers[np.argmax(card.mix)]))
    assert "its usual amount" in fixed.narrative.novice and not any(bar.value for bar in fixed.attribution.bars)
    typed = ", ".join(f"{ticker} {100 * weight:.2f}" for ticker, weight in zip(card.tickers, card.mix, strict=True))
    assert "all but the same" in advise(workspace, session, "static", day, typed).view(expert=False).reading


def test_advice_on_the_agents_own_holdings_is_its_recorded_preference(made, session, tmp_path):
    track, day, path = session.tracks["made-td3"], 12, tmp_path / "mine.csv"
    rows = [f"{ticker},{count}" for ticker, count in zip(session.card.tickers, track.shares[day], strict=True)]
    path.write_text("\n".join(["ticker,shares", *rows, f"cash,{track.cash[day]}"]))
    same, other = (advise(made, session, "td3", day, mine).record() for mine in (path, "T001 10"))
    assert same["preference"] == pytest.approx(track.preference[day], abs=1e-3)
    assert other["allocation"] == {"T001": 0.1}
    assert other["cost"] > same["cost"] + 5
    bars = sum(bar["value"] for bar in other["attributions"])
    assert other["base_value"] + bars == pytest.approx(other["preference"], abs=1e-3)


def test_the_patience_dial_stores_a_version_and_leaves_the_agent_alone(made, cli):
    found = cli("patience", "made-ppo", "--stays", 1, "--json").json
    stays = [notch["stay_share"] for notch in found["sweep"]]
    assert stays[0] <= stays[len(stays) // 2] <= stays[-1] == found["chosen"]["stay_share"] == 1
    etas = {card["name"]: card["eta"] for card in cli("agents", "list", "--json").json["agents"]}
    assert etas["made-ppo-v2"] == found["chosen"]["eta"] != etas["made-ppo"]
