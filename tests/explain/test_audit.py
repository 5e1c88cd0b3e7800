import re
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from glassdesk.desk import auditing
from glassdesk.desk.agents import load_agent
from glassdesk.desk.sessions import open_session, session_market
from glassdesk.desk.workspace import Workspace
from glassdesk.engine.ledger import in_cents, ledger
from glassdesk.engine.rollout import View
from glassdesk.errors import DamagedError
from glassdesk.explain.attribution import attribute
from glassdesk.explain.audit import earnings, sampled, surrogates, track_record
from glassdesk.records.explanation import Question
from glassdesk.records.track import Action
from glassdesk.settings import Settings
from glassdesk.store.database import Database
from glassdesk.tui.charts import as_text


@pytest.fixture(scope="module", params=["made-1", "flat"])
def audited(request, flat_home):
    """Days 30 to 69 hold a stop and a late listing."""
    workspace = Workspace(Settings.model_construct(), Database(flat_home / "glassdesk.duckdb"))
    session, _ = open_session(workspace, request.param)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sampled, "SAMPLED_DAYS", 6)
        [audit] = auditing.audit(workspace, session, range(30, 80), [session.card.agents[-1].name], True).values()
    return workspace, session, audit


def test_the_account_sums_to_the_profit_to_the_cent(audited):
    _, session, audit = audited
    track, parts = session.tracks[audit.agent], audit.account
    assert round(sum(parts.values()), 2) == audit.profit == round(track.value[79] - track.value[29], 2)
    paid = track.orders.fee[(track.orders.day >= 29) & (track.orders.day < 79)].sum()
    assert parts["fees"] == pytest.approx(-paid, abs=0.01)
    # Were the proposals credited on the wrong days, the difference would land here.
    assert abs(parts["rounding and shortfalls"]) < 0.001 * track.value[29]
    assert bool(parts["rules"]) == bool(parts["staying"]) == (session.card.name == "made-1")


def test_its_preference_bars_are_those_on_the_desk_and_it_is_stored(audited, monkeypatch):
    workspace, session, audit = audited
    bars = attribute(load_agent(workspace, session.card.agent(audit.agent)), session, Question(audit.agent, 35)).bars
    effects = dict(zip(audit.players, audit.methods["shapley"].effects[5, :, -1].tolist(), strict=True))
    assert effects == pytest.approx({bar.feature: bar.value for bar in bars}, abs=1e-5)
    monkeypatch.setattr(auditing, "_work_out", None)
    [again] = auditing.audit(workspace, session, audit.days, [audit.agent], True).values()
    assert auditing.summarise(session, again) == auditing.summarise(session, audit)


def test_every_view_reads_cleanly_and_fits(audited):
    _, session, audit = audited
    lens = auditing.Lens(session, {audit.agent: audit}, audit.agent, 50, "T005")
    lenses = [replace(lens, method=method, expert=True, ticker="T001") for method in auditing.AUDIT_METHODS]
    lenses += [replace(lens, grouping=g, on_preference=p) for g, p in product(auditing.GROUPINGS, (False, True))]
    for look, view in product(lenses, auditing.VIEWS.values()):
        text = as_text(view(look), 76)
        assert max(map(len, text.splitlines())) <= 76 and not re.search(r"\b(nan|None|inf)\b", text), text
        assert view(look).reading.endswith(".")


def test_the_tree_is_small_and_beats_chance(audited):
    rules = audited[2].ticker_rules
    scores = rules.scores(audited[2].later)
    assert sum(node.feature is None for node in rules.nodes) <= 15
    assert scores["tree"] > 0.4


