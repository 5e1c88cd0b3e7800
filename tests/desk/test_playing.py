import numpy as np
import pytest

from glassdesk.desk import playing
from glassdesk.desk.scoring import scoreboard
from glassdesk.desk.verifying import verify
from glassdesk.errors import GlassdeskError
from glassdesk.records.session import YOU


def test_following_from_the_start_is_the_agents_own_run(made, session):
    played, _ = playing.choose(made, session, 0, "td3")
    np.testing.assert_array_equal(played.tracks[YOU].shares, played.tracks["made-td3"].shares)
    np.testing.assert_array_equal(played.tracks[YOU].value, played.tracks["made-td3"].value)


def test_overrides_are_scored_against_the_agent_that_was_followed(made, session):
    for day, choice in ((0, {"follow": "ppo"}), (5, {"weights": "T000 100"}), (15, {"follow": "ppo"}), (30, {})):
        session, _ = playing.choose(made, session, day, **choice)
    assert session.held(YOU, 10)[0] > 0.99 and not session.orders(YOU, 10) and not session.orders(YOU, 40)
    np.testing.assert_allclose(session.held(YOU, 16), session.held("made-ppo", 16), atol=0.01)
    bet, hold = scoreboard(session.without_spoilers(35)).overrides
    theirs = session.tracks["made-ppo"].value
    assert (bet.choice, bet.other_return) == ("100% T000", theirs[16] / theirs[5] - 1)
    assert (hold.choice, hold.last) == ("hold", session.date_of(35))
    assert verify(made, "made-1").ok


def test_a_choice_locks_once_its_outcome_has_been_seen(made, session, cli):
    assert cli("play", "made-1", "--hold", "--date", session.date_of(9)).status == 0
    assert cli("play", "made-1", "--follow", "ppo", "--json").json["date"] == str(session.date_of(9))
    assert "is locked" in cli("play", "made-1", "--hold", "--date", session.date_of(8)).err
    assert cli("sessions", "show", "made-1", "--json").json["to"] == str(session.date_of(9))
    assert cli("review", "made-1", "--agent", "you", "--to", session.date_of(20)).status == 0
    assert "is locked" in cli("play", "made-1", "--hold", "--date", session.date_of(19)).err


@pytest.mark.parametrize("text", ["T000 30, T001 12.5", "t000=30% t001=12.5%", " T000: 30;T001: 12.5; cash 57.5"])
def test_weights_as_people_type_them(session, text):
    assert playing.parse_weights(session, 0, text) == {"T000": 0.3, "T001": 0.125}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("T000 60, T001 50", "cannot borrow"),
        ("T000 -5", "Cannot read"),
        ("T000 12,5", "Cannot read"),
        ("T000 0.4 T001 0.6", "fractions"),
        ("T000 1, T001 0", "fractions"),
        ("T000 0.3, T001 0.2", "fractions"),
        ("T000 1, T000 2", "twice"),
        ("T005 10", "cannot be traded"),
        ("T0O1 10", "Did you mean T001"),
        ("", "Cannot read"),
    ],
)
def test_bad_weights_are_named(session, text, message):
    with pytest.raises(GlassdeskError, match=message):
        playing.parse_weights(session, 0, text)
