import json
import os
import re

import pytest

from glassdesk.records.telling import MODES
from tests.markets import random_prices, store_prices

HOSTED = ["openai", "anthropic"]


@pytest.fixture
def tell(made, session, provider, cli):
    def run(writer, *options, day=8):
        where = "made-1", "--agent", "td3", "--date", session.date_of(day), "--ticker", "T001"
        return cli("narrate", "show", *where, "--provider", writer, "--json", *options)

    return run


def test_a_key_alone_sends_nothing(made, session, provider, cli, tmp_path):
    where = "made-1", "--agent", "td3", "--date", session.date_of(8)
    assert cli("narrate", "show", *where, "--ask", "why?").status == cli("explain", *where, "--preference").status == 0
    assert cli("narrate", "show", *where, "--provider", "openai", "--dry-run").status == 0
    assert not provider.requests


@pytest.mark.parametrize("writer", [*HOSTED, "local"])
def test_a_checked_text_is_restored_stored_and_paid_for_once(tell, provider, writer, made, cli, tmp_path, monkeypatch):
    first, again = tell(writer).json, tell(writer).json
    assert first == again and (first["writer"], first["check"], first["prompt_version"]) == (writer, "passed", 1)
    assert first["text"].startswith("In short, TD3 ") and "T001" in first["text"] and "#" not in first["text"]
    [(headers, body)] = provider.requests
    keys = {name for name in HOSTED if f"{name}-secret" in json.dumps(headers)}
    assert keys == {writer} & set(HOSTED)
    sent = [message["content"] for message in body["messages"]][-1]
    assert sent in tell(writer, "--dry-run").out
    monkeypatch.setenv("GLASSDESK_NARRATOR__PROVIDER", writer)
    cli("export", "made-1", "--to", "2011-07-28", "--from", "2011-07-27", "--out", out := tmp_path / "out.jsonl")
    assert json.loads(out.read_text().splitlines()[-1])["retold"][0]["text"] == first["text"]
    assert len(provider.requests) == 1 and b"secret" not in made.database.path.read_bytes() + out.read_bytes()


@pytest.mark.parametrize("audience", ["novice", "expert"])
def test_no_mode_sends_a_name_a_date_or_an_amount(flat, provider, cli, audience):
    for name, agent in (("made-1", "td3"), ("flat", "ppo")):
        for mode in MODES:
            where = name, "--agent", agent, "--date", "2011-09-13", "--ticker", "T001", "--audience", audience
            assert (
                cli("narrate", "show", *where, "--mode", mode, "--provider", "local", "--json").json["check"]
                == "passed"
            )
    for _, body in provider.requests:
        facts = re.sub(r"\{\d+\}|[A-Z]-[36]0", "", body["messages"][-1]["content"])
        assert not re.search(r"\d|TD|PPO|made-|flat-", facts), facts


def test_a_question_is_anonymised_and_answered_or_declined(made, provider, cli):
    store_prices(made, "real", random_prices(200, 3, tickers=("AAPL", "KO", "V")))
    cli("backtest", "--data", "real", "--agents", "made-ppo", "--from", "2010-06-01", "--name", "r")
    cli("note", "r", "--agent", "ppo", "--date", "2010-06-08", "my private plan")
    ask = "narrate", "show", "r", "--agent", "ppo", "--date", "2010-06-08", "--json", "--ask"
    provider.script = ["{3}."]
    question = "Why not coca-cola's stock or AAPL at $41.20 on June 8th, like Zyx Corp? I hold 300 shares of acme"
    assert "AAPL" in cli(*ask, question, "--provider", "openai").json["text"]
    sent = json.dumps(provider.requests[0][1])
    assert re.search("Why not Stock [AB] stock or Stock [AB] at", sent) and not re.search(
        "41|June|Zyx|acme|300|cola|private", sent
    )
    assert "cannot answer" in cli(*ask, "What is the moon made of?", "--provider", "openai").json["text"]
    assert "cannot answer" in cli(*ask, "Should I buy KO?", "--provider", "openai").json["text"]
    assert len(provider.requests) == 1
    provider.script = ["DECLINE"]
    assert "cannot answer" in cli(*ask, "Why not KO?", "--provider", "openai").json["text"]
    assert len(provider.requests) == 2
    assert (
        " KO" in cli(*ask, "why not ko?").json["text"] and "cannot answer" in cli(*ask, "why not Tesla?").json["text"]
    )


