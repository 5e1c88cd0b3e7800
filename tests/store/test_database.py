import subprocess
import sys

import duckdb
import pytest

from glassdesk.desk.explaining import Explainer
from glassdesk.errors import GlassdeskError, TryLaterError
from glassdesk.records.explanation import Question
from glassdesk.store.database import Database

HOLD = "import duckdb, sys; c = duckdb.connect(sys.argv[1]); print(flush=True); input()"


def test_a_busy_store_is_waited_for_and_then_named(made, home):
    command = [sys.executable, "-c", HOLD, made.database.path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        with (
            pytest.raises(TryLaterError, match="Close its DuckDB connection"),
            Database(home / "glassdesk.duckdb", 0.1).reading(),
        ):
            pass
        holder.stdin.write(b"\n")
        holder.stdin.flush()
        with Database(home / "glassdesk.duckdb").reading() as connection:
            assert connection.execute("SELECT count(*) FROM sessions").fetchone() == (1,)


def test_a_failed_transaction_leaves_nothing(made):
    with pytest.raises(ZeroDivisionError), made.database.writing() as connection:
        connection.execute("DELETE FROM agents")
        raise ZeroDivisionError
    with made.database.reading() as connection:
        assert connection.execute("SELECT count(*) FROM agents").fetchone() == (2,)


def test_a_newer_or_damaged_file_is_refused_and_left_alone(made, home):
    with duckdb.connect(made.database.path) as connection:
        connection.execute("UPDATE format SET version = 99")
    for content, message in (
        (made.database.path.read_bytes(), "newer Glassdesk"),
        (b"junk" * 9999, "Cannot use"),
    ):
        made.database.path.write_bytes(content)
        with pytest.raises(GlassdeskError, match=message), Database(home / "glassdesk.duckdb").writing():
            pass
        assert made.database.path.read_bytes() == content


def test_explanations_are_stored_and_not_worked_out_again(made, session, monkeypatch):
    questions = [Question("made-ppo", 3, "T001"), Question("made-td3", 70), Question("made-ppo", 21, "T003")]
    explainers = Explainer(made, session), Explainer(made, session)
    first, _ = ([explainer.explain(question) for question in questions] for explainer in explainers)
    for explainer in explainers:
        explainer.save()
    monkeypatch.setattr("glassdesk.explain.attribution.attribute", None)
    assert [Explainer(made, session).explain(question) for question in questions] == first
