import numpy as np
import pytest

from glassdesk.desk import marking
from glassdesk.desk.reviewing import Reviewer
from tests.markets import SHOCK_DAY


def test_a_tickers_profit_is_its_change_in_worth_plus_its_cash_flows(made, session, cli):
    first, last = session.date_of(35), session.date_of(45)
    found = cli("review", "made-1", "--from", first, "--to", last, "--json").json
    track = session.tracks["made-ppo"]
    expected = track.shares[45] * session.close[45] - track.shares[34] * session.close[34]
    for order in (order for day in range(35, 46) for order in session.fills("made-ppo", day) if order.filled):
        expected[session.column(order.ticker)] -= order.filled * order.price + order.fee
    assert found["by_ticker"] == pytest.approx(dict(zip(session.card.tickers, expected, strict=True)), abs=0.01)
    assert found["profit"] == round(track.value[45] - track.value[34], 2) and len(found["by_day"]) == 11
    kinds = {lead["kind"]: lead for lead in reversed(found["worth_a_look"])}
    assert kinds["forced sale"]["date"] == str(session.date_of(SHOCK_DAY - 400))
    assert kinds["large loss"]["date"] == str(session.date_of(SHOCK_DAY - 401))


def test_every_range_sums_to_the_cent_and_links_to_the_opening_decision(made, session):
    reviewer, rng = Reviewer(made, session), np.random.default_rng(0)
    for first, last in np.sort(rng.integers(100, size=(40, 2))).tolist():
        found = reviewer.review("made-td3", range(first, last + 1))
        for parts in (found.by_ticker.values(), found.by_day, [found.baseline, *found.gap_by_ticker.values()]):
            assert round(sum(parts), 2) == found.profit
        for swing in found.swings:
            held = session.tracks["made-td3"].shares[:, session.column(swing.ticker)]
            assert held[swing.opened] == 0 and held[swing.opened + 1 : swing.day].all()


def test_notes_flags_and_search(made, session, cli):
    decision = "note", "made-1", "--agent", "ppo", "--date", session.date_of(3)
    cli(*decision, "Sold too EARLY'; DROP TABLE notes; --\x1b[2J", "--flag")
    assert cli(*decision, "second", "--json").json["notes"] == ["Sold too EARLY'; DROP TABLE notes; --[2J", "second"]
    assert [lead["kind"] for lead in cli("search", "made-1", "early", "--json").json["found"]] == ["flagged"]
    assert len(cli("search", "made-1", "2011/7", "--json").json["found"]) == 2 * 10
    assert {lead["ticker"] for lead in cli("search", "made-1", "t001", "--json").json["found"]} == {"T001"}
    assert cli(*decision, "third", "--delete", 7).status == cli(*decision, " ").status == 2
    assert cli(*decision, "--delete", 1, "--unflag", "--json").json["notes"] == ["second"]


def test_ratings_are_summarised_by_audience_and_writer(made, session, cli):
    for day, audience, clarity in ((1, "novice", 1), (1, "novice", 2), (2, "novice", 5), (2, "expert", 3)):
        where = "made-1", "--agent", "ppo", "--date", session.date_of(day), "--audience", audience
        assert cli("rate", *where, "--clarity", clarity, "--prefer", "both").status == 0
    assert cli("rate", *where, "--trust", 6).status == 2
    expert, novice = cli("ratings", "--json").json["ratings"]
    assert (novice["writer"], novice["clarity"], novice["prefer_both"], expert["trust"]) == ("built-in", 3.5, 2, None)


def test_deleting_asks_first_and_an_open_copy_cannot_write_into_a_namesake(made, session, cli):
    marking.add_note(made, session, "made-ppo", 3, "mine")
    assert "1 note? It cannot be undone. To confirm, add --yes" in cli("sessions", "delete", "made-1").err
    assert cli("sessions", "delete", "made-1", "--yes").status == 0
    assert cli("backtest", "--data", "made", "--agents", "ppo", "--json").json["session"] == "made-1"
    assert cli("search", "made-1", "mine", "--json").json["found"] == []
    with pytest.raises(Exception, match="has been deleted"):
        marking.add_note(made, session, "made-ppo", 3, "late")


def test_the_audits_twin_covers_the_same_days_as_the_review(made, cli, session):
    days = "--from", session.date_of(20), "--to", session.date_of(24)
    profit = cli("review", "made-1", "--agent", "ppo", *days, "--json").json["profit"]
    record = cli("audit", "made-1", "--agents", "ppo", *days, "--json").json["agents"]["made-ppo"]["track_record"]
    assert record["return"] == pytest.approx(profit / session.tracks["made-ppo"].value[19], abs=1e-7)