def test_a_planted_rule_is_recovered_in_its_own_unit():
    rng = np.random.default_rng(0)
    features = rng.uniform(0, 90, (2, 400, 5, 2)).astype(np.float32)
    training, later = (surrogates.Cases(("rsi", "dx"), part, part[..., 0] - 45) for part in features)
    rules = surrogates.fit_rules(training, later)
    assert {node.feature for node in rules.nodes} == {"rsi", None}
    assert sorted(node.threshold for node in rules.nodes if node.feature) == pytest.approx([30, 60], abs=2)
    scores = rules.scores(np.ones(400, bool))
    assert scores == pytest.approx({"tree": 1, "majority": 1 / 3, "yesterday": 1 / 3}, abs=0.04)


def test_the_regression_finds_a_planted_link_and_not_a_false_one(session):
    rng, days = np.random.default_rng(0), np.arange(1500)
    effects = 2 + np.stack([np.sin(days / 40), np.sin(days / 17), np.cos(days / 29)], axis=1)[..., None]

    def fit(link, length):
        returns = link * np.roll(effects[:, 0, 0], 1) + rng.normal(0, 5e-4, 1500)
        track = replace(session.tracks["made-ppo"], value=np.cumprod(1 + returns))
        return earnings.regress(track, range(length), days, effects, ["momentum", "direction", "holdings"])

    planted = fit(5e-4, 1500)
    assert list(planted.slopes) == ["momentum", "direction"]
    assert planted.slopes["momentum"].value == pytest.approx(10 * np.sinc(30 / 40 / np.pi), rel=0.1)
    assert planted.later_r2 > 0.9 and [slope.sign for slope in planted.slopes.values()] == [1, 0]
    false_alarms = [abs(slope.sign) for _ in range(100) for slope in fit(0, 252).slopes.values()]
    assert 0.01 < np.mean(false_alarms) < 0.1


def test_branches_of_an_agent_that_never_switches_again_have_a_closed_form(made, session):
    agent = load_agent(made, session.card.agent("ppo")).amended(eta=1e9)
    market, track, day = session_market(made, session), session.tracks["made-ppo"], 43
    terms = replace(session.card.terms, fee_bp=0, fractional=True, stop=False)
    [found] = track_record.realised_gains(agent, View(market, agent.card), terms, track, np.array([day]))
    opens = np.nan_to_num(market.quotes.fill[day + 1 : day + 32, :5])
    worth = track.cash[day] + opens[0] @ track.shares[day, :5]
    kept, wanted = track.shares[day, :5], track.proposal[day, :5] * worth / opens[0]
    returns = [np.diff(value) / value[:-1] for value in (worth + (opens - opens[0]) @ s for s in (kept, wanted))]
    stay, switch = (10_000 * (r - r**2) @ 0.9 ** np.arange(30) for r in returns)
    assert found == pytest.approx(switch - stay, abs=1e-3) and abs(found) > 0.1


def test_the_all_actor_twin_always_switches(made, session):
    agent, track = load_agent(made, session.card.agent("ppo")), session.tracks["made-ppo"]
    record = track_record.track_record(agent, session_market(made, session), session.card.terms, track, range(100))
    first_stay = int((track.action == Action.STAY).argmax())
    assert (record.all_actor[: first_stay + 1] == track.value[: first_stay + 1]).all()
    assert record.all_actor[first_stay + 1] != track.value[first_stay + 1]
    assert record.correlation.low < record.correlation.value < record.correlation.high


def test_each_days_ledger_sums_to_its_change_in_value(flat):
    for name in ("made-1", "flat"):
        session, _ = open_session(flat, name)
        quotes = session_market(flat, session).quotes
        for who, track in session.tracks.items():
            profit = ledger(track, quotes, session.card.fills_at_once(who)).profit.sum(axis=1)
            np.testing.assert_allclose(profit[1:], np.diff(track.value), atol=1e-6)


def test_cents_are_shared_out_and_a_wrong_total_is_refused():
    assert in_cents(np.array([0.334, 0.333, 0.333]), 1).tolist() == [0.34, 0.33, 0.33]
    with pytest.raises(DamagedError):
        in_cents(np.array([0.5, 0.4]), 1)