@pytest.mark.parametrize("writer", HOSTED)
def test_each_failure_is_one_line_beside_the_built_in_text(tell, provider, writer, monkeypatch):
    monkeypatch.setenv("GLASSDESK_NARRATOR__TIMEOUT_SECONDS", "0.4")
    built_in = tell("built-in").json["text"]
    for number, (step, remark) in enumerate(
        [
            (401, "did not accept the key"),
            (429, "limiting requests"),
            (529, "overloaded"),
            (404, "narrator.model"),
            (307, "was not a model's"),
            ("hang", "did not answer within 0.4 s"),
            ("cut", "cut off"),
            ("html", "was not a model's"),
            ("empty", "was not a model's"),
            ("refusal", "refused"),
            ("long", "past its limit"),
        ]
    ):
        provider.script = [step]
        outcome = tell(writer, "--model", f"m{number}")
        assert outcome.json["text"] == built_in and remark in outcome.err, step
        assert outcome.err.count("\n") == 1 and "secret" not in outcome.err and len(provider.requests) == number + 1
    monkeypatch.delenv(f"{writer.upper()}_API_KEY")
    assert "needs a key" in tell(writer).err


def test_a_failed_text_gets_one_repair_and_is_never_shown(tell, provider):
    provider.script = ["{1}, and it will soar."]
    assert (
        tell("openai").json["check"] == "repaired"
        and "a prediction" in provider.requests[1][1]["messages"][-1]["content"]
    )
    provider.script = ["It will soar.", "{1}, so it soars. \x1b[2J"]
    outcomes = [tell("openai", "--model", "other") for _ in range(2)]
    assert len(provider.requests) == 4 and all("soar" not in each.out + each.err for each in outcomes)
    assert (outcomes[1].json["check"], outcomes[1].json["text"]) == ("failed", tell("built-in").json["text"])


def test_a_batch_asks_first_keeps_to_its_limits_and_resumes(made, provider, cli, monkeypatch):
    batch = "narrate", "batch", "made-1", "--to", "2011-08-01", "--provider", "anthropic", "--audience", "expert"
    needed = int(re.search(r"This takes (\d+) requests.*add --yes", cli(*batch).err)[1])
    assert needed > 8 and not provider.requests
    monkeypatch.setenv("GLASSDESK_NARRATOR__CONCURRENCY", "2")
    monkeypatch.setenv("GLASSDESK_NARRATOR__DAILY_REQUESTS", "5")
    provider.delay = 0.1
    capped = cli(*batch, "--yes")
    assert capped.status == 3 and "cap of 5" in capped.err and len(provider.requests) == 5
    monkeypatch.delenv("GLASSDESK_NARRATOR__DAILY_REQUESTS")
    assert cli(*batch, "--yes", "--json").json["narrated"] == 22
    assert (len(provider.requests), provider.busiest) == (needed, 2)


def test_the_evaluation_sees_faults_before_the_check_and_none_after(made, provider, cli):
    provider.script = ["{1}. Strong earnings and RSI 99.87 raise it."] * 100
    rows = cli("narrate", "eval", "--decisions", 9, "--modes", "zero-shot", "--provider", "local", "--json").json[
        "scores"
    ]
    for row in rows:
        clean = row["hallucination"] == 0 and row["numbers"] == row["signs"] == 1
        assert clean == (row["stage"] == "shown"), row
    assert len(rows) == 6 and all(0 < row["meteor"] < 1 for row in rows)


@pytest.mark.skipif("LLAMA_SERVER_URL" not in os.environ, reason="needs a llama-server; .ci/run starts one")
def test_a_real_small_model_never_gets_an_unchecked_word_shown(made, session, cli, monkeypatch):
    monkeypatch.setenv("GLASSDESK_NARRATOR__URL", os.environ["LLAMA_SERVER_URL"])
    where = "made-1", "--agent", "td3", "--date", session.date_of(8), "--ticker", "T001", "--mode", "few-shot", "--json"
    told, built_in = (cli("narrate", "show", *where, "--provider", writer).json for writer in ("local", "built-in"))
    with made.database.reading() as connection:
        replies = [reply for (reply,) in connection.execute("SELECT reply FROM replies").fetchall()]
    assert 1 <= len(replies) <= 2 and all(replies), told["remark"]
    if told["check"] == "failed":
        assert told["text"] == built_in["text"] and told["remark"].startswith("The model")
    else:
        assert set(re.findall(r"\d[\d.]*\d", told["text"])) <= set(re.findall(r"\d[\d.]*\d", built_in["text"]))
